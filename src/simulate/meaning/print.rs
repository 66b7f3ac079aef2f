//! Printing: the ops, the runner's functions, and `printf` in C's, CUDA's and HIP's forms.

use std::sync::LazyLock;

use fish_printf::Arg;
use regex::bytes::Regex;

use super::{Functions, Meaning, on};
use crate::ir::{Float, FloatKind, Name, Op, Type, joined};
use crate::simulate::coder::{Coded, Coder, fixed};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::context::Context;
use crate::simulate::machine::fault::{Checked, Kind};
use crate::simulate::machine::memory::Owner;
use crate::simulate::machine::registers::{F32, F64, I64, Reg, Scalar, signed};
use crate::simulate::machine::views::each_position;
use crate::spec::cases::PrintPunctuation;
use crate::spec::field;
use crate::spec::ops::{gpu, vector};
use crate::spec::prelude::*;

/// A width or a precision has at most four digits.
static CONVERSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s-u)%([-+ #0]*(?:\*|\d{0,4})(?:\.(?:\*|\d{0,4}))?)(hh|h|ll|l|z|j|t|L)?(.?)")
        .expect("a valid pattern")
});

pub static OPS: &[Meaning] = &[
    on(&[vector::PRINT], print),
    on(&[gpu::PRINTF], |c, op| {
        let format = op.string(field::format).map_or(&[][..], Name::bytes).to_vec();
        let arguments = promoted(c, &c.all(op.operands()));
        c.act(&arguments, move |cx, lane, words| printf(cx, lane, &format, listed(words)).map(drop))
    }),
];

pub static FUNCTIONS: Functions = &[
    ("printI64 printU64 printF32 printF64", |c, name, x, _| print_scalar(c, fixed::<1>(x)?[0], name != "printU64")),
    ("printF16", |c, _, x, _| print_bits(c, fixed::<1>(x)?[0], FloatKind::F16)),
    ("printBF16", |c, _, x, _| print_bits(c, fixed::<1>(x)?[0], FloatKind::BF16)),
    ("printApFloat", print_any_float),
    ("printOpen", |c, _, _, _| text(c, "( ")),
    ("printClose", |c, _, _, _| text(c, " )")),
    ("printComma", |c, _, _, _| text(c, ", ")),
    ("printNewline", |c, _, _, _| text(c, "\n")),
    ("printString puts", |c, name, x, results| {
        let end: &[u8] = if name == "puts" { b"\n" } else { b"" };
        returning(c, &fixed::<1>(x)?, results, move |cx, lane, x| {
            let text = cx.read_text(lane, x[0])?;
            cx.world.output.extend(text.iter().chain(end));
            Ok(0)
        })
    }),
    ("putchar", |c, _, x, results| {
        returning(c, &fixed::<1>(x)?, results, |cx, _, x| {
            cx.world.output.push(x[0] as u8);
            Ok(x[0])
        })
    }),
    ("printf", |c, _, x, results| {
        let arguments = promoted(c, x);
        returning(c, &arguments, results, |cx, lane, x| {
            let format = cx.read_text(lane, x.first().copied().unwrap_or(0))?;
            printf(cx, lane, &format, listed(&x[1..]))
        })
    }),
    ("vprintf", |c, _, x, results| {
        returning(c, &fixed::<2>(x)?, results, |cx, lane, x| {
            let (format, mut offset) = (cx.read_text(lane, x[0])?, 0u64);
            let mut sizes = CONVERSION.captures_iter(&format).filter_map(|found| found.get(2));
            if let Some(size) = sizes.find(|size| !matches!(size.as_bytes(), b"h" | b"l" | b"ll")) {
                let message = format!("prints with the size '{}', which CUDA lacks", size.as_bytes().escape_ascii());
                return Err(cx.fault(Kind::Undefined, lane, message));
            }
            printf(cx, lane, &format, |cx, bytes| {
                offset = offset.next_multiple_of(bytes) + bytes;
                cx.read_word(lane, x[1].wrapping_add(offset - bytes), bytes).map(Some)
            })
        })
    }),
    ("__ockl_printf_begin", |c, _, _, results| returning(c, &[], results, |cx, lane, _| Ok(cx.thread(lane).into()))),
    ("__ockl_printf_append_string_n", |c, _, x, results| {
        returning(c, &fixed::<4>(x)?, results, |cx, lane, x| append(cx, lane, x[0], &x[1..2], x[3]))
    }),
    ("__ockl_printf_append_args", |c, _, x, results| {
        returning(c, &fixed::<10>(x)?, results, |cx, lane, x| {
            append(cx, lane, x[0], &x[2..2 + x[1].min(7) as usize], x[9])
        })
    }),
    (
        "printMemrefI8 printMemrefI16 printMemrefI32 printMemrefI64 printMemrefInd printMemrefF16 printMemrefBF16 \
         printMemrefF32 printMemrefF64 printMemrefC32 printMemrefC64",
        |c, name, x, _| print_memref(c, name, fixed(x)?),
    ),
];

