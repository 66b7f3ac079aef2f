//! The llvm dialect's ops that are plain instructions or constants.

use super::writer::{Bare, BinaryOp, CastOp, Compound, FastMath, GepFlags, Joined, Metadata, Piece, Shape, Value};
use super::{Dialect, Translator, access, alignment, attribute, flag, ints, result_type, type_attr, unsigned};
use crate::ir::{Attr, Op, Result};
use crate::spec::field;
use crate::spec::ops::llvm::*;
use crate::spec::prelude::*;

pub const TRANSLATION: Dialect = Dialect { convert, amend: access::amend, ..Dialect::PLAIN };

/// Stands for an operand in the indices of `llvm.getelementptr`.
const DYNAMIC_INDEX: i64 = i32::MIN as i64;

fn convert(t: &mut Translator, op: Op) -> Result {
    let ty = result_type(op);
    let operand = |index| t.value(op.operand(index));
    let value = match op.kind() {
        MLIR_CONSTANT => t.constant(op, ty, attribute(op, field::value).unwrap_or(Attr::UNIT))?,
        MLIR_UNDEF => Value::undef(ty),
        MLIR_POISON => Value::poison(ty),
        MLIR_ZERO | MLIR_NONE => Value::null(ty),
        MLIR_ADDRESSOF => t.out.address(t.referenced(op, attribute(op, field::global_name))?),
        DSO_LOCAL_EQUIVALENT => {
            t.out.compound(ty, Compound::DsoLocalEquivalent(t.referenced(op, attribute(op, field::function_name))?))
        }
        BLOCKADDRESS => {
            let address = attribute(op, field::block_addr).ok_or_else(|| super::failed(op))?;
            let function = t.referenced(op, address.param(field::function).attr())?;
            t.out.compound(ty, Compound::BlockAddress { function, tag: tag_number(address.param(field::tag).attr()) })
        }
        ICMP | FCMP => {
            let (predicate, left, right) = (op.enum_case(field::predicate).unwrap_or("eq"), operand(0), operand(1));
            t.out.compare(predicate.trim_start_matches('_'), fast_math(op), left, right)
        }
        FNEG => t.out.negate(fast_math(op), t.value(op.operand(0))),
        SELECT => {
            let [condition, if_true, if_false] = [0, 1, 2].map(operand);
            t.out.select(fast_math(op), condition, if_true, if_false)
        }
        FREEZE => t.out.emit(ty, ("freeze ", t.value(op.operand(0)))),
        VA_ARG => t.out.emit(ty, ("va_arg ", t.value(op.operand(0)), ", ", ty)),
        EXTRACTVALUE => t.out.extract_value(ty, t.value(op.operand(0)), ints(op, field::position)),
        INSERTVALUE => {
            t.out.insert_value(t.operand(op, field::container), t.operand(op, field::value), ints(op, field::position))
        }
        EXTRACTELEMENT => t.out.extract_element(t.operand(op, field::vector), t.operand(op, field::position)),
        INSERTELEMENT => t.out.insert_element(
            t.operand(op, field::vector),
            t.operand(op, field::value),
            t.operand(op, field::position),
        ),
        SHUFFLEVECTOR => t.out.shuffle(t.operand(op, field::v1), t.operand(op, field::v2), ints(op, field::mask)),
        GETELEMENTPTR => t.element_address(op),
        ALLOCA => {
            let (count, space) = (operand(0), if let Shape::Pointer(space) = Shape::of(ty) { space } else { 0 });
            t.out.alloca(
                flag(op, field::inalloca, "inalloca "),
                type_attr(op, field::elem_type),
                count,
                alignment(op)?,
                space,
            )
        }
        LANDINGPAD => {
            let clauses =
                op.operands().map(|clause| t.value(clause)).filter(|clause| clause.is_constant()).map(|clause| {
                    let keyword = if matches!(Shape::of(clause.ty), Shape::Array(..)) { "filter " } else { "catch " };
                    t.out.text(("\n          ", keyword, clause))
                });
            let clauses: String = clauses.collect();
            t.out.emit(ty, ("landingpad ", ty, flag(op, field::cleanup, "\n          cleanup"), clauses))
        }
        _ => return convert_other(t, op),
    };
    t.define(op, value);
    Ok(())
}

