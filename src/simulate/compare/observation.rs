//! Finds the first thing that a caller could tell apart in two runs: a result, memory, or what was printed.

use std::sync::LazyLock;

use regex::Regex;

use super::callables::is_public;
use super::harness::Outcome;
use super::inputs::{Argument, Buffer, Input, bits_at, fields, show};
use super::signature::{Item, Signature};
use super::tolerance::Tolerance;
use crate::dialects::common::strided::{Strided, row_major_strides};
use crate::dialects::llvm::types::as_array;
use crate::ir::{DYNAMIC, Float, Type};
use crate::simulate::coder::layout;
use crate::simulate::machine::descriptor::Descriptor;
use crate::simulate::machine::memory::Allocation;
use crate::simulate::machine::registers::{Datum, I64, Scalar, signed};
use crate::spec::field;
use crate::spec::prelude::*;

struct Runs<'r> {
    both: [&'r Outcome<'r>; 2],
    tolerance: &'r Tolerance,
}

fn changed(what: impl std::fmt::Display, first: impl std::fmt::Display, second: impl std::fmt::Display) -> String {
    format!("{what} was {first}, and is now {second}")
}

pub fn first_difference(
    both: [&Outcome; 2],
    signature: &Signature,
    input: &Input,
    tolerance: &Tolerance,
) -> Option<String> {
    let runs = Runs { both, tolerance };
    let [first, second] = both.map(|run| run.world.status as u8);
    (runs.printed())
        .or_else(|| runs.results(signature))
        .or_else(|| runs.arguments(signature, input))
        .or_else(|| runs.globals())
        .or_else(|| (first != second).then(|| changed("the exit status", first, second)))
}

