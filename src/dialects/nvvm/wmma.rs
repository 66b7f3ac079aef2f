//! The `wmma` ops: which shapes exist for each element type, and the registers that hold a fragment.

use super::fields::Fields;
use super::mma::Registers;
use super::space::{GENERIC, GLOBAL, SHARED};
use crate::ir::{Op, Result, Type};
use crate::spec::field;
use crate::spec::ops::nvvm::WmmaStore;
use crate::spec::prelude::*;

/// The sizes m, n and k of a product.
pub type Shape = [i64; 3];

const COMMON_SHAPES: &[Shape] = &[[16, 16, 16], [32, 8, 16], [8, 32, 16]];

/// The shapes, and the element types of the multiplicands and of the accumulator, that go together.
const PRODUCTS: [(&[Shape], &[&str], &[&str]); 4] = [
    (COMMON_SHAPES, &["f16"], &["f16", "f32"]),
    (COMMON_SHAPES, &["s8", "u8"], &["s32"]),
    (&[[16, 16, 8]], &["tf32"], &["f32"]),
    (&[[8, 8, 4]], &["f64"], &["f64"]),
];

/// The shapes in which fragment "a", "b" or "c" can have this element type.
pub fn shapes_of(fragment: &str, element: &str) -> impl Iterator<Item = Shape> {
    let fits =
        move |(_, inputs, sums): &(_, &[&str], &[&str])| if fragment == "c" { sums } else { inputs }.contains(&element);
    PRODUCTS.into_iter().filter(fits).flat_map(|(shapes, ..)| shapes).copied()
}

pub fn has_product(shape: Shape, input: &str, sum: &str) -> bool {
    PRODUCTS
        .iter()
        .any(|(shapes, inputs, sums)| shapes.contains(&shape) && inputs.contains(&input) && sums.contains(&sum))
}

/// What each lane holds of a fragment in a product of `m` rows and `n` columns.
pub fn fragment_registers(fragment: &str, element: &str, m: i64, n: i64) -> Registers {
    let (count, ty) = match (element, fragment) {
        ("f16", "c") => (4, Registers::half_pair()),
        ("f16", _) => (8, Registers::half_pair()),
        ("f32", _) => (8, Type::F32),
        ("f64", "c") => (2, Type::F64),
        ("f64", _) => (1, Type::F64),
        ("tf32", _) => (4, Type::I32),
        ("s32", _) => (8, Type::I32),
        (_, "a") => (m as usize / 8, Type::I32),
        _ => (n as usize / 8, Type::I32),
    };
    Registers { count, ty }
}

pub fn shape(op: Op) -> Shape {
    [field::m, field::n, field::k].map(|size| op.number(size))
}

/// Checks what a load and a store have in common.
fn transferred(op: Op, fragment: &str, wrong_space: &str) -> Result<Registers> {
    let (shape @ [m, n, _], element) = (shape(op), op.case_name(field::eltype));
    op.refuse(&[
        (!matches!(op.space(field::ptr), Some(GENERIC | GLOBAL | SHARED)), wrong_space),
        (!shapes_of(fragment, element).any(|known| known == shape), "invalid attribute combination"),
    ])?;
    Ok(fragment_registers(fragment, element, m, n))
}

fn verify_result(op: Op, registers @ Registers { count, ty }: Registers) -> Result {
    if op.result(0).ty() != registers.packed() {
        return Err(op.error(format!("expected destination type is a structure of {count} elements of type '{ty}'")));
    }
    Ok(())
}

pub fn verify_load(op: Op) -> Result {
    match transferred(op, op.case_name(field::frag), "expected source pointer in memory space 0, 1, 3")? {
        Registers { count: 1, ty } if ty == Type::F64 => {
            op.refuse(&[(op.result(0).ty() != ty, "expected destination type to be f64")])
        }
        registers => verify_result(op, registers),
    }
}

pub fn verify_store(op: Op) -> Result {
    let Registers { count, ty } =
        transferred(op, "c", "expected operands to be a source pointer in memory space 0, 1, 3")?;
    let data = WmmaStore(op).args();
    if data.len() != count {
        Err(op.error(format!("expected {count} data operands")))
    } else if data.types().any(|given| given != ty) {
        Err(op.error(format!("expected data operands of type '{ty}'")))
    } else {
        Ok(())
    }
}

pub fn verify_mma(op: Op) -> Result {
    // Despite its name, `eltypeB` is the accumulator's.
    let (shape @ [m, n, _], input, sum) = (shape(op), op.case_name(field::eltypeA), op.case_name(field::eltypeB));
    op.refuse(&[(!has_product(shape, input, sum), "invalid attribute combination")])?;
    let fragments =
        [("a", input), ("b", input), ("c", sum)].map(|(fragment, element)| fragment_registers(fragment, element, m, n));
    let count: usize = fragments.iter().map(|registers| registers.count).sum();
    if op.operands().len() != count {
        return Err(op.error(format!("expected {count} arguments")));
    }
    let mut pairs = fragments.into_iter().flat_map(Registers::types).zip(op.operands().types()).enumerate();
    if let Some((index, (wanted, _))) = pairs.find(|(_, (wanted, given))| wanted != given) {
        return Err(op.error(format!("expected argument {index} to be of type '{wanted}'")));
    }
    verify_result(op, fragments[2])
}
