//! The `gpu.subgroup_mma` ops. A matrix becomes the registers that one lane holds of it.

use crate::conversion::llvm::{BuildLlvm, Descriptor, LlvmPattern, Match};
use crate::dialects::gpu::mma::{element_type, role};
use crate::dialects::llvm::types::members;
use crate::dialects::nvvm::mma::implied_element;
use crate::dialects::nvvm::wmma::{self, Shape};
use crate::ir::{Attr, Op, OpKind, OpState, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{Case, FCmpPredicate, MMAElementwiseOp, MMAFrag, MMALayout, MMATypes};
use crate::spec::ops::{gpu, llvm, nvvm};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[gpu::SUBGROUP_MMA_LOAD_MATRIX], load),
    LlvmPattern::on(&[gpu::SUBGROUP_MMA_STORE_MATRIX], store),
    LlvmPattern::on(&[gpu::SUBGROUP_MMA_COMPUTE], multiply),
    LlvmPattern::on(&[gpu::SUBGROUP_MMA_CONSTANT_MATRIX], splat),
    LlvmPattern::on(&[gpu::SUBGROUP_MMA_ELEMENTWISE], elementwise),
];

/// A `!gpu.mma_matrix` in nvvm's terms.
#[derive(Clone, Copy)]
struct Fragment {
    /// "a", "b" or "c".
    name: &'static str,
    element: &'static str,
    rows: i64,
    columns: i64,
}

impl Fragment {
    fn of(matrix: Type) -> Option<Fragment> {
        let scalar = element_type(matrix)?;
        let &[rows, columns] = matrix.param(field::shape).ints() else { return None };
        let (_, name) = [("AOp", "a"), ("BOp", "b"), ("COp", "c")].into_iter().find(|row| row.0 == role(matrix))?;
        let element = match scalar.width()? {
            8 if scalar.is_unsigned() => "u8",
            8 => "s8",
            _ => implied_element(scalar, name == "c" || scalar.is_integer())?,
        };
        Some(Fragment { name, element, rows, columns })
    }

    /// The product that a matrix of this size takes part in.
    fn product(self) -> Option<Shape> {
        wmma::shapes_of(self.name, self.element).find(|&[m, n, k]| {
            [self.rows, self.columns]
                == match self.name {
                    "a" => [m, k],
                    "b" => [k, n],
                    _ => [m, n],
                }
        })
    }
}

pub fn convert_type(matrix: Type) -> Option<Type> {
    let Fragment { name, element, rows, columns } = Fragment::of(matrix)?;
    let registers = wmma::fragment_registers(name, element, rows, columns);
    let is_scalar = registers.count == 1 && registers.ty == Type::F64;
    (1..=8).contains(&registers.count).then(|| if is_scalar { registers.ty } else { registers.packed() })
}

fn layout(op: Op, transposes: FieldName) -> MMALayout {
    if op.flag(transposes) { MMALayout::Col } else { MMALayout::Row }
}

fn sized(rewriter: &Rewriter, kind: OpKind, shape: Shape) -> OpState {
    [field::m, field::n, field::k]
        .into_iter()
        .zip(shape)
        .fold(rewriter.build(kind), |state, (name, size)| state.attr(name, Attr::i32(size)))
}

fn registers(rewriter: &mut Rewriter, matrix: ValueId) -> Vec<ValueId> {
    if members(rewriter.ty(matrix)).is_some() { rewriter.llvm_members(matrix) } else { vec![matrix] }
}

/// A load or a store without its operands, the address of its first element, and the distance between rows.
fn access(
    rewriter: &mut Rewriter,
    matched: &Match,
    kind: OpKind,
    fragment: Fragment,
    memory: FieldName,
) -> Option<(OpState, [ValueId; 2])> {
    let op = rewriter.op(matched.op);
    let state = sized(rewriter, kind, fragment.product()?).with(field::layout, layout(op, field::transpose));
    let (ty, stride) = (op.type_of(memory), op.attr(field::leadDimension)?);
    let address =
        Descriptor(matched.operand(memory)).element(rewriter, matched.cx, ty, matched.group(field::indices), false)?;
    Some((
        state.with(field::eltype, MMATypes::from_name(fragment.element)?),
        [address, rewriter.llvm_constant(Type::I32, stride)],
    ))
}

fn load(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let ty = rewriter.op(matched.op).result(0).ty();
    let fragment = Fragment::of(ty)?;
    let (state, operands) = access(rewriter, matched, nvvm::WMMA_LOAD, fragment, field::srcMemref)?;
    rewriter.replace_with(
        matched.op,
        state.operands(&operands).with(field::frag, MMAFrag::from_name(fragment.name)?).result(convert_type(ty)?),
    )
}

