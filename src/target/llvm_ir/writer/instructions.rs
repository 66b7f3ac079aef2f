//! The instructions that fold when their operands are constants, and plain memory accesses.

use super::text::Piece;
use super::{Bare, BinaryOp, CastOp, Compound, GepFlags, Joined, Module, Shape, Value, pointer};
use crate::ir::Type;

/// Fast-math flags, with the bits of `#llvm.fastmath`.
#[derive(Clone, Copy, Default)]
pub struct FastMath(pub u8);

impl FastMath {
    /// Only an instruction that gives floats takes flags.
    pub(super) fn for_result(self, ty: Type, module: &Module) -> FastMath {
        let mut part = ty;
        if let Shape::Struct { identity: None } = Shape::of(ty)
            && let Some(([first, rest @ ..], _)) = module.fields(ty)
            && rest.iter().all(|field| field == first)
        {
            part = *first;
        }
        while let Some((_, element)) = Shape::of(part).sequence() {
            part = element;
        }
        if matches!(Shape::of(part), Shape::Float(_) | Shape::Simple("ppc_fp128")) { self } else { FastMath(0) }
    }
}

impl Piece for FastMath {
    fn write(&self, _: &Module, out: &mut String) {
        const FLAGS: [(u8, &str); 7] =
            [(64, " reassoc"), (1, " nnan"), (2, " ninf"), (4, " nsz"), (8, " arcp"), (16, " contract"), (32, " afn")];
        match self.0 {
            0x7F => out.push_str(" fast"),
            bits => out.extend(FLAGS.iter().filter(|(bit, _)| bits & bit != 0).map(|&(_, flag)| flag)),
        }
    }
}

impl Module {
    /// `flags` is empty or as printed, such as `" nuw nsw"`.
    pub fn binary(&mut self, op: BinaryOp, flags: &'static str, math: FastMath, left: Value, right: Value) -> Value {
        let folded = self.fold_binary(op, flags, left, right);
        folded.unwrap_or_else(|| self.emit(left.ty, (op.keyword(), flags, math, " ", left, ", ", Bare(right))))
    }

    pub fn negate(&mut self, math: FastMath, operand: Value) -> Value {
        self.fold_negation(operand).unwrap_or_else(|| self.emit(operand.ty, ("fneg", math, " ", operand)))
    }

    /// `icmp` or `fcmp`, as the operands' type has it.
    pub fn compare(&mut self, predicate: &str, math: FastMath, left: Value, right: Value) -> Value {
        let is_integral = matches!(Shape::of(left.ty.element_or_self()), Shape::Integer(_) | Shape::Pointer(_));
        let instruction =
            (if is_integral { "icmp" } else { "fcmp" }, math, " ", predicate, " ", left, ", ", Bare(right));
        self.fold_comparison(predicate, left, right)
            .unwrap_or_else(|| self.emit(left.ty.with_element(Type::I1), instruction))
    }

    /// A cast to the operand's own type is the operand.
    pub fn cast(&mut self, op: CastOp, flags: &str, operand: Value, to: Type) -> Value {
        self.fold_cast(op, operand, to)
            .unwrap_or_else(|| self.emit(to, (op.keyword(), flags, " ", operand, " to ", to)))
    }

    pub fn bitcast(&mut self, operand: Value, to: Type) -> Value {
        self.cast(CastOp::Bitcast, "", operand, to)
    }

    pub fn select(&mut self, math: FastMath, condition: Value, if_true: Value, if_false: Value) -> Value {
        let instruction = ("select", math.for_result(if_true.ty, self), " ", Joined([condition, if_true, if_false]));
        self.fold_select(condition, if_true, if_false).unwrap_or_else(|| self.emit(if_true.ty, instruction))
    }

    /// `ty` is the type of the member.
    pub fn extract_value(&mut self, ty: Type, aggregate: Value, path: &[i64]) -> Value {
        let folded = path.iter().try_fold(aggregate, |part, &index| self.element(part, index as u64));
        folded.unwrap_or_else(|| self.emit(ty, ("extractvalue ", aggregate, ", ", Joined(path))))
    }

    pub fn insert_value(&mut self, aggregate: Value, member: Value, path: &[i64]) -> Value {
        let folded = self.fold_insert_value(aggregate, member, path);
        folded.unwrap_or_else(|| self.emit(aggregate.ty, ("insertvalue ", aggregate, ", ", member, ", ", Joined(path))))
    }

    pub fn extract_element(&mut self, vector: Value, index: Value) -> Value {
        let folded = self.fold_extract_element(vector, index);
        folded.unwrap_or_else(|| self.emit(vector.ty.element_or_self(), ("extractelement ", vector, ", ", index)))
    }

    pub fn insert_element(&mut self, vector: Value, element: Value, index: Value) -> Value {
        let folded = self.fold_insert_element(vector, element, index);
        folded.unwrap_or_else(|| self.emit(vector.ty, ("insertelement ", Joined([vector, element, index]))))
    }

    /// A negative index stands for poison.
    pub fn shuffle(&mut self, first: Value, second: Value, mask: &[i64]) -> Value {
        let ty = Type::scalable_vector(&[mask.len() as i64], &[first.ty.is_scalable()], first.ty.element_or_self());
        self.fold_shuffle(ty, first, second, mask).unwrap_or_else(|| {
            let indices =
                mask.iter().map(|&index| if index < 0 { Value::poison(Type::I32) } else { Value::i32(index) });
            // A mask is listed even where it is a splat.
            let mask = match self.aggregate(ty.with_element(Type::I32), indices.clone().collect()) {
                mask if self.compound_of(mask).is_some() => {
                    self.compound(mask.ty, Compound::Elements(indices.collect()))
                }
                mask => mask,
            };
            self.emit(ty, ("shufflevector ", Joined([first, second, mask])))
        })
    }

    pub fn gep(&mut self, flags: GepFlags, element: Type, base: Value, indices: &[Value]) -> Value {
        let vector = [base].iter().chain(indices).map(|operand| operand.ty).find(|ty| ty.is_vector());
        let ty = vector.map_or(base.ty, |vector| vector.with_element(base.ty.element_or_self()));
        self.fold_gep(ty, flags, element, base, indices).unwrap_or_else(|| {
            let indices = (!indices.is_empty()).then_some((", ", Joined(indices)));
            self.emit(ty, ("getelementptr", flags, " ", element, ", ", base, indices))
        })
    }

    /// `keywords` is empty or `"inalloca "`.
    pub fn alloca(&mut self, keywords: &str, element: Type, count: Value, alignment: Option<u64>, space: u32) -> Value {
        let count = (count != Value::i32(1)).then_some((", ", count));
        let alignment = alignment.unwrap_or_else(|| self.preferred_alignment(element));
        let in_space = (space != 0).then_some((", addrspace(", space, ")"));
        self.emit(pointer(space), ("alloca ", keywords, element, count, ", align ", alignment, in_space))
    }

    pub fn load(&mut self, ty: Type, address: Value) -> Value {
        self.emit(ty, ("load ", ty, ", ", address, ", align ", self.abi_alignment(ty)))
    }

    pub fn store(&mut self, value: Value, address: Value) {
        self.emit_void(("store ", value, ", ", address, ", align ", self.abi_alignment(value.ty)));
    }
}