fn convert_other(t: &mut Translator, op: Op) -> Result {
    match op.kind() {
        LOAD | STORE | ATOMICRMW | CMPXCHG | FENCE => t.convert_access(op)?,
        CALL | INVOKE => t.convert_call(op)?,
        CALL_INTRINSIC => t.convert_named_intrinsic(op)?,
        INLINE_ASM => t.convert_inline_asm(op),
        RETURN | RESUME | UNREACHABLE | BR | COND_BR | SWITCH | INDIRECTBR => t.convert_terminator(op),
        BLOCKTAG => t.out.tag_block(tag_number(attribute(op, field::tag))),
        LINKER_OPTIONS => t.convert_linker_options(op),
        MODULE_FLAGS => t.convert_module_flags(op)?,
        _ => {
            let keyword = op.name().trim_start_matches("llvm.");
            if let Some(binary) = BinaryOp::from_keyword(keyword) {
                let value =
                    t.out.binary(binary, promises(op), fast_math(op), t.value(op.operand(0)), t.value(op.operand(1)));
                t.define(op, value);
            } else if let Some(cast) = CastOp::from_keyword(keyword) {
                let value = t.out.cast(cast, promises(op), t.value(op.operand(0)), result_type(op));
                t.attach_dereferenceable(op);
                t.define(op, value);
            } else {
                t.convert_intrinsic(op)?;
            }
        }
    }
    Ok(())
}

pub fn fast_math(op: Op) -> FastMath {
    FastMath(attribute(op, field::fastmathFlags).and_then(Attr::enum_value).unwrap_or(0) as u8)
}

/// The flags of an integer instruction.
fn promises(op: Op) -> &'static str {
    let units = [(field::isExact, " exact"), (field::isDisjoint, " disjoint"), (field::nonNeg, " nneg")];
    match attribute(op, field::overflowFlags).and_then(Attr::enum_value) {
        Some(bits) => ["", " nsw", " nuw", " nuw nsw"][bits as usize & 3],
        None => units.iter().find(|&&(name, _)| attribute(op, name).is_some()).map_or("", |(_, word)| word),
    }
}

fn tag_number(tag: Option<Attr>) -> u32 {
    tag.and_then(|tag| tag.param(field::id).int()).unwrap_or(0) as u32
}

impl Translator<'_> {
    fn element_address(&mut self, op: Op) -> Value {
        let mut operands = op.operands().skip(1);
        let index = |&index: &i64| match index {
            DYNAMIC_INDEX => operands.next().map(|operand| self.value(operand)),
            _ => Some(Value::i32(index)),
        };
        let indices: Vec<Value> = ints(op, field::rawConstantIndices).iter().filter_map(index).collect();
        let flags = GepFlags(unsigned(op, field::noWrapFlags) as u8);
        self.out.gep(flags, type_attr(op, field::elem_type), self.value(op.operand(0)), &indices)
    }

    fn target(&self, op: Op, successor: usize) -> impl Piece + use<> {
        ("label ", self.label(op.successor(successor)))
    }

    fn convert_terminator(&mut self, op: Op) {
        let first = op.operands().first().map(|operand| self.value(operand));
        match op.kind() {
            RETURN => self.out.emit_void(("ret ", first, first.is_none().then_some("void"))),
            RESUME => self.out.emit_void(("resume ", first)),
            BR => self.out.emit_void(("br ", self.target(op, 0))),
            COND_BR => self.out.emit_void(("br ", first, ", ", self.target(op, 0), ", ", self.target(op, 1))),
            INDIRECTBR => {
                let targets: Vec<_> =
                    (0..op.successor_ids().len()).map(|successor| self.target(op, successor)).collect();
                self.out.emit_void(("indirectbr ", first, ", [", Joined(&targets), "]"));
            }
            SWITCH => {
                let ty = op.operand(0).ty();
                let values = attribute(op, field::case_values)
                    .and_then(Attr::as_dense)
                    .into_iter()
                    .flat_map(|dense| dense.values());
                let cases = values.zip(1..op.successor_ids().len()).filter_map(|(value, successor)| {
                    let value = Value::int(ty, value.as_big_int()?.clone());
                    Some(self.out.text(("\n    ", ty, " ", Bare(value), ", ", self.target(op, successor))))
                });
                let cases: String = cases.collect();
                self.out.emit_void(("switch ", first, ", ", self.target(op, 0), " [", cases, "\n  ]"));
            }
            _ => self.out.emit_void("unreachable"),
        }
        self.attach_branch_weights(op);
        if let Some(annotation) = attribute(op, field::loop_annotation) {
            let node = self.loop_node(annotation);
            self.out.attach("llvm.loop", node);
        }
    }

    pub(super) fn attach_branch_weights(&mut self, op: Op) {
        let weights = ints(op, field::branch_weights);
        if !weights.is_empty() {
            let weights = weights.iter().map(|&weight| self.out.i32_metadata(weight));
            let items: Vec<Metadata> = ["branch_weights".into()].into_iter().chain(weights).collect();
            let node = self.out.tuple(&items);
            self.out.attach("prof", node);
        }
    }
}
