//! Builds the body that a named op leaves unwritten, from the term in its definition.

use std::cmp::Ordering;

use super::element_of;
use crate::dialects::complex::part_type;
use crate::ir::{Attr, BlockId, Ir, Loc, OpKind, OpState, Place, Result, Type, ValueId};
use crate::spec::cases::{BinaryFn, Case, UnaryFn};
use crate::spec::ops::{arith, complex, linalg, math};
use crate::spec::prelude::*;
use crate::spec::{Term, field};

/// How a term names the inputs' elements.
const INPUTS: [&str; 4] = ["a", "b", "c", "d"];

/// How many inputs the op takes, where its definition or its `kind` says so.
pub fn arity(state: &OpState) -> Option<usize> {
    match function_of(state) {
        Some(name) if UnaryFn::from_name(name).is_some() => Some(1),
        Some(name) => Some(if BinaryFn::from_name(name).is_some() { 2 } else { 3 }),
        None => Some(state.def().data("arity")?.first()?.int()? as usize),
    }
}

fn function_of(state: &OpState) -> Option<&'static str> {
    state.get_attr(field::kind).filter(|_| state.kind == linalg::ELEMENTWISE)?.enum_case()
}

/// Gives a named op its region. The state must have its operands and attributes.
pub fn add_to(ir: &mut Ir, state: &mut OpState) -> Result<(), String> {
    let mut body = Body::new(ir, state);
    let value = match (function_of(state), state.def().data("body")) {
        (Some(name), _) => {
            let arguments = body.arguments.clone();
            body.apply(name, arguments.split_last().map_or(&[], |(_, inputs)| inputs))?
        }
        (None, Some([term])) => body.evaluate(term)?,
        _ => return Err("has no implied body".into()),
    };
    body.finish(value);
    Ok(())
}

/// A block that is being filled, with an argument for each operand of its op.
pub struct Body<'a> {
    ir: &'a mut Ir,
    block: BlockId,
    loc: Loc,
    is_unsigned: bool,
    pub arguments: Vec<ValueId>,
}