/// For a function whose result, if it is declared with one, is a word.
pub fn returning(
    c: &mut Coder,
    inputs: &[Reg],
    results: &[Scalar],
    work: impl Fn(&mut Context, usize, &[u64]) -> Checked<u64> + 'static,
) -> Coded {
    let result = c.per_lane(inputs, I64, work);
    Ok(results.iter().take(1).map(|_| result).collect())
}

fn text(c: &mut Coder, text: impl Into<Vec<u8>>) -> Coded {
    let text = text.into();
    c.act(&[], move |cx, _, _| {
        cx.world.output.extend(&text);
        Ok(())
    })
}

fn in_c(format: &str, arguments: &mut [Arg]) -> Option<String> {
    let mut text = String::new();
    fish_printf::printf_c_locale(&mut text, format, arguments).ok().map(|_| text)
}

fn shortest(value: f64) -> String {
    in_c("%g", &mut [Arg::Float(value)]).unwrap_or_default()
}

/// As `mlir-runner` shows its entry's result.
pub fn print_result(c: &mut Coder, value: Reg) -> Coded {
    if !value.ty.is_float() {
        return print_scalar(c, value, true).and_then(|_| text(c, "\n"));
    }
    let value = c.nearest(value, F64);
    c.act(&[value], |cx, lane, words| printf(cx, lane, b"%e\n", listed(words)).map(drop))
}

fn print_scalar(c: &mut Coder, value: Reg, is_signed: bool) -> Coded {
    let (ty, value) = (value.ty, if value.ty.is_float() { c.nearest(value, F64) } else { value });
    c.act(&[value], move |cx, lane, _| {
        let text = match cx.regs.get(value, lane).bits {
            bits if ty.is_float() => shortest(f64::from_bits(bits as u64)),
            bits if is_signed => signed(bits, ty.sign_bit()).to_string(),
            bits => bits.to_string(),
        };
        cx.world.output.extend(text.bytes());
        Ok(())
    })
}

fn print_bits(c: &mut Coder, bits: Reg, kind: FloatKind) -> Coded {
    let value = c.resize(bits, Scalar::Float(kind), false);
    print_scalar(c, value, true)
}

/// The first argument is LLVM's number for the format.
fn print_any_float(c: &mut Coder, _: &str, x: &[Reg], _: &[Scalar]) -> Coded {
    use FloatKind::*;
    const FROM_SEVEN: [FloatKind; 12] = [
        F8E5M2,
        F8E5M2FNUZ,
        F8E4M3,
        F8E4M3FN,
        F8E4M3FNUZ,
        F8E4M3B11FNUZ,
        F8E3M4,
        TF32,
        F8E8M0FNU,
        F6E3M2FN,
        F6E2M3FN,
        F4E2M1FN,
    ];
    let [number, bits] = fixed(x)?;
    let kind = c.value_of(number).and_then(|number| FROM_SEVEN.get(number.checked_sub(7)? as usize));
    print_bits(c, bits, *kind.ok_or("prints a format that is no known constant")?)
}