impl Runs<'_> {
    /// What to say of two values, if the second is not one that the first allows.
    fn values(&self, ty: Scalar, [first, second]: [Datum; 2]) -> Option<[String; 2]> {
        let known = !first.unknown & ty.ones();
        let is_own_address = |side: usize, bits: u128| {
            let (run, address) = (self.both[side], bits as u64);
            let found = run.world.memory.around(address).filter(|it| address.wrapping_sub(it.base) <= it.size);
            found.is_some_and(|found| run.addresses.iter().all(|&[buffer, _]| buffer != found.base))
        };
        let agrees = match ty {
            Scalar::Float(_) if known != ty.ones() => true,
            _ if second.unknown & known != 0 => return Some([show(ty, first.bits & ty.ones()), "undefined".into()]),
            Scalar::Float(kind) => {
                self.tolerance.admits(Float { kind, bits: first.bits }, Float { kind, bits: second.bits })
            }
            _ if (first.bits ^ second.bits) & known == 0 => true,
            _ => ty == I64 && is_own_address(0, first.bits) && is_own_address(1, second.bits),
        };
        (!agrees).then(|| [first, second].map(|it| show(ty, it.bits & ty.ones())))
    }

    /// The live allocation that holds so many bytes at an address, and their offset in it.
    fn place(&self, side: usize, address: u64, bytes: u64) -> Option<(&Allocation, usize)> {
        let found = self.both[side].world.memory.around(address)?;
        let offset = address.wrapping_sub(found.base);
        (offset.checked_add(bytes)? <= found.data.len() as u64).then_some((found, offset as usize))
    }

    /// Compares elements that lie side by side. Gives the number of the first that differs.
    fn elements(&self, addresses: [u64; 2], element: Type, count: u64) -> Option<(u64, [String; 2])> {
        let (size, fields) = (layout::extent(element).ok()?.size, fields(element).ok()?);
        let first = self.place(0, addresses[0], size.saturating_mul(count))?;
        let Some(second) = self.place(1, addresses[1], size * count) else {
            return Some((0, ["in memory".into(), "freed or out of bounds".into()]));
        };
        let [first, second] = [first, second]
            .map(|(found, start)| [&found.data, &found.known].map(|bytes| &bytes[start..][..(size * count) as usize]));
        let differing = |number: u64| {
            fields.iter().find_map(|&(start, ty)| {
                let field = (8 * (number * size) as usize + start, ty);
                let read = |[data, known]: [&[u8]; 2]| Datum {
                    unknown: !bits_at(known, field),
                    ..Datum::known(bits_at(data, field))
                };
                Some((number, self.values(ty, [read(first), read(second)])?))
            })
        };
        (first != second).then(|| (0..count).find_map(differing))?
    }

    /// The first element of a tensor argument that a form has changed, in its buffer or in one that it has made of it.
    fn overwritten(&self, side: usize, given: &Buffer, address: u64) -> Option<Vec<i64>> {
        let size = layout::extent(given.element).ok()?.size;
        let own = Descriptor { aligned: address.wrapping_add(given.view.aligned), ..given.view.clone() };
        let views = [Some(&own), self.both[side].world.input_buffers.get(&address)];
        layout::positions(&own.sizes).find(|at| {
            let old = &given.bytes[given.view.address(at, size) as usize..][..size as usize];
            let mut places = views.iter().flatten().filter(|view| view.sizes == own.sizes);
            places.any(|view| {
                let place = self.place(side, view.address(at, size), size);
                place.is_some_and(|(found, start)| found.data[start..][..old.len()] != *old)
            })
        })
    }

    fn arguments(&self, signature: &Signature, input: &Input) -> Option<String> {
        input.arguments.iter().zip(self.both[0].addresses).enumerate().find_map(
            |(position, (argument, &[address, _]))| {
                let Argument::Buffer(buffer) = argument else { return None };
                if let item @ &Item::Tensor { is_writable, .. } = &signature.arguments.items[position] {
                    let overwritten = |side| self.overwritten(side, &buffer.as_taken(item, side), address);
                    let at = (!is_writable).then(|| overwritten(1))?.filter(|_| overwritten(0).is_none())?;
                    return Some(format!(
                        "element {at:?} of argument {position}, which is not writable, is now overwritten"
                    ));
                }
                let count = buffer.bytes.len() as u64 / layout::extent(buffer.element).ok()?.size.max(1);
                let (number, [first, second]) = self.elements([address; 2], buffer.element, count)?;
                Some(changed(format_args!("element {number} in the memory of argument {position}"), first, second))
            },
        )
    }

    fn globals(&self) -> Option<String> {
        self.both[0].globals.iter().filter(|(global, _)| is_public(*global)).find_map(|&(global, address)| {
            let name = global.symbol_name()?;
            let &(_, other) = self.both[1].globals.iter().find(|(other, _)| other.symbol_name() == Some(name))?;
            let ty = global.type_attr(field::global_type).or(global.type_attr(field::r#type))?;
            let innermost = std::iter::successors(Some(ty), |&ty| Some(as_array(ty)?.0)).last()?;
            let element = if ty.is_memref() { ty.element_or_self() } else { innermost };
            let count = self.both[0].world.memory.around(address)?.size / layout::extent(element).ok()?.size.max(1);
            let (number, [first, second]) = self.elements([address, other], element, count)?;
            Some(changed(format_args!("element {number} of @{name}"), first, second))
        })
    }

    fn results(&self, signature: &Signature) -> Option<String> {
        let (list, mut start) = (&signature.results, [0; 2]);
        list.items.iter().enumerate().find_map(|(position, item)| {
            let [first, second] = [0, 1].map(|side| {
                let range = start[side]..start[side] + item.scalars(list.is_bare[side]).map_or(0, |it| it.len());
                start[side] = range.end;
                let values = self.both[side].results.get(range.clone()).unwrap_or_default();
                values.iter().copied().zip(list.scalars[side][range].iter().copied()).collect::<Vec<_>>()
            });
            if let Some(ty) = item.memref() {
                return self.memrefs(ty, [&first, &second], position);
            }
            // A handle, such as a token, has no value of its own.
            if matches!(*item, Item::Scalars(ty) if ty.as_dialect().is_some() && layout::scalar(ty).is_ok()) {
                return None;
            }
            first.iter().zip(&second).enumerate().find_map(|(lane, (&(a, own), &(b, other)))| {
                let [a, b] = self.values(if other.width() < own.width() { other } else { own }, [a, b])?;
                let part = if first.len() > 1 { format!("element {lane} of ") } else { String::new() };
                Some(changed(format_args!("{part}result {position}"), a, b))
            })
        })
    }

    /// `None` if it is undefined.
    fn descriptor(&self, side: usize, ty: Type, values: &[(Datum, Scalar)]) -> Option<Descriptor> {
        let word = |&(it, ty): &(Datum, Scalar)| (it.unknown == 0).then(|| signed(it.bits, ty.sign_bit()) as i64);
        let mut words = values.iter().map(word).collect::<Option<Vec<_>>>()?;
        if let [rank, address] = words[..] {
            let bytes = (rank as u64).checked_mul(16)?.checked_add(24)?;
            let (found, start) = self.place(side, address as u64, bytes)?;
            let stored = found.data[start..][..bytes as usize].as_chunks().0;
            words = stored.iter().map(|&word| i64::from_le_bytes(word)).collect();
        } else if let [pointer] = words[..] {
            let (strides, offset) = ty.strides_and_offset().unwrap_or_else(|| (row_major_strides(ty.dims()), 0));
            words = [&[pointer, pointer, offset], ty.dims(), &strides].concat();
        }
        let (sizes, strides) = words.get(3..).filter(|it| !it.contains(&DYNAMIC))?.split_at((words.len() - 3) / 2);
        Some(Descriptor {
            aligned: words[1] as u64,
            offset: words[2],
            sizes: sizes.to_vec(),
            strides: strides.to_vec(),
        })
    }

    fn memrefs(&self, ty: Type, values: [&[(Datum, Scalar)]; 2], position: usize) -> Option<String> {
        const MOST_ELEMENTS: i64 = 1 << 22;
        let first = self.descriptor(0, ty, values[0])?;
        let Some(second) = self.descriptor(1, ty, values[1]) else {
            return Some(changed(format_args!("result {position}"), "a memref", "undefined"));
        };
        if first.sizes != second.sizes {
            let [first, second] = [first, second].map(|it| format!("{:?}", it.sizes));
            return Some(changed(format_args!("the size of result {position}"), first, second));
        }
        let count = first.sizes.iter().try_fold(1i64, |count, &size| count.checked_mul(size.max(0)))?;
        let (element, size) = (ty.element_or_self(), layout::extent(ty.element_or_self()).ok()?.size);
        (count > 0).then(|| layout::positions(&first.sizes))?.take(MOST_ELEMENTS as usize).find_map(|indices| {
            let (_, [a, b]) = self.elements([&first, &second].map(|it| it.address(&indices, size)), element, 1)?;
            Some(changed(format_args!("element {indices:?} of result {position}"), a, b))
        })
    }

    fn printed(&self) -> Option<String> {
        static ADDRESS: LazyLock<Regex> = LazyLock::new(|| Regex::new("0x[0-9a-f]{9,}").expect("it is valid"));
        let [first, second] = self.both.map(|run| &run.world.output);
        let texts = (first != second).then(|| [first, second].map(|bytes| String::from_utf8_lossy(bytes)))?;
        let texts = [&texts[0], &texts[1]].map(|text| ADDRESS.replace_all(text, "0x"));
        let mut lines = [&texts[0], &texts[1]].map(|text| text.split('\n').collect::<Vec<_>>());
        let agree = |first: &str, second: &str| {
            let [a, b] = [first, second].map(|line| line.split([' ', ',', '(', ')', '[', ']', '=', ':']));
            a.clone().count() == b.clone().count() && a.zip(b).all(|(a, b)| self.tolerance.admits_printed(a, b))
        };
        let differing = |[first, second]: &[Vec<&str>; 2]| {
            let is_same = |at: usize| first.get(at).zip(second.get(at)).is_some_and(|(a, b)| agree(a, b));
            (0..first.len().max(second.len())).find(|&at| !is_same(at))
        };
        let at = differing(&lines)?;
        let [a, b] = [0, 1].map(|side| lines[side].get(at).map_or("absent".into(), |line| format!("{line:?}")));
        if self.tolerance.reorders_lines {
            lines.iter_mut().for_each(|lines| lines.sort_unstable());
            differing(&lines)?;
        }
        Some(changed(format_args!("printed line {}", at + 1), a, b))
    }
}
