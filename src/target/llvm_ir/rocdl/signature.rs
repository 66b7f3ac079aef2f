//! The types that LLVM's intrinsics demand of the rocdl ops whose definitions, like MLIR's, admit any.

use crate::dialects::amdgpu::length;
use crate::ir::{Op, Result, Type};
use crate::spec::field;
use crate::spec::ops::rocdl::*;
use crate::spec::prelude::*;
use crate::target::llvm_ir::Translator;

/// The result of the op's intrinsic, where that has only one.
pub fn fixed_result(op: Op) -> Option<Type> {
    Some(match op.kind() {
        CVT_PKRTZ => Type::vector(&[2], Type::F16),
        CVT_F32_FP8 | CVT_F32_BF8 => Type::F32,
        CVT_PK_F32_FP8 | CVT_PK_F32_BF8 => Type::vector(&[2], Type::F32),
        CVT_PK_FP8_F32 | CVT_PK_BF8_F32 | CVT_SR_FP8_F32 | CVT_SR_BF8_F32 => Type::I32,
        _ if op.def().slot(field::range).is_some() => Type::I32,
        _ => MatrixProduct::of(op)?.sum,
    })
}

pub fn check(t: &Translator, op: Op) -> Result {
    let operands = op.operands();
    let result = op.results().first().map(|result| result.ty());
    let (wanted_result, wanted, constants): (_, Vec<Type>, &[usize]) = match op.kind() {
        BALLOT if !op.result(0).ty().is_integer() => (Some(Type::I64), vec![], &[]),
        PERMLANEX16 => (None, vec![operands.at(0).ty(), operands.at(0).ty(), Type::I32], &[]),
        TANH | SIN | COS | RCP | EXP | EXP2 | LOG | SQRT => (None, Vec::from_iter(result), &[]),
        RAW_PTR_BUFFER_LOAD_LDS => (None, vec![], &[2, 5, 6]),
        _ if op.name().starts_with("rocdl.raw.") => return check_buffer_access(t, op),
        _ if op.name().starts_with("rocdl.wmma.") && !op.name().starts_with("rocdl.wmma.scale") => {
            let addend = result.filter(|_| !op.is(WMMA_BF16F32_16X16X32_BF16));
            (None, [operands.at(0).ty(); 2].into_iter().chain(addend).collect(), &[])
        }
        _ => match MatrixProduct::of(op) {
            Some(product) if operands.len() != product.operands.len() => {
                return Err(op.error(format!("needs {} operands, but has {}", product.operands.len(), operands.len())));
            }
            Some(product) => (Some(product.sum), product.operands, product.constants),
            None => (fixed_result(op), vec![], &[]),
        },
    };
    // MLIR lets a wrong type pass as long as nothing uses the result.
    let is_harmless = op.is_unused() && fixed_result(op).is_some();
    if let Some((given, wanted)) = result.zip(wanted_result).filter(|(given, wanted)| given != wanted && !is_harmless) {
        return Err(op.error(format!("has a result of type '{given}', but its intrinsic gives '{wanted}'")));
    }
    check_operands(t, op, 0, &wanted, constants)
}

/// The last four operands are the resource, two offsets and constant flags.
fn check_buffer_access(t: &Translator, op: Op) -> Result {
    let first = op.operands().len() - 4;
    let resource = if op.name().starts_with("rocdl.raw.ptr.") { op.operand(first).ty() } else { words(4) };
    check_operands(t, op, first, &[resource, Type::I32, Type::I32, Type::I32], &[first + 3])
}

fn check_operands(t: &Translator, op: Op, first: usize, types: &[Type], constants: &[usize]) -> Result {
    for (index, &wanted) in (first..).zip(types) {
        let given = op.operand(index).ty();
        if given != wanted {
            return Err(op.error(format!("operand #{index} must be '{wanted}', but got '{given}'")));
        }
    }
    let variable = constants.iter().find(|&&index| t.value(op.operand(index)).as_int().is_none());
    variable.map_or(Ok(()), |index| Err(op.error(format!("needs a constant as its operand #{index}"))))
}

fn words(count: i64) -> Type {
    Type::vector(&[count], Type::I32)
}

/// An MFMA instruction, whose name gives its types.
struct MatrixProduct {
    sum: Type,
    operands: Vec<Type>,
    constants: &'static [usize],
}

impl MatrixProduct {
    const LANES: i64 = 64;

    fn of(op: Op) -> Option<Self> {
        let families = ["rocdl.mfma.scale.", "rocdl.mfma.", "rocdl.smfmac."];
        let (family, name) =
            families.iter().enumerate().find_map(|(at, it)| Some((at, op.name().strip_prefix(it)?)))?;
        let (element, name) = name.split_once('.')?;
        let (sizes, suffix) = name.split_at(name.find(|it: char| it != 'x' && !it.is_ascii_digit())?);
        let mut sizes = sizes.split('x').filter_map(|size| size.parse::<i64>().ok());
        let [m, n, k] = [sizes.next()?, sizes.next()?, sizes.next()?];
        let several = |count: i64, element| if count == 1 { element } else { Type::vector(&[count], element) };
        let (element, share) = (Type::from_keyword(element.as_bytes())?, m * k / Self::LANES);
        let factor = |count: i64, is_old: bool| match suffix.trim_start_matches('.') {
            "f32" | "xf32" => several(count, Type::F32),
            "f64" => Type::F64,
            "f16" => several(count, Type::F16),
            "bf16" | "bf16.1k" => several(count, if is_old { Type::I16 } else { Type::BF16 }),
            _ if count <= 8 && family == 1 => Type::int(count as u32 * 8),
            _ => words(count / 4),
        };
        let single_block = several(m * n / Self::LANES, element);
        let (a, b, sum, others, constants): (_, _, _, _, &[usize]) = match family {
            0 => {
                let own =
                    |index| op.operands().types().nth(index).filter(|&ty: &Type| length(ty) > 1).unwrap_or(words(8));
                (own(0), own(1), single_block, 6, &[3, 4, 5, 7])
            }
            1 => {
                // Without a dot, the instruction may compute several blocks at once.
                let count = match suffix {
                    "f32" | "f64" => 1,
                    "bf16" => 2,
                    _ if suffix.starts_with('.') => share,
                    _ => 4,
                };
                (factor(count, count < 8), factor(count, count < 8), several(n * count / k, element), 3, &[3, 4, 5])
            }
            _ => (factor(share / 2, share == 8), factor(share, share == 8), single_block, 3, &[4, 5]),
        };
        let operands = [a, b, sum].into_iter().chain(std::iter::repeat_n(Type::I32, others)).collect();
        Some(Self { sum, operands, constants })
    }
}
