//! `convert-nvvm-to-llvm`: the nvvm ops that have no intrinsic become inline assembly.

pub mod text;

use easy_ext::ext;

use super::llvm::{LlvmPattern, Lowering};
use crate::conversion::llvm::BuildLlvm;
use crate::dialects::llvm::types;
use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::{space, wgmma};
use crate::ir::{Attr, Ir, Name, Op, OpId, OpState, Result, Type, ValueId, joined};
use crate::rewrite::{Conversion, Legality, Matched, Rewriter};
use crate::spec::cases::{AsmDialect, MMALayout, WGMMAScaleIn, WGMMAScaleOut, WGMMATypes};
use crate::spec::field;
use crate::spec::ops::{llvm, nvvm};
use crate::spec::prelude::*;

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::when(|def| def.data("has_ptx").is_some(), |rewriter, matched| lower(rewriter, matched.op)),
    LlvmPattern::on(&[nvvm::WGMMA_MMA_ASYNC], |rewriter, matched| lower_wgmma(rewriter, matched.op)),
];

pub fn run(ir: &mut Ir, op: OpId) -> Result {
    let legality = |op: Op| if op.dialect() == "llvm" { Legality::Legal } else { Legality::Unknown };
    Conversion::new(&Lowering::new(ir.op(op), 64), legality).with(PATTERNS).run(ir, op)
}

#[ext(BuildPtx)]
pub impl Rewriter<'_> {
    /// The state of a piece of PTX that has side effects.
    fn ptx_state(&self, code: impl Into<Name>, constraints: &[String], operands: &[ValueId]) -> OpState {
        let state = self.build(llvm::INLINE_ASM).group(operands).attr(field::asm_string, Attr::string(code));
        let state = state.attr(field::constraints, Attr::string(joined(constraints, ",").as_str()));
        state.flag(field::has_side_effects, true).with(field::asm_dialect, AsmDialect::Att)
    }
}

/// The letter by which inline assembly asks for a register that holds this type.
fn register_class(ty: Type) -> Option<char> {
    let element = ty.element_or_self();
    let scalar = match (ty.element_count().filter(|_| ty.is_vector()), element.is_float(), element.width()) {
        (None, ..) => ty,
        (Some(2), true, Some(16)) | (Some(4), true, Some(8)) => Type::F32,
        (Some(2), true, Some(8)) | (Some(4), true, Some(4)) => Type::I16,
        (Some(4), false, Some(8)) => Type::I32,
        _ => element,
    };
    Some(match (scalar.is_integer(), scalar.width()) {
        (true, Some(1)) => 'b',
        (true, Some(16)) => 'h',
        (true, Some(32)) => 'r',
        (true, Some(64)) => 'l',
        _ if scalar == Type::F32 => 'f',
        _ if scalar == Type::F64 => 'd',
        _ if types::address_space(scalar)? == space::SHARED => 'r',
        _ => 'l',
    })
}

/// The operands of a piece of inline assembly, with a constraint for each of them and for each output.
struct Bindings {
    op: OpId,
    operands: Vec<ValueId>,
    constraints: Vec<String>,
}

impl Bindings {
    fn new(op: OpId) -> Bindings {
        Bindings { op, operands: Vec::new(), constraints: Vec::new() }
    }

    fn constrain(&mut self, rewriter: &mut Rewriter, modifier: &str, ty: Type) -> Matched {
        let Some(class) = register_class(ty) else {
            return rewriter.fail(rewriter.op(self.op).plain_error(format!(
                "The register type could not be deduced from MLIR type. The '{}' is not supported. Supported types \
                 are:i1, i16, i32, i64, f32, f64,pointers.\nPlease use llvm.bitcast if you have different type.",
                ty.element_or_self()
            )));
        };
        self.constraints.push(format!("{modifier}{class}"));
        Some(())
    }

    /// A struct takes a register for each member.
    fn output(&mut self, rewriter: &mut Rewriter, ty: Type) -> Matched {
        types::members(ty).unwrap_or(&[ty]).iter().try_for_each(|&ty| self.constrain(rewriter, "=", ty))
    }