impl<'a> Body<'a> {
    pub fn new(ir: &'a mut Ir, state: &mut OpState) -> Body<'a> {
        let (region, loc) = (ir.new_region(), state.loc);
        let block = ir.append_block(region);
        state.regions.push(region);
        let arguments = state.operands.iter().map(|&operand| {
            let ty = element_of(ir.type_of(operand));
            ir.add_argument(block, ty, loc)
        });
        let arguments = arguments.collect();
        let cast = state.def().slot(field::cast).and_then(|_| state.get_attr(field::cast)?.enum_case());
        Body { ir, block, loc, is_unsigned: cast == Some("cast_unsigned"), arguments }
    }

    /// Appends an op that has one result.
    pub fn append(&mut self, state: OpState) -> ValueId {
        let op = self.ir.create(state);
        self.ir.insert(op, Place::End(self.block));
        self.ir.op(op).result(0).id
    }

    pub fn finish(self, value: ValueId) {
        let terminator = self.ir.create(OpState::new(linalg::YIELD, self.loc).operand(value));
        self.ir.insert(terminator, Place::End(self.block));
    }

    fn emit(&mut self, kind: OpKind, operands: &[ValueId], ty: Type) -> ValueId {
        self.append(OpState::new(kind, self.loc).operands(operands).result(ty))
    }

    fn constant(&mut self, value: Attr) -> ValueId {
        self.append(OpState::new(arith::CONSTANT, self.loc).attr(field::value, value).results(value.ty()))
    }

    fn evaluate(&mut self, term: &Term) -> Result<ValueId, String> {
        match *term {
            Term::Int(value) => Ok(self.constant(Attr::i64(value))),
            Term::Text(text) if let Ok(value) = text.parse() => Ok(self.constant(Attr::float(Type::F64, value))),
            Term::Call("index", dim) => {
                let dim = dim.first().and_then(Term::int).map(Attr::i64);
                Ok(self.append(OpState::new(linalg::INDEX, self.loc).attr(field::dim, dim).result(Type::INDEX)))
            }
            Term::Call(name, terms) => {
                let operands = terms.iter().map(|term| self.evaluate(term)).collect::<Result<Vec<_>, _>>()?;
                self.apply(name, &operands)
            }
            _ => {
                let input = INPUTS.iter().position(|&name| term.name() == Some(name));
                let argument = input.map_or(self.arguments.last(), |input| self.arguments.get(input));
                argument.copied().ok_or_else(|| "expected an input and an init".into())
            }
        }
    }

    fn apply(&mut self, name: &str, operands: &[ValueId]) -> Result<ValueId, String> {
        let out = self.arguments.last().map_or(Type::NONE, |&out| self.ir.type_of(out));
        match (name, operands) {
            ("cast", &[value]) => Ok(self.cast(value, out, self.is_unsigned)),
            ("cast_unsigned", &[value]) => Ok(self.cast(value, out, true)),
            ("select", &[_, chosen, _]) => Ok(self.emit(arith::SELECT, operands, self.ir.type_of(chosen))),
            (_, &[value]) if let Some(ty) = Type::from_keyword(name.as_bytes()) => Ok(self.cast(value, ty, false)),
            (_, &[value]) if let Some(function) = UnaryFn::from_name(name) => self.unary(function, value),
            (_, &[lhs, rhs]) if let Some(function) = BinaryFn::from_name(name) => self.binary(function, lhs, rhs),
            _ => Err(format!("unsupported function '{name}'")),
        }
    }

    fn unary(&mut self, function: UnaryFn, value: ValueId) -> Result<ValueId, String> {
        let ty = self.ir.type_of(value);
        if !ty.is_float() {
            return Err("unsupported non numeric type".into());
        }
        let kind = match function {
            UnaryFn::Exp => math::EXP,
            UnaryFn::Log => math::LOG,
            UnaryFn::Abs => math::ABSF,
            UnaryFn::Ceil => math::CEIL,
            UnaryFn::Floor => math::FLOOR,
            UnaryFn::Negf => arith::NEGF,
            UnaryFn::Round => math::ROUND,
            UnaryFn::Sqrt => math::SQRT,
            UnaryFn::Rsqrt => math::RSQRT,
            UnaryFn::Tanh => math::TANH,
            UnaryFn::Erf => math::ERF,
            UnaryFn::Square => return Ok(self.emit(arith::MULF, &[value, value], ty)),
            UnaryFn::Reciprocal => {
                let one = self.constant(Attr::float(ty, 1.0));
                return Ok(self.emit(arith::DIVF, &[one, value], ty));
            }
        };
        Ok(self.emit(kind, &[value], ty))
    }

    fn binary(&mut self, function: BinaryFn, lhs: ValueId, rhs: ValueId) -> Result<ValueId, String> {
        let (left, right) = (self.ir.type_of(lhs), self.ir.type_of(rhs));
        let class = |ty: Type| [part_type(ty).is_some(), ty.is_float(), ty.is_integer()].iter().position(|&is| is);
        let Some(column) = class(left).filter(|_| class(left) == class(right)) else {
            return Err(format!(
                "Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, or allInteger, got \
                 '{left}' and '{right}'"
            ));
        };
        let are_bools = left.is_integer() && left.width() == Some(1) && right.width() == Some(1);
        let unsupported = |what: &str| Err(format!("unsupported operation: {what}"));
        // For complex numbers, floats and integers. Where none fits, the verifier of the op that is made says so.
        let kinds = match function {
            BinaryFn::Add if are_bools => [arith::ORI; 3],
            BinaryFn::Mul if are_bools => [arith::ANDI; 3],
            BinaryFn::Sub | BinaryFn::Div if are_bools => return unsupported(&format!("{function} with bools")),
            BinaryFn::DivUnsigned | BinaryFn::MaxUnsigned | BinaryFn::MinUnsigned
                if are_bools || !left.is_integer() =>
            {
                return unsupported(&format!("unsigned {} not on uint", function.name().trim_end_matches("_unsigned")));
            }
            BinaryFn::Add => [complex::ADD, arith::ADDF, arith::ADDI],
            BinaryFn::Sub => [complex::SUB, arith::SUBF, arith::SUBI],
            BinaryFn::Mul => [complex::MUL, arith::MULF, arith::MULI],
            BinaryFn::Div => [complex::DIV, arith::DIVF, arith::DIVSI],
            BinaryFn::DivUnsigned => [arith::DIVUI; 3],
            BinaryFn::MaxSigned => [arith::MAXSI, arith::MAXIMUMF, arith::MAXSI],
            BinaryFn::MinSigned => [arith::MINSI, arith::MINIMUMF, arith::MINSI],
            BinaryFn::MaxUnsigned => [arith::MAXUI; 3],
            BinaryFn::MinUnsigned => [arith::MINUI; 3],
            BinaryFn::Powf => [math::POWF; 3],
        };
        Ok(self.emit(kinds[column], &[lhs, rhs], left))
    }

    /// A value that no op converts is left as it is, for a verifier to refuse.
    fn cast(&mut self, value: ValueId, to: Type, is_unsigned: bool) -> ValueId {
        let from = self.ir.type_of(value);
        if let Some(part) = part_type(to).filter(|part| from != to && part.is_float()) {
            return self.cast_to_complex(value, to, part, is_unsigned);
        }
        let by_sign = |signed, unsigned| if is_unsigned { unsigned } else { signed };
        let (are_integers, are_floats) = (from.is_integer() && to.is_integer(), from.is_float() && to.is_float());
        let kind = match to.width().cmp(&from.width()) {
            _ if from.is_index() && to.is_integer() => arith::INDEX_CAST,
            _ if from.is_float() && to.is_integer() => by_sign(arith::FPTOSI, arith::FPTOUI),
            _ if from.is_integer() && to.is_float() => by_sign(arith::SITOFP, arith::UITOFP),
            Ordering::Greater if are_integers => by_sign(arith::EXTSI, arith::EXTUI),
            Ordering::Less if are_integers => arith::TRUNCI,
            Ordering::Greater if are_floats => arith::EXTF,
            Ordering::Less if are_floats => arith::TRUNCF,
            _ => return value,
        };
        self.emit(kind, &[value], to)
    }

    fn cast_to_complex(&mut self, value: ValueId, to: Type, part: Type, is_unsigned: bool) -> ValueId {
        let from = self.ir.type_of(value);
        let parts = match part_type(from) {
            Some(old) if old.is_float() => {
                let parts = [complex::RE, complex::IM].map(|kind| self.emit(kind, &[value], old));
                parts.map(|value| self.cast(value, part, is_unsigned))
            }
            None if from.is_float() || from.is_integer() => {
                [self.cast(value, part, is_unsigned), self.constant(Attr::float(part, 0.0))]
            }
            _ => return value,
        };
        self.emit(complex::CREATE, &parts, to)
    }
}