fn print_nested(c: &mut Coder, values: &[Reg], shape: &[i64], is_signed: bool) -> Coded {
    let Some((&size, inner)) = shape.split_first() else { return print_scalar(c, values[0], is_signed) };
    for (at, part) in values.chunks(values.len() / size as usize).enumerate() {
        text(c, if at == 0 { "( " } else { ", " })?;
        print_nested(c, part, inner, is_signed)?;
    }
    text(c, " )")
}

fn print(c: &mut Coder, op: Op) -> Coded {
    if let Some(literal) = op.string(field::stringLiteral) {
        return text(c, literal.bytes());
    }
    for source in op.operands() {
        let (ty, element) = (source.ty(), source.ty().element_or_self());
        let shape = if ty.is_vector() && ty.rank() == 0 { &[1] } else { ty.dims() };
        // Nothing is printed of a vector with an undefined element.
        c.act(&c.get(source), |_, _, _| Ok(()))?;
        print_nested(c, &c.get(source), shape, !element.is_unsigned() && !element.is_index() && element != Type::I1)?;
    }
    match op.get(field::punctuation) {
        PrintPunctuation::NoPunctuation => Ok(Vec::new()),
        PrintPunctuation::Newline => text(c, "\n"),
        PrintPunctuation::Comma => text(c, ", "),
        PrintPunctuation::Open => text(c, "( "),
        PrintPunctuation::Close => text(c, " )"),
    }
}

/// As C passes them.
fn promoted(c: &mut Coder, values: &[Reg]) -> Vec<Reg> {
    values.iter().map(|&value| if value.ty.is_float() { c.nearest(value, F64) } else { c.adapt(value, I64) }).collect()
}

fn listed(words: &[u64]) -> impl FnMut(&mut Context, u64) -> Checked<Option<u64>> {
    let mut words = words.iter().copied();
    move |_, _| Ok(words.next())
}

/// HIP's `printf` comes in pieces: the format's address, and then the arguments.
fn append(cx: &mut Context, lane: usize, message: u64, words: &[u64], is_last: u64) -> Checked<u64> {
    cx.world.messages.entry(message).or_default().extend(words);
    if is_last != 0
        && let Some((&format, words)) = cx.world.messages.remove(&message).unwrap_or_default().split_first()
    {
        let format = cx.read_text(lane, format)?;
        printf(cx, lane, &format, listed(words))?;
    }
    Ok(message)
}

/// `next` gives an argument of so many bytes. The result is the length of what was printed.
fn printf(
    cx: &mut Context,
    lane: usize,
    format: &[u8],
    mut next: impl FnMut(&mut Context, u64) -> Checked<Option<u64>>,
) -> Checked<u64> {
    let (mut all, mut done) = (Vec::new(), 0);
    for found in CONVERSION.captures_iter(format) {
        let (whole, letter) = (found.get_match(), found[3].first().map_or('?', |&letter| letter as char));
        all.extend(&format[done..whole.start()]);
        done = whole.end();
        if letter == '%' {
            all.push(b'%');
            continue;
        }
        let wrong = |cx: &Context| {
            cx.fault(
                Kind::Undefined,
                lane,
                format!("has no fitting argument for '{}'", whole.as_bytes().escape_ascii()),
            )
        };
        let (options, mut arguments) = (String::from_utf8_lossy(&found[1]), Vec::new());
        let mut word = |cx: &mut Context, bytes| next(cx, bytes)?.ok_or_else(|| wrong(cx));
        for _ in options.matches('*') {
            arguments.push(Arg::SInt((word(cx, 4)? as i32).clamp(-9999, 9999).into(), 32));
        }
        let bits: u8 = match found.get(2).map(|size| size.as_bytes()) {
            None => 32,
            Some(b"hh") => 8,
            Some(b"h") => 16,
            Some(_) => 64,
        };
        let (bytes, ty) = (u64::from(bits.max(32) / 8), Scalar::Int(bits));
        arguments.push(match letter {
            'd' | 'i' => Arg::SInt(signed(u128::from(word(cx, bytes)?) & ty.ones(), ty.sign_bit()) as i64, bits),
            'u' | 'o' | 'x' | 'X' => Arg::UInt(word(cx, bytes)? & ty.ones() as u64),
            'p' => Arg::UInt(word(cx, 8)?),
            'c' => Arg::String(char::from(word(cx, 4)? as u8).into()),
            's' => {
                let address = word(cx, 8)?;
                Arg::String(String::from_utf8_lossy(&cx.read_text(lane, address)?).into())
            }
            'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => Arg::Float(f64::from_bits(word(cx, 8)?)),
            _ => return Err(wrong(cx)),
        });
        let letter = if letter == 'c' { 's' } else { letter };
        all.extend(in_c(&format!("%{options}{letter}"), &mut arguments).ok_or_else(|| wrong(cx))?.bytes());
    }
    all.extend(&format[done..]);
    cx.world.output.extend(&all);
    Ok(all.len() as u64)
}