fn store(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let fragment = Fragment::of(gpu::SubgroupMmaStoreMatrix(rewriter.op(matched.op)).src().ty())?;
    let data = registers(rewriter, matched.operand(field::src));
    let (state, [address, stride]) = access(rewriter, matched, nvvm::WMMA_STORE, fragment, field::dstMemref)?;
    rewriter.replace_with(matched.op, state.operand(address).group(&data).operand(stride))
}

fn multiply(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(|index| Fragment::of(op.operand(index).ty())) else { return None };
    let shape = [c.rows, c.columns, a.columns];
    if a.element != b.element || !wmma::has_product(shape, a.element, c.element) {
        return None;
    }
    let state = sized(rewriter, nvvm::WMMA_MMA, shape)
        .with(field::eltypeA, MMATypes::from_name(a.element)?)
        .with(field::eltypeB, MMATypes::from_name(c.element)?);
    let state =
        state.with(field::layoutA, layout(op, field::a_transpose)).with(field::layoutB, layout(op, field::b_transpose));
    let arguments: Vec<_> = matched.operands.iter().flat_map(|&matrix| registers(rewriter, matrix)).collect();
    rewriter.replace_with(matched.op, state.group(&arguments).result(rewriter.ty(matched.operand(field::opC))))
}

fn splat(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (ty, mut register) = (matched.cx.result_type(rewriter.op(matched.op))?, matched.operand(field::value));
    let fields = members(ty)?;
    if let Some(lanes) = fields[0].element_count() {
        let (element, empty) = (register, rewriter.llvm_poison(fields[0]));
        register = (0..lanes).fold(empty, |vector, lane| {
            let lane = rewriter.llvm_int(Type::I32, lane);
            rewriter.apply(llvm::INSERTELEMENT, &[vector, element, lane])
        });
    }
    let matrix = rewriter.llvm_aggregate(ty, &vec![register; fields.len()]);
    rewriter.replace(matched.op, &[matrix])
}

/// The minimum or maximum, which is NaN where either operand is.
fn extreme(rewriter: &mut Rewriter, predicate: FCmpPredicate, [left, right]: [ValueId; 2]) -> ValueId {
    let ty = rewriter.ty(left);
    let left_wins = rewriter.llvm_fcmp(predicate, left, right);
    let winner = rewriter.apply(llvm::SELECT, &[left_wins, left, right]);
    let unordered = rewriter.llvm_fcmp(FCmpPredicate::Uno, left, right);
    let nan = rewriter.llvm_constant(ty, Attr::float(ty.element_or_self(), f64::NAN));
    rewriter.apply(llvm::SELECT, &[unordered, nan, winner])
}

fn combine(rewriter: &mut Rewriter, operation: MMAElementwiseOp, operands: &[ValueId]) -> Option<ValueId> {
    let pair: [ValueId; 2] = operands.try_into().ok()?;
    let kind = match operation {
        _ if !rewriter.ty(pair[0]).element_or_self().is_float() => return None,
        MMAElementwiseOp::Addf => llvm::FADD,
        MMAElementwiseOp::Subf => llvm::FSUB,
        MMAElementwiseOp::Mulf => llvm::FMUL,
        MMAElementwiseOp::Divf => llvm::FDIV,
        MMAElementwiseOp::Maxf => return Some(extreme(rewriter, FCmpPredicate::Ogt, pair)),
        MMAElementwiseOp::Minf => return Some(extreme(rewriter, FCmpPredicate::Olt, pair)),
        _ => return None,
    };
    Some(rewriter.apply(kind, &pair))
}

fn elementwise(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (ty, operation) = (matched.cx.result_type(op)?, gpu::SubgroupMmaElementwise(op).op_type());
    let Some(fields) = members(ty) else {
        let result = combine(rewriter, operation, &matched.operands)?;
        return rewriter.replace(matched.op, &[result]);
    };
    let mut matrix = rewriter.llvm_poison(ty);
    for position in 0..fields.len() as i64 {
        let operands: Vec<_> =
            matched.operands.iter().map(|&operand| rewriter.llvm_extract(operand, &[position])).collect();
        let register = combine(rewriter, operation, &operands)?;
        matrix = rewriter.llvm_insert(matrix, register, &[position]);
    }
    rewriter.replace(matched.op, &[matrix])
}
