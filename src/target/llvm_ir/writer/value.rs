//! Values: the results of instructions, and constants in LLVM's canonical forms.

use std::fmt::Write;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::Zero;
use rustc_apfloat::ieee::{Double, Single};
use rustc_apfloat::{Float, FloatConvert};

use super::text::{Marker, Piece};
use super::{Bare, BinaryOp, CastOp, GepFlags, GlobalId, Joined, Metadata, Module, Quoted, Shape};
use crate::ir::{Attr, AttrKind, DenseElements, FloatKind, Type};

/// Equal constants are equal values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value {
    pub ty: Type,
    pub kind: ValueKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ValueKind {
    Local(u32),
    /// An integer or float attribute of the value's type.
    Scalar(Attr),
    /// The null value of any type but an integer or float.
    Null,
    Undef,
    Poison,
    Global(GlobalId),
    Compound(u32),
    Metadata(Metadata),
}

#[derive(PartialEq, Eq, Hash)]
pub enum Compound {
    Elements(Vec<Value>),
    /// An array or vector of one value, however long.
    Splat(Value),
    /// An array of integers or floats, as little-endian bytes.
    Data(Box<[u8]>),
    Cast(CastOp, Value),
    Binary(BinaryOp, &'static str, Value, Value),
    Gep {
        flags: GepFlags,
        element: Type,
        base: Value,
        indices: Vec<Value>,
    },
    /// Into a scalable vector, whose elements cannot be listed.
    InsertElement {
        vector: Value,
        element: Value,
        index: Value,
    },
    DsoLocalEquivalent(GlobalId),
    BlockAddress {
        function: GlobalId,
        tag: u32,
    },
}

impl Value {
    pub fn scalar(ty: Type, attr: Attr) -> Value {
        Value { ty, kind: ValueKind::Scalar(attr) }
    }

    /// Wrapped into the type's range.
    pub fn int(ty: Type, value: impl Into<BigInt>) -> Value {
        Value::scalar(ty, Attr::int(ty, value))
    }

    pub fn bool(value: bool) -> Value {
        Value::int(Type::I1, u8::from(value))
    }

    pub fn i32(value: i64) -> Value {
        Value::int(Type::I32, value)
    }

    pub fn i64(value: i64) -> Value {
        Value::int(Type::I64, value)
    }

    pub fn float_bits(ty: Type, bits: u128) -> Value {
        Value::scalar(ty, Attr::float_bits(ty, bits))
    }

    pub fn null(ty: Type) -> Value {
        match Shape::of(ty) {
            Shape::Integer(_) => Value::int(ty, 0),
            Shape::Float(_) => Value::float_bits(ty, 0),
            _ => Value { ty, kind: ValueKind::Null },
        }
    }

    pub fn undef(ty: Type) -> Value {
        Value { ty, kind: ValueKind::Undef }
    }

    pub fn poison(ty: Type) -> Value {
        Value { ty, kind: ValueKind::Poison }
    }

    pub fn is_constant(self) -> bool {
        !matches!(self.kind, ValueKind::Local(_))
    }

    pub fn is_poison(self) -> bool {
        self.kind == ValueKind::Poison
    }

    /// Undef or poison.
    pub fn is_undefined(self) -> bool {
        matches!(self.kind, ValueKind::Undef | ValueKind::Poison)
    }

    pub fn is_null(self) -> bool {
        self.kind == ValueKind::Null || self.as_int().is_some_and(Zero::is_zero) || self.as_float_bits() == Some(0)
    }

    pub fn as_scalar(self) -> Option<Attr> {
        if let ValueKind::Scalar(attr) = self.kind { Some(attr) } else { None }
    }

    /// Sign-extended.
    pub fn as_int(self) -> Option<&'static BigInt> {
        self.as_scalar()?.as_big_int()
    }

    pub(super) fn as_unsigned(self) -> Option<BigInt> {
        self.as_scalar()?.as_unsigned().map(BigInt::from)
    }

    pub(super) fn as_float_bits(self) -> Option<u128> {
        if let AttrKind::Float(_, bits) = self.as_scalar()?.kind() { Some(bits) } else { None }
    }
}

impl Module {
    pub fn compound(&mut self, ty: Type, compound: Compound) -> Value {
        Value { ty, kind: ValueKind::Compound(self.compounds.number(compound)) }
    }

    pub(super) fn compound_of(&self, value: Value) -> Option<Rc<Compound>> {
        if let ValueKind::Compound(number) = value.kind { Some(self.compounds.get(number).clone()) } else { None }
    }