    fn input(&mut self, rewriter: &mut Rewriter, value: ValueId) -> Matched {
        let parts = match types::members(rewriter.ty(value)) {
            Some(_) => rewriter.llvm_members(value),
            None => vec![value],
        };
        self.operands.extend(&parts);
        parts.into_iter().try_for_each(|part| match rewriter.value(part).defined_by(llvm::MLIR_CONSTANT) {
            Some(_) => {
                self.constraints.push("n".into());
                Some(())
            }
            None => self.constrain(rewriter, "", rewriter.ty(part)),
        })
    }

    /// Puts the first outputs in the same registers as inputs.
    fn tie(&mut self, count: usize) {
        self.constraints.extend((0..count).map(|output| output.to_string()));
    }
}

fn lower(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let predicated = op.def().field(field::predicate).is_some() && op.takes(field::predicate);
    let code = text::instruction(op, predicated)?;
    let updated =
        if op.is(nvvm::INLINE_PTX) { nvvm::InlinePtx(op).read_write_args().id_list() } else { Default::default() };
    let read = if op.is(nvvm::INLINE_PTX) {
        nvvm::InlinePtx(op).read_only_args().ids()
    } else {
        &op.operands().ids()[..op.operands().len() - usize::from(predicated)]
    }
    .to_vec();
    let predicate = predicated.then(|| op.operand_named(field::predicate).id);
    let outputs: Vec<_> = rewriter.ir.values(&updated).types().chain(op.results().types()).collect();
    let mut bindings = Bindings::new(id);
    outputs.iter().try_for_each(|&ty| bindings.output(rewriter, ty))?;
    let counts = [updated.len(), bindings.constraints.len()];
    let code = if rewriter.op(id).is(nvvm::INLINE_PTX) { text::number_placeholders(&code, counts) } else { code };
    read.into_iter().try_for_each(|value| bindings.input(rewriter, value))?;
    let code = text::guarded(&code, predicate.map(|_| bindings.constraints.len()));
    bindings.operands.extend(predicate);
    bindings.constraints.extend(predicate.map(|_| "b".into()));
    bindings.operands.extend(&updated);
    bindings.tie(updated.len());
    let result = if outputs.len() > 1 { Some(types::structure(&outputs)) } else { outputs.first().copied() };
    let assembly = rewriter.create(rewriter.ptx_state(code, &bindings.constraints, &bindings.operands).results(result));

    let mut values = rewriter.op(assembly).results().ids().to_vec();
    if outputs.len() > 1 {
        values = rewriter.llvm_members(values[0]);
    }
    for (&old, &new) in updated.iter().zip(&values) {
        rewriter.replace_uses_where(old, new, |operand| {
            let op = operand.user.ir.op(id);
            let beside = operand.user.self_and_ancestors().find(|user| user.block() == op.block());
            beside.is_none_or(|user| op.is_before(user))
        });
    }
    rewriter.replace(id, &values[updated.len()..])
}

fn lower_wgmma(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (code, ty, operands) = (text::wgmma(op), op.result(0).ty(), op.operands().id_list());
    let mut settings = vec![i64::from(nvvm::WgmmaMmaAsync(op).scale_d() == WGMMAScaleOut::One)];
    if nvvm::WgmmaMmaAsync(op).type_d() != WGMMATypes::S32 {
        settings.extend(
            [field::scaleA, field::scaleB]
                .map(|scale| if op.get::<WGMMAScaleIn>(scale) == WGMMAScaleIn::Neg { -1 } else { 1 }),
        );
    }
    if wgmma::can_transpose(op.case_name(field::typeA)) {
        settings.extend(
            [
                op.get::<MMALayout>(field::layoutA) == MMALayout::Col,
                op.get::<MMALayout>(field::layoutB) == MMALayout::Row,
            ]
            .map(i64::from),
        );
    }
    let settings: Vec<_> = settings.into_iter().map(|setting| rewriter.llvm_int(Type::I32, setting)).collect();
    let mut bindings = Bindings::new(id);
    bindings.output(rewriter, ty)?;
    bindings.operands = rewriter.llvm_members(operands[0]);
    bindings.tie(bindings.operands.len());
    operands[1..].iter().chain(&settings).try_for_each(|&value| bindings.input(rewriter, value))?;
    rewriter.replace_with(id, rewriter.ptx_state(code.as_str(), &bindings.constraints, &bindings.operands).result(ty))
}
