//! Matrices in a warp's registers. An nvgpu op has them as rows of a vector, an nvvm op as separate registers.

use super::address;
use crate::conversion::llvm::{BuildLlvm, LlvmPattern, Match, per_vector};
use crate::conversion::nvvm_to_llvm::{BuildPtx, text};
use crate::dialects::llvm::types::{as_array, structure};
use crate::dialects::nvgpu::warp::mma_shape;
use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::mma::{MULTIPLICAND_TYPES, Registers, implied_element};
use crate::ir::{Attr, OpState, Param, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{Case, LdStMatrixEltType, MMAIntOverflow, MMALayout, MMATypes};
use crate::spec::ops::{llvm, nvgpu, nvvm};
use crate::spec::prelude::*;
use crate::spec::{attrs, field};

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[nvgpu::LDMATRIX], load_matrix),
    LlvmPattern::on(&[nvgpu::MMA_SYNC, nvgpu::MMA_SP_SYNC], mma),
    LlvmPattern::on(&[nvgpu::RCP], reciprocal),
];

fn load_matrix(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (ty, layout) =
        (matched.cx.result_type(op)?, if nvgpu::Ldmatrix(op).transpose() { MMALayout::Col } else { MMALayout::Row });
    let (row_type, count) = as_array(ty)?;
    if !matches!(count, 1 | 2 | 4) {
        return rewriter.fail(op.error("can load only 1, 2 or 4 tiles"));
    }
    let source = address(rewriter, matched, field::srcMemref, matched.group(field::indices))?;
    let shape = Attr::dialect(attrs::nvvm::LD_ST_MATRIX_SHAPE, &[Param::Int(8); 2]);
    let state = rewriter
        .build(nvvm::LDMATRIX)
        .operand(source)
        .attr(field::num, Attr::i32(count as i64))
        .attr(field::shape, shape);
    let words = if count == 1 { Type::I32 } else { structure(&[Type::I32; 4][..count as usize]) };
    let words =
        rewriter.emit(state.with(field::layout, layout).with(field::eltType, LdStMatrixEltType::B16).result(words));
    let mut rows = rewriter.llvm_poison(ty);
    for position in 0..count as i64 {
        let word = if count == 1 { words } else { rewriter.llvm_extract(words, &[position]) };
        let row = rewriter.apply_as(llvm::BITCAST, &[word], row_type);
        rows = rewriter.llvm_insert(rows, row, &[position]);
    }
    rewriter.replace(matched.op, &[rows])
}

fn multiplicand_element(element: Type) -> Option<&'static str> {
    match (element.is_integer(), element.width()) {
        (true, Some(8)) => Some("s8"),
        (true, Some(4)) => Some("s4"),
        _ if element == Type::BF16 => Some("bf16"),
        _ => implied_element(element, false),
    }
}

/// The registers of a matrix whose PTX element type is `element`.
fn unpack(rewriter: &mut Rewriter, matrix: ValueId, element: &str) -> Option<Vec<ValueId>> {
    let (row_type, count) = as_array(rewriter.ty(matrix))?;
    let mut registers = Vec::new();
    for position in 0..count as i64 {
        let row = rewriter.llvm_extract(matrix, &[position]);
        match element {
            "f16" => registers.push(row),
            "s4" | "s8" | "bf16" | "tf32" => registers.push(rewriter.apply_as(llvm::BITCAST, &[row], Type::I32)),
            _ => {
                for lane in 0..row_type.element_count()? {
                    let lane = rewriter.llvm_int(Type::I64, lane);
                    registers.push(rewriter.apply(llvm::EXTRACTELEMENT, &[row, lane]));
                }
            }
        }
    }
    Some(registers)
}

/// The rows of an accumulator, each of two elements, from the struct of its registers.
fn pack(rewriter: &mut Rewriter, registers: ValueId, ty: Type) -> Option<ValueId> {
    let (row_type, count) = as_array(ty)?;
    let row = |position: i64| {
        if row_type == Registers::half_pair() {
            return rewriter.llvm_extract(registers, &[position]);
        }
        let empty = rewriter.llvm_poison(row_type);
        let elements = [0, 1].map(|lane| (rewriter.llvm_extract(registers, &[2 * position + lane]), lane));
        elements.into_iter().fold(empty, |row, (element, lane)| {
            let lane = rewriter.llvm_int(Type::I32, lane);
            rewriter.apply(llvm::INSERTELEMENT, &[row, element, lane])
        })
    };
    let rows: Vec<_> = (0..count as i64).map(row).collect();
    Some(rewriter.llvm_aggregate(ty, &rows))
}

