//! Bounds on an integer of up to 64 bits, read both as unsigned and as signed, and what arithmetic makes of them.

use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Range {
    pub width: u32,
    /// The least and the greatest.
    pub unsigned: [i128; 2],
    pub signed: [i128; 2],
}

fn limits(width: u32, is_signed: bool) -> [i128; 2] {
    let half = 1 << width >> 1;
    if is_signed { [-half, half - 1] } else { [0, 2 * half - 1] }
}

fn hull(values: impl IntoIterator<Item = Option<i128>>) -> Option<[i128; 2]> {
    values.into_iter().try_fold([i128::MAX, i128::MIN], |[low, high], value| Some([low.min(value?), high.max(value?)]))
}

impl Range {
    pub fn full(width: u32) -> Range {
        Range { width, unsigned: limits(width, false), signed: limits(width, true) }
    }

    pub fn constant(width: u32, value: i128) -> Range {
        Range::of(width, false, Some([value & limits(width, false)[1]; 2]))
    }

    /// From the bounds in one reading. The full range if there are none, or they do not fit.
    pub fn of(width: u32, is_signed: bool, bounds: Option<[i128; 2]>) -> Range {
        let ([least, most], full) = (limits(width, is_signed), Range::full(width));
        let Some(own) = bounds.filter(|&[low, high]| least <= low && low <= high && high <= most) else { return full };
        let reread = own.map(|bound| match is_signed {
            true => bound & full.unsigned[1],
            false => bound - if bound > full.signed[1] { 1 << width } else { 0 },
        });
        let other = if (own[0] == reread[0]) == (own[1] == reread[1]) { reread } else { limits(width, !is_signed) };
        if is_signed {
            Range { width, signed: own, unsigned: other }
        } else {
            Range { width, signed: other, unsigned: own }
        }
    }

    pub fn bounds(self, is_signed: bool) -> [i128; 2] {
        if is_signed { self.signed } else { self.unsigned }
    }

    pub fn value(self) -> Option<i128> {
        [self.signed, self.unsigned].into_iter().find(|[low, high]| low == high).map(|[only, _]| only)
    }

    pub fn fits(self, width: u32, is_signed: bool) -> bool {
        let ([low, high], [least, most]) = (self.bounds(is_signed), limits(width, is_signed));
        least <= low && high <= most
    }

    pub fn union(self, other: Range) -> Range {
        let both = |[a, b]: [i128; 2], [c, d]: [i128; 2]| [a.min(c), b.max(d)];
        Range { unsigned: both(self.unsigned, other.unsigned), signed: both(self.signed, other.signed), ..self }
    }

    /// Bounds that exclude each other come from poison, of which anything holds.
    pub fn intersection(self, other: Range) -> Range {
        let both =
            |[a, b]: [i128; 2], [c, d]: [i128; 2]| if a.max(c) <= b.min(d) { [a.max(c), b.min(d)] } else { [a, b] };
        Range { unsigned: both(self.unsigned, other.unsigned), signed: both(self.signed, other.signed), ..self }
    }

    /// For a function that is monotonic in each argument. With `saturates`, what does not fit is poison.
    pub fn corners(
        self,
        other: Range,
        is_signed: bool,
        saturates: bool,
        function: impl Fn(i128, i128) -> Option<i128>,
    ) -> Range {
        let ([a, b], [c, d], [least, most]) =
            (self.bounds(is_signed), other.bounds(is_signed), limits(self.width, is_signed));
        let fitted = |(x, y)| function(x, y).map(|value| if saturates { value.clamp(least, most) } else { value });
        Range::of(self.width, is_signed, hull([(a, c), (a, d), (b, c), (b, d)].map(fitted)))
    }

    /// The same for a function whose bits are the same in both readings. `no_wrap` is for the unsigned and the signed.
    pub fn wrapping(self, other: Range, no_wrap: [bool; 2], function: fn(i128, i128) -> i128) -> Range {
        let [unsigned, signed] =
            [0, 1].map(|at| self.corners(other, at == 1, no_wrap[at], |x, y| Some(function(x, y))));
        unsigned.intersection(signed)
    }

    pub fn quotient(self, divisor: Range, is_signed: bool, divide: fn(i128, i128) -> i128) -> Range {
        let ([low, high], [least, most]) = (self.bounds(is_signed), divisor.bounds(is_signed));
        match least > 0 || most < 0 {
            true => self.corners(divisor, is_signed, false, |x, y| Some(divide(x, y))),
            false => Range::of(self.width, false, (!is_signed).then(|| [low / most.max(1), high])),
        }
    }

