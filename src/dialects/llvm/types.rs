//! The llvm dialect's types: how to build them, how to take them apart, and which builtin types LLVM has too.

use crate::ir::{FloatKind, Name, Param, Type, TypeKind};
use crate::spec::types::llvm as kinds;

pub fn ptr(address_space: u32) -> Type {
    Type::dialect(kinds::PTR, &[Param::Int(address_space.into())])
}

pub fn void() -> Type {
    Type::dialect(kinds::VOID, &[])
}

pub fn array(element: Type, length: u64) -> Type {
    Type::dialect(kinds::ARRAY, &[Param::Type(element), Param::Int(length as i64)])
}

/// A struct with no name and the usual padding.
pub fn structure(members: &[Type]) -> Type {
    let form = Struct { name: None, body: Some(members), packed: false, opaque: false };
    Type::dialect(kinds::STRUCT, &form.params())
}

/// `result` is [`void`] for a function that returns nothing.
pub fn function(result: Type, params: &[Type], variadic: bool) -> Type {
    Type::dialect(kinds::FUNC, &[Param::Type(result), Param::from_types(params), Param::Int(variadic.into())])
}

/// `struct<(ty, i1)>`.
pub fn with_flag(ty: Type) -> Option<Type> {
    Some(structure(&[ty, Type::I1]))
}

#[derive(Clone, Copy)]
pub struct Struct<'a> {
    pub name: Option<Name>,
    /// `None` for an opaque struct, and for a named one inside its own body.
    pub body: Option<&'a [Type]>,
    pub packed: bool,
    pub opaque: bool,
}

impl Struct<'_> {
    pub fn from_params(params: &[Param]) -> Option<Struct<'static>> {
        let &[name, body, packed, opaque] = params else { return None };
        let body = body.is_present().then(|| body.types());
        Some(Struct { name: name.text(), body, packed: packed == Param::Int(1), opaque: opaque == Param::Int(1) })
    }

    pub fn params(self) -> [Param; 4] {
        let name = self.name.map_or(Param::Absent, Param::Text);
        let body = self.body.map_or(Param::Absent, Param::from_types);
        [name, body, Param::Int(self.packed.into()), Param::Int(self.opaque.into())]
    }
}

#[derive(Clone, Copy)]
pub struct Function {
    pub result: Type,
    pub params: &'static [Type],
    pub variadic: bool,
}

impl Function {
    pub fn from_params(params: &[Param]) -> Option<Function> {
        let &[result, params, variadic] = params else { return None };
        Some(Function { result: result.ty()?, params: params.types(), variadic: variadic == Param::Int(1) })
    }

    /// The result, unless it is `void`.
    pub fn value(self) -> Option<Type> {
        Some(self.result).filter(|&result| !is_void(result))
    }
}

/// A type that only one target knows, such as `target<"spirv.Image">`.
#[derive(Clone, Copy)]
pub struct TargetType {
    pub name: Name,
    pub types: &'static [Type],
    pub ints: &'static [i64],
}

impl TargetType {
    pub fn from_params(params: &[Param]) -> Option<TargetType> {
        let &[name, types, ints] = params else { return None };
        Some(TargetType { name: name.text()?, types: types.types(), ints: ints.ints() })
    }

    /// Whether it has a zero value and may be a global's type.
    pub fn has_zero(self) -> bool {
        self.name.as_str().starts_with("spirv.")
    }

    pub fn fits_memory(self) -> bool {
        self.has_zero() || self.name == "aarch64.svcount"
    }
}

/// The address space of a pointer.
pub fn address_space(ty: Type) -> Option<u32> {
    Some(ty.params_of(kinds::PTR)?.first()?.int()? as u32)
}

/// The element type and length.
pub fn as_array(ty: Type) -> Option<(Type, u64)> {
    let &[element, length] = ty.params_of(kinds::ARRAY)? else { return None };
    Some((element.ty()?, length.int()? as u64))
}

pub fn as_struct(ty: Type) -> Option<Struct<'static>> {
    Struct::from_params(ty.params_of(kinds::STRUCT)?)
}

/// The members of a struct; none where it is opaque.
pub fn members(ty: Type) -> Option<&'static [Type]> {
    Some(as_struct(ty)?.body.unwrap_or_default())
}

pub fn as_function(ty: Type) -> Option<Function> {
    Function::from_params(ty.params_of(kinds::FUNC)?)
}

pub fn as_target(ty: Type) -> Option<TargetType> {
    TargetType::from_params(ty.params_of(kinds::TARGET)?)
}

/// The type at a position in nested structs and arrays, or why there is none.
pub fn member_at(container: Type, position: &[i64]) -> Result<Type, String> {
    position.iter().try_fold(container, |ty, &index| {
        let member = match (as_array(ty), members(ty)) {
            (Some((element, length)), _) => u64::try_from(index).is_ok_and(|index| index < length).then_some(element),
            (_, Some(members)) => usize::try_from(index).ok().and_then(|index| members.get(index).copied()),
            _ => return Err(format!("expected LLVM IR structure/array type, got: '{ty}'")),
        };
        member.ok_or_else(|| format!("position out of bounds: {index}"))
    })
}

pub fn is_ptr(ty: Type) -> bool {
    ty.is(kinds::PTR)
}

pub fn is_void(ty: Type) -> bool {
    ty.is(kinds::VOID)
}

pub fn is_float(ty: Type) -> bool {
    use FloatKind::*;
    matches!(ty.as_float(), Some(BF16 | F16 | F32 | F64 | F80 | F128)) || ty.is(kinds::PPC_FP128)
}

/// A vector of one dimension whose elements LLVM has.
pub fn is_vector(ty: Type) -> bool {
    let TypeKind::Vector { shape: [_], element, .. } = ty.kind() else { return false };
    element.is_signless() || is_ptr(element) || (element.is_float() && is_float(element))
}

/// Whether LLVM has this kind of type, whatever stands inside it.
pub fn is_compatible_outer(ty: Type) -> bool {
    use kinds::*;
    match ty.kind() {
        TypeKind::Dialect(kind, _) => {
            [PTR, STRUCT, ARRAY, FUNC, VOID, TOKEN, LABEL, METADATA, TARGET, PPC_FP128, X86_AMX].contains(&kind)
        }
        TypeKind::Vector { shape, .. } => shape.len() == 1,
        _ => ty.is_signless() || is_float(ty),
    }
}

/// Whether LLVM has this type and all that stands inside it.
pub fn is_compatible(ty: Type) -> bool {
    is_compatible_outer(ty)
        && match ty.kind() {
            TypeKind::Vector { element, .. } => is_compatible(element),
            TypeKind::Dialect(_, params) => params.iter().all(|param| match param.ty() {
                Some(inner) => is_compatible(inner),
                None => param.types().chunk_by(|a, b| a == b).all(|run| is_compatible(run[0])),
            }),
            _ => true,
        }
}

/// A type that values may have.
pub fn is_primitive(ty: Type) -> bool {
    is_compatible_outer(ty) && !is_void(ty) && !ty.is(kinds::FUNC)
}

pub fn is_loadable(ty: Type) -> bool {
    is_primitive(ty)
        && !as_struct(ty).is_some_and(|structure| structure.opaque)
        && as_target(ty).is_none_or(TargetType::fits_memory)
}

/// Whether this is none of the types that have no place in memory: `void`, `token`, `label` and `metadata`.
pub fn is_data(ty: Type) -> bool {
    ![kinds::VOID, kinds::TOKEN, kinds::LABEL, kinds::METADATA].iter().any(|&kind| ty.is(kind))
}