/// What both kinds of product are made from.
struct Product {
    shape: [i64; 3],
    /// The PTX element types of A and B, and of C.
    input: &'static str,
    sum: &'static str,
    registers: [Vec<ValueId>; 3],
}

impl Product {
    fn saturates(&self) -> bool {
        matches!(self.input, "s4" | "s8")
    }

    fn dense(&self, rewriter: &Rewriter) -> OpState {
        let input = MMATypes::from_name(self.input);
        let state =
            self.registers.iter().fold(rewriter.build(nvvm::MMA_SYNC), |state, registers| state.group(registers));
        let state = MULTIPLICAND_TYPES
            .into_iter()
            .zip(input.into_iter().cycle())
            .fold(state, |state, (name, input)| state.with(name, input));
        let state =
            if self.saturates() { state.with(field::intOverflowBehavior, MMAIntOverflow::Satfinite) } else { state };
        let shape = Attr::dialect(attrs::nvvm::SHAPE, &self.shape.map(Param::Int));
        state.attr(field::shape, shape).with(field::layoutA, MMALayout::Row).with(field::layoutB, MMALayout::Col)
    }

    fn sparse(&self, rewriter: &mut Rewriter, metadata: ValueId, selector: i64) -> OpState {
        let Product { shape: [m, n, k], input, sum, registers: [a, b, c] } = self;
        let metadata = rewriter.apply_as(llvm::BITCAST, &[metadata], Type::I32);
        let saturation = if self.saturates() { ".satfinite" } else { "" };
        let mut code = format!("mma.sp.sync.aligned.m{m}n{n}k{k}.row.col{saturation}.{sum}.{input}.{input}.{sum} ");
        let mut next = 0;
        for matrix in [c, a, b, c] {
            code.extend(["{", &text::registers(next..next + matrix.len(), ","), "},"]);
            next += matrix.len();
        }
        code += &format!("${next},0x{selector};");
        let operands = [a, b, c, &[metadata][..]].concat();
        let constraints = [vec!["=r".into(); c.len()], vec!["r".into(); operands.len()]].concat();
        rewriter.ptx_state(code.as_str(), &constraints, &operands)
    }
}

fn mma(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    /// No instruction has a larger side.
    const LARGEST_SIDE: i64 = 256;
    let op = rewriter.op(matched.op);
    let (ty, selector) = (matched.cx.result_type(op)?, op.number(field::sparsitySelector));
    let shape = mma_shape(op).filter(|shape| shape.iter().all(|&side| side <= LARGEST_SIDE))?;
    let input = multiplicand_element(op.type_of(field::matrixA).element_or_self())?;
    if input == "tf32" && !op.flag(field::tf32Enabled) {
        return None;
    }
    let Some(sum) = implied_element(op.type_of(field::matrixC).element_or_self(), true) else {
        return rewriter.fail(op.plain_error("could not infer the PTX type for the accumulator/result"));
    };
    if op.type_of(field::res) != op.type_of(field::matrixC) {
        return rewriter.fail(op.error("must have the type of matrixC as its result"));
    }
    let [a, b, c] =
        [(0, input), (1, input), (2, sum)].map(|(index, element)| unpack(rewriter, matched.operands[index], element));
    let product = Product { shape, input, sum, registers: [a?, b?, c?] };
    let state = match matched.operands.get(3) {
        Some(&metadata) => product.sparse(rewriter, metadata, selector),
        None => product.dense(rewriter),
    };
    let sums = structure(&rewriter.ir.values(&product.registers[2]).type_list());
    let sums = rewriter.emit(state.result(sums));
    let result = pack(rewriter, sums, ty)?;
    rewriter.replace(matched.op, &[result])
}

fn reciprocal(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    per_vector(rewriter, matched, |rewriter, ty, operands| {
        let length = ty.element_count().filter(|&length| length <= 1 << 20)?;
        let empty = rewriter.llvm_poison(ty);
        Some((0..length).fold(empty, |result, lane| {
            let lane = rewriter.llvm_int(Type::I64, lane);
            let element = rewriter.apply(llvm::EXTRACTELEMENT, &[operands[0], lane]);
            let element = rewriter.apply_as(nvvm::RCP_APPROX_FTZ_F, &[element], Type::F32);
            rewriter.apply(llvm::INSERTELEMENT, &[result, element, lane])
        }))
    })
}