    pub fn remainder(self, divisor: Range, is_signed: bool) -> Range {
        let ([low, high], [least, most]) = (self.bounds(is_signed), divisor.bounds(is_signed));
        let largest = most.max(-least) - 1;
        let bounds = match least > 0 || most < 0 {
            true if least == most && low / least == high / least && (low < 0) == (high < 0) => {
                [low % least, high % least]
            }
            false if is_signed || most == 0 => return Range::full(self.width),
            _ if is_signed => [if low < 0 { -largest } else { 0 }, if high > 0 { largest } else { 0 }],
            _ => [0, largest.min(high)],
        };
        Range::of(self.width, is_signed, Some(bounds))
    }

    /// The bits that may vary.
    fn varying(self) -> i128 {
        (1 << (128 - (self.unsigned[0] ^ self.unsigned[1]).leading_zeros())) - 1
    }

    /// For `and` and `or`.
    pub fn bitwise(self, other: Range, function: fn(i128, i128) -> i128) -> Range {
        let [[a, b], [c, d]] = [self, other].map(|it| [it.unsigned[0] & !it.varying(), it.unsigned[1] | it.varying()]);
        Range::of(self.width, false, Some([function(a, c), function(b, d)]))
    }

    pub fn xor(self, other: Range) -> Range {
        let (bits, varying) = (self.unsigned[0] ^ other.unsigned[0], self.varying() | other.varying());
        Range::of(self.width, false, Some([bits & !varying, bits | varying]))
    }

    pub fn shifted(self, amount: Range, is_signed: bool, saturates: bool, shift: fn(i128, i128) -> i128) -> Range {
        let amount = Range { signed: amount.unsigned, ..amount };
        self.corners(amount, is_signed, saturates, |x, y| (y < self.width.into()).then(|| shift(x, y)))
    }

    pub fn resized(self, width: u32, is_signed: bool) -> Range {
        let cut = |is_signed| {
            let ([low, high], least) = (self.bounds(is_signed), limits(width, is_signed)[0]);
            let turns = (low - least) >> width;
            if turns == (high - least) >> width {
                [low, high].map(|it| it - (turns << width))
            } else {
                limits(width, is_signed)
            }
        };
        match width.cmp(&self.width) {
            Ordering::Equal => self,
            Ordering::Greater => Range::of(width, is_signed, Some(self.bounds(is_signed))),
            Ordering::Less => Range { width, unsigned: cut(false), signed: cut(true) },
        }
    }

    /// Whether it may be less than, equal to, and greater than the other.
    pub fn orders(self, other: Range, is_signed: bool) -> [bool; 3] {
        let ([a, b], [c, d]) = (self.bounds(is_signed), other.bounds(is_signed));
        [a < d, a <= d && c <= b, c < b]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDTH: u32 = 3;

    fn contains(range: Range, value: i128) -> bool {
        let own = Range::constant(range.width, value);
        range.union(own) == range
    }

    #[test]
    fn every_result_lies_in_its_range() {
        type Rule = (fn(Range, Range) -> Range, bool, fn(i128, i128) -> Option<i128>);
        let rules: &[Rule] = &[
            (|a, b| a.wrapping(b, [false; 2], |x, y| x - y), true, |x, y| Some(x - y)),
            (|a, b| a.wrapping(b, [false; 2], |x, y| x * y), true, |x, y| Some(x * y)),
            (|a, b| a.quotient(b, true, |x, y| x / y), true, |x, y| x.checked_div(y)),
            (|a, b| a.quotient(b, false, |x, y| x / y), false, |x, y| x.checked_div(y)),
            (|a, b| a.remainder(b, true), true, |x, y| x.checked_rem(y)),
            (|a, b| a.remainder(b, false), false, |x, y| x.checked_rem(y)),
            (|a, b| a.bitwise(b, |x, y| x & y), false, |x, y| Some(x & y)),
            (|a, b| a.bitwise(b, |x, y| x | y), false, |x, y| Some(x | y)),
            (Range::xor, false, |x, y| Some(x ^ y)),
            (|a, b| a.shifted(b, true, false, |x, y| x >> y), true, |x, y| (0..3).contains(&y).then(|| x >> y)),
            (|a, _| a.resized(2, false), false, |x, _| Some(x)),
        ];
        let spans = (-4..8).flat_map(|low| (low..8).map(move |high| [low, high]));
        let all: Vec<_> = spans.flat_map(|span| [false, true].map(|it| Range::of(WIDTH, it, Some(span)))).collect();
        for (number, &(rule, is_signed, function)) in rules.iter().enumerate() {
            let [least, most] = limits(WIDTH, is_signed);
            let members = |range: Range| (least..=most).filter(move |&value| contains(range, value));
            for (a, b) in all.iter().flat_map(|&a| all.iter().map(move |&b| (a, b))) {
                let mut results = members(a).flat_map(|x| members(b).filter_map(move |y| function(x, y)));
                assert!(results.all(|value| contains(rule(a, b), value)), "rule {number}");
            }
        }
    }
}
