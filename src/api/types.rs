//! Types that need no module.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::Error;
use super::guard::{self, guarded, retain};
use crate::dialects::llvm;
use crate::ir::{self, DYNAMIC, Settings, Source, TypeKind};
use crate::lease::Lease;
use crate::spec::ParamDef;
use crate::syntax::{Parser, Token, well_formed};

/// A type. It is immutable and cheap to clone, can be used in any module, and displays as MLIR text.
///
/// One that was read from a module keeps that module's names and constants in memory.
#[derive(Clone)]
pub struct Type {
    pub(super) ty: ir::Type,
    pub(super) lease: Option<Lease>,
}

/// Reads all of `text` as one type or attribute.
pub(super) fn parse_whole<T>(
    text: &str,
    settings: Settings,
    read: impl FnOnce(&mut Parser) -> ir::Result<T>,
) -> Result<T, Error> {
    if text.len() > Source::MAX_BYTES {
        return Err("the text is larger than the limit of 2 GiB".into());
    }
    let mut parser = Parser::new(text.as_bytes(), 0, settings);
    let value = read(&mut parser).and_then(|value| match parser.token() {
        Token::End => Ok(value),
        _ => Err(ir::Diagnostic::error(parser.span(), "expected the end of the text")),
    });
    value.map_err(|error| Error::of([error], &Source::new("<text>", text.into())))
}

fn dims(shape: impl IntoIterator<Item = Option<usize>>) -> Result<Vec<i64>, Error> {
    let dim = |size: Option<usize>| size.map_or(Ok(DYNAMIC), i64::try_from).map_err(|_| "invalid dimension".into());
    shape.into_iter().map(dim).collect()
}

macro_rules! constants {
    ($($name:ident $text:literal),*) => {$(
        #[doc = concat!("`", $text, "`")]
        pub const $name: Type = Type { ty: ir::Type::$name, lease: None };
    )*};
}

impl Type {
    constants!(I1 "i1", I8 "i8", I16 "i16", I32 "i32", I64 "i64", INDEX "index");
    constants!(BF16 "bf16", F16 "f16", F32 "f32", F64 "f64");

    /// With a lease of its own, which keeps no more than the type.
    pub(super) fn make(make: impl FnOnce() -> Result<ir::Type, Error>) -> Result<Type, Error> {
        let lease = Lease::new();
        let ty = guarded(Some(&lease), || make().and_then(|ty| retain(None, |it| it.ty(ty)).map(|()| ty)))?;
        Ok(Type { ty, lease: Some(lease) })
    }

    fn part(&self, ty: ir::Type) -> Type {
        Type { ty, lease: self.lease.clone() }
    }

    /// Any type of the built-in dialects. [`Editor::parse_type`](super::Editor::parse_type) knows a module's own too.
    pub fn parse(text: &str) -> Result<Type, Error> {
        Type::make(|| parse_whole(text, Settings::default(), |parser| parser.ty()))
    }

    /// A vector of fixed length.
    pub fn vector(shape: &[usize], element: &Type) -> Result<Type, Error> {
        let shape = dims(shape.iter().copied().map(Some))?;
        Type::make(|| Ok(well_formed::vector(&shape, element.ty).map(|()| ir::Type::vector(&shape, element.ty))?))
    }

    /// `None` is a size that is known only at run time.
    pub fn tensor(shape: &[Option<usize>], element: &Type) -> Result<Type, Error> {
        let shape = dims(shape.iter().copied())?;
        Type::make(|| Ok(well_formed::tensor_element(element.ty).map(|()| ir::Type::tensor(&shape, element.ty))?))
    }

    /// A memref with the identity layout, in the default memory space.
    pub fn memref(shape: &[Option<usize>], element: &Type) -> Result<Type, Error> {
        let (shape, element) = (dims(shape.iter().copied())?, element.ty);
        Type::make(|| Ok(well_formed::memref_element(element).map(|()| ir::Type::memref(&shape, element, None, None))?))
    }

    /// The builtin function type.
    pub fn function(inputs: &[Type], results: &[Type]) -> Result<Type, Error> {
        let [inputs, results] = [inputs, results].map(|types| types.iter().map(|it| it.ty).collect::<Vec<_>>());
        Type::make(|| Ok(ir::Type::function(&inputs, &results)))
    }

    /// The same vector, tensor or memref of other elements. For any other type, `element` itself.
    pub fn with_element(&self, element: &Type) -> Result<Type, Error> {
        Type::make(|| {
            match self.ty {
                ty if ty.is_vector() => well_formed::vector(ty.dims(), element.ty)?,
                ty if ty.is_tensor() => well_formed::tensor_element(element.ty)?,
                ty if ty.is_shaped() => well_formed::memref_element(element.ty)?,
                _ => {}
            }
            Ok(self.ty.with_element(element.ty))
        })
    }

    /// `integer`, `index`, `float`, `none`, `complex`, `tuple`, `function`, `vector`, `tensor` or `memref`, or for a
    /// dialect's type its name, such as `llvm.ptr`. That of an unregistered dialect is `opaque`.
    pub fn kind(&self) -> String {
        String::from(match self.ty.kind() {
            TypeKind::Integer(..) => "integer",
            TypeKind::Index => "index",
            TypeKind::Float(_) => "float",
            TypeKind::None => "none",
            TypeKind::Complex(_) => "complex",
            TypeKind::Tuple(_) => "tuple",
            TypeKind::Function { .. } => "function",
            TypeKind::Vector { .. } => "vector",
            TypeKind::Tensor { .. } | TypeKind::UnrankedTensor { .. } => "tensor",
            TypeKind::MemRef { .. } | TypeKind::UnrankedMemRef { .. } => "memref",
            TypeKind::Opaque { .. } => "opaque",
            TypeKind::Dialect(kind, _) => {
                return format!("{}.{}", ParamDef::of(kind).dialect, ParamDef::of(kind).mnemonic);
            }
        })
    }

    /// The bits of an integer or a float.
    pub fn width(&self) -> Option<u32> {
        self.ty.width()
    }

    /// That of a vector, a tensor, a memref or a complex number.
    pub fn element(&self) -> Option<Type> {
        let element = if let TypeKind::Complex(part) = self.ty.kind() { Some(part) } else { self.ty.element() };
        element.map(|element| self.part(element))
    }

    /// That of a vector, or of a ranked tensor or memref, with `None` for a dynamic size.
    pub fn shape(&self) -> Option<Vec<Option<usize>>> {
        Some(self.ty.shape()?.iter().map(|&size| size.try_into().ok()).collect())
    }

    /// The inputs and the results of a builtin or llvm function type.
    pub fn signature(&self) -> Option<(Vec<Type>, Vec<Type>)> {
        let parts = |types: &[ir::Type]| types.iter().map(|&ty| self.part(ty)).collect();
        let lowered = llvm::types::as_function(self.ty).map(|it| (parts(it.params), parts(it.value().as_slice())));
        lowered.or_else(|| self.ty.as_function().map(|(inputs, results)| (parts(inputs), parts(results))))
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Type) -> bool {
        self.ty == other.ty
    }
}

impl Eq for Type {}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.ty.hash(state);
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&guard::text(|| self.ty.to_string()))
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Type({self})")
    }
}