/// How an element of `printMemrefNAME` is stored, and how many scalars it has.
fn element_of(name: &str) -> (Scalar, u64) {
    match name.trim_start_matches("printMemref") {
        "I8" => (Scalar::Int(8), 1),
        "I16" => (Scalar::Int(16), 1),
        "I32" => (Scalar::Int(32), 1),
        "F16" => (Scalar::Float(FloatKind::F16), 1),
        "BF16" => (Scalar::Float(FloatKind::BF16), 1),
        "F32" => (F32, 1),
        "F64" => (F64, 1),
        "C32" => (F32, 2),
        "C64" => (F64, 2),
        _ => (I64, 1),
    }
}

fn print_memref(c: &mut Coder, name: &str, memref: [Reg; 2]) -> Coded {
    let ((ty, parts), is_signed) = (element_of(name), !name.ends_with("Ind"));
    c.act(&memref, move |cx, lane, x| {
        let (memref, rank) = (cx.descriptor(lane, [x[0], x[1]])?, x[0] as usize);
        let (base, offset, sizes, strides) = (memref.aligned, memref.offset, joined(&memref.sizes, ", "), joined(&memref.strides, ", "));
        let mut all = format!(
            "Unranked Memref base@ = {base:#x} rank = {rank} offset = {offset} sizes = [{sizes}] strides = [{strides}] data = \n{}",
            "[".repeat(rank.max(1))
        ).into_bytes();
        // Tests often show a buffer before anything has been put in it.
        let found = cx.world.memory.around(base).filter(|found| found.owner != Owner::Device && found.origins.is_empty());
        let is_blank = found.is_some_and(|found| found.known.iter().all(|&known| known == 0));
        each_position(cx, &memref.sizes, |cx, position| {
            if let Some(dim) = position.iter().rposition(|&index| index > 0) {
                let (inner, gap) = (rank - dim - 1, if dim + 1 < rank { "\n" } else { "" });
                all.extend(format!("{}, {gap}{}{}", "]".repeat(inner), " ".repeat(dim + 1), "[".repeat(inner)).bytes());
            }
            let mut scalars = Vec::new();
            for part in 0..parts {
                let address = memref.address(position, parts * ty.bytes()).wrapping_add(part * ty.bytes());
                let datum = cx.read(lane, address, ty.bytes(), 1, Manner::PLAIN)?;
                scalars.push(match (ty, if is_blank { 0 } else { cx.used(lane, datum)? }) {
                    (Scalar::Float(kind), bits) => shortest(f64::from_bits(Float { kind, bits }.convert(FloatKind::F64).bits as u64)).into_bytes(),
                    (Scalar::Int(8), bits) => vec![bits as u8],
                    (_, bits) if is_signed => signed(bits, ty.sign_bit()).to_string().into_bytes(),
                    (_, bits) => bits.to_string().into_bytes(),
                });
            }
            all.extend(if parts == 1 { scalars.concat() } else { [b"(", &scalars.join(&b',')[..], b")"].concat() });
            cx.hold(all.len() as u64)
        })?;
        cx.world.output.extend(all.into_iter().chain("]".repeat(rank.max(1)).bytes()).chain([b'\n']));
        Ok(())
    })
}