    /// A constant struct, array or vector.
    pub fn aggregate(&mut self, ty: Type, elements: Vec<Value>) -> Value {
        let is_struct = matches!(Shape::of(ty), Shape::Struct { .. });
        let is_uniform = |kind| elements.iter().all(|element| element.kind == kind);
        if elements.iter().all(|element| element.is_null()) {
            Value::null(ty)
        } else if is_uniform(ValueKind::Undef) || is_uniform(ValueKind::Poison) {
            Value { ty, ..elements[0] }
        } else if !is_struct && is_uniform(elements[0].kind) {
            self.compound(ty, Compound::Splat(elements[0]))
        } else {
            self.compound(ty, Compound::Elements(elements))
        }
    }

    /// An array or vector of one constant; for any other type, that constant.
    pub fn splat(&mut self, ty: Type, element: Value) -> Value {
        match Shape::of(ty).sequence() {
            None => element,
            Some((length, _)) if length == 0 || element.is_null() => Value::null(ty),
            Some(_) if element.is_undefined() => Value { ty, ..element },
            Some(_) => self.compound(ty, Compound::Splat(element)),
        }
    }

    /// A constant array of integers or floats from their little-endian bytes.
    pub fn data(&mut self, ty: Type, bytes: &[u8]) -> Value {
        if bytes.iter().all(|&byte| byte == 0) {
            Value::null(ty)
        } else {
            self.compound(ty, Compound::Data(bytes.into()))
        }
    }

    pub fn byte_string(&mut self, bytes: &[u8]) -> Value {
        self.data(super::types::array(Type::I8, bytes.len() as u64), bytes)
    }

    /// One element of a constant, unless that is an expression.
    pub(super) fn element(&self, aggregate: Value, index: u64) -> Option<Value> {
        let ty = self.member_type(aggregate.ty, index)?;
        match aggregate.kind {
            ValueKind::Null => Some(Value::null(ty)),
            ValueKind::Undef | ValueKind::Poison => Some(Value { ty, ..aggregate }),
            _ => match &*self.compound_of(aggregate)? {
                Compound::Elements(elements) => elements.get(index as usize).copied(),
                Compound::Splat(element) => Some(*element),
                Compound::Data(bytes) => {
                    bytes.chunks(DenseElements::element_size(ty)).nth(index as usize).map(|it| decode(ty, it))
                }
                _ => None,
            },
        }
    }

    /// All elements of a constant of fixed length.
    pub(super) fn elements(&self, aggregate: Value) -> Option<Vec<Value>> {
        let length = match Shape::of(aggregate.ty) {
            Shape::Array(length, _) | Shape::Vector { length, scalable: false, .. } => length,
            Shape::Struct { .. } => self.fields(aggregate.ty)?.0.len() as u64,
            _ => return None,
        };
        // An instruction is as right as a folded constant, and needs no memory for each element.
        const MOST_LISTED: u64 = 1 << 22;
        (0..Some(length).filter(|&length| length <= MOST_LISTED)?).map(|index| self.element(aggregate, index)).collect()
    }

    /// The one element of a constant vector.
    pub(super) fn splat_element(&self, vector: Value) -> Option<Value> {
        let is_splat = self.compound_of(vector).is_some_and(|compound| matches!(*compound, Compound::Splat(_)));
        (is_splat || vector.kind == ValueKind::Null).then(|| self.element(vector, 0))?
    }
}

pub(super) fn decode(ty: Type, bytes: &[u8]) -> Value {
    let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
    if ty.is_float() { Value::float_bits(ty, bits) } else { Value::int(ty, bits) }
}

impl Piece for Value {
    fn write(&self, module: &Module, out: &mut String) {
        (self.ty, " ", Bare(*self)).write(module, out);
    }
}

impl Piece for Bare {
    fn write(&self, module: &Module, out: &mut String) {
        let Bare(value) = *self;
        match value.kind {
            ValueKind::Local(id) => Marker::Local.write(id, out),
            ValueKind::Scalar(attr) => write_scalar(attr, module, out),
            ValueKind::Null => out.push_str(match Shape::of(value.ty) {
                Shape::Pointer(_) => "null",
                Shape::Simple("token") => "none",
                Shape::Simple("ppc_fp128") => "0xM00000000000000000000000000000000",
                _ => "zeroinitializer",
            }),
            ValueKind::Undef => out.push_str("undef"),
            ValueKind::Poison => out.push_str("poison"),
            ValueKind::Global(global) => global.write(module, out),
            ValueKind::Metadata(metadata) => metadata.write(module, out),
            ValueKind::Compound(number) => write_compound(value, number, module, out),
        }
    }
}

fn write_compound(value: Value, number: u32, module: &Module, out: &mut String) {
    let shape = Shape::of(value.ty);
    match &**module.compounds.get(number) {
        Compound::Splat(element) if value.ty.is_vector() && element.as_scalar().is_some() => {
            ("splat (", element, ")").write(module, out);
        }
        Compound::Splat(element) if value.ty.is_scalable() => {
            let (poison, mask) = (Value::poison(value.ty), Value::null(value.ty.with_element(Type::I32)));
            let first = (value.ty, " insertelement (", poison, ", ", element, ", i64 0)");
            ("shufflevector (", first, ", ", poison, ", ", mask, ")").write(module, out);
        }
        Compound::Splat(element) => {
            let length = shape.sequence().map_or(0, |(length, _)| length);
            write_elements(value.ty, std::iter::repeat_n(*element, length as usize), module, out);
        }
        Compound::Elements(elements) => write_elements(value.ty, elements.iter().copied(), module, out),
        Compound::Data(bytes) => match shape.sequence().map_or(Type::I8, |(_, element)| element) {
            element if element == Type::I8 => ("c", Quoted(bytes)).write(module, out),
            element => {
                let elements = bytes.chunks(DenseElements::element_size(element)).map(|bytes| decode(element, bytes));
                write_elements(value.ty, elements, module, out);
            }
        },
        Compound::Cast(op, operand) => (op.keyword(), " (", operand, " to ", value.ty, ")").write(module, out),
        Compound::Binary(op, flags, left, right) => {
            (op.keyword(), flags, " (", left, ", ", right, ")").write(module, out)
        }
        Compound::Gep { flags, element, base, indices } => {
            ("getelementptr", flags, " (", element, ", ", base, ", ", Joined(indices), ")").write(module, out);
        }
        Compound::InsertElement { vector, element, index } => {
            ("insertelement (", Joined([vector, element, index]), ")").write(module, out);
        }
        Compound::DsoLocalEquivalent(global) => ("dso_local_equivalent ", global).write(module, out),
        Compound::BlockAddress { .. } => Marker::BlockAddress.write(number, out),
    }
}

fn write_elements(ty: Type, elements: impl Iterator<Item = Value> + Clone, module: &Module, out: &mut String) {
    let (open, close) = match Shape::of(ty) {
        Shape::Array(_, element) if element == Type::I8 => {
            let bytes = elements.clone().map(|element| Some(element.as_scalar()?.as_u64()? as u8));
            match bytes.collect::<Option<Vec<u8>>>() {
                Some(bytes) => return ("c", Quoted(&bytes)).write(module, out),
                None => ("[", "]"),
            }
        }
        Shape::Array(..) => ("[", "]"),
        Shape::Vector { .. } => ("<", ">"),
        _ if module.fields(ty).is_some_and(|(_, is_packed)| is_packed) => ("<{ ", " }>"),
        _ => ("{ ", " }"),
    };
    (open, Joined(elements), close).write(module, out);
}

fn write_scalar(attr: Attr, module: &Module, out: &mut String) {
    let written = match (attr.kind(), attr.as_bool(), attr.as_i64()) {
        (_, Some(value), _) => write!(out, "{value}"),
        (_, _, Some(value)) => return value.write(module, out),
        (AttrKind::Integer(_, value), ..) => write!(out, "{value}"),
        (AttrKind::Float(ty, bits), ..) => match ty.as_float() {
            Some(FloatKind::F16) => write!(out, "0xH{bits:04X}"),
            Some(FloatKind::BF16) => write!(out, "0xR{bits:04X}"),
            Some(FloatKind::F80) => write!(out, "0xK{bits:020X}"),
            Some(FloatKind::F128) => write!(out, "0xL{:032X}", bits.rotate_left(64)),
            Some(FloatKind::F32) => write_decimal_or_hex(Single::from_bits(bits), widen(bits), out),
            _ => write_decimal_or_hex(Double::from_bits(bits), bits, out),
        },
        _ => Ok(()),
    };
    written.expect("a string takes any text");
}

/// The bits of the double that equals a float. Converting would quiet a signalling NaN.
fn widen(bits: u128) -> u128 {
    let single = Single::from_bits(bits);
    if single.is_nan() {
        return bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29;
    }
    FloatConvert::<Double>::convert(single, &mut false).value.to_bits()
}

fn write_decimal_or_hex(value: impl Float, double_bits: u128, out: &mut String) -> std::fmt::Result {
    let decimal = format!("{value:#no_padding$.6}", no_padding = 0);
    if value.is_finite() && decimal.parse::<f64>().is_ok_and(|read| u128::from(read.to_bits()) == double_bits) {
        out.write_str(&decimal)
    } else {
        write!(out, "0x{double_bits:X}")
    }
}
