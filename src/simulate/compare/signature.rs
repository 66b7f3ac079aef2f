//! What a function takes and gives, in the terms of the less lowered of its two forms.

use rustc_hash::FxHashSet;

use super::callables::Callable;
use crate::dialects::common::function::types_of;
use crate::dialects::llvm::types::{self, is_ptr};
use crate::ir::{Op, Type, TypeKind, Value};
use crate::simulate::coder::{Coded, layout};
use crate::simulate::machine::registers::{I64, Scalar};
use crate::spec::ops::llvm;

pub enum Item {
    Scalars(Type),
    /// An unranked one is given one dimension.
    MemRef(Type),
    /// With a guess at what it points to.
    Pointer(Type),
}

/// The arguments or the results.
#[derive(Default)]
pub struct List {
    pub items: Vec<Item>,
    /// The scalars of each form.
    pub scalars: [Vec<Scalar>; 2],
    /// Whether each form has a memref as one pointer.
    pub is_bare: [bool; 2],
}

pub struct Signature {
    pub arguments: List,
    pub results: List,
}

impl Item {
    pub fn scalars(&self, is_bare: bool) -> Coded<Vec<Scalar>> {
        match *self {
            Item::MemRef(ty) if is_bare && ty.is_memref() => Ok(vec![I64]),
            Item::Scalars(ty) | Item::MemRef(ty) => layout::scalars(ty, 1),
            Item::Pointer(_) => Ok(vec![I64]),
        }
    }
}

/// The one scalar type that is loaded or stored through a pointer, or else anywhere in its function, or else `i32`.
fn pointee(pointer: Option<Value>, function: Op) -> Type {
    let accessed = |op: Op| match op.kind() {
        llvm::LOAD => Some(op.result(0).ty().element_or_self()),
        llvm::STORE => Some(op.operand(0).ty().element_or_self()),
        _ => None,
    };
    let (mut pending, mut seen, mut direct) = (Vec::from_iter(pointer), FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        for user in value.users().filter(|user| seen.insert(user.id)) {
            direct.extend(accessed(user));
            pending.extend(user.results().filter(|result| is_ptr(result.ty())));
        }
    }
    let only = |all: Vec<Type>| all.first().copied().filter(|&first| all.iter().all(|&ty| ty == first));
    let guess = only(direct).or_else(|| only(function.preorder().filter_map(accessed).collect()));
    guess.filter(|ty| ty.is_integer() || ty.is_float()).unwrap_or(Type::I32)
}

/// Handles and pointers inside other values cannot be made up.
fn is_plain_data(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Integer(..) | TypeKind::Index | TypeKind::Float(_) | TypeKind::Complex(_) => true,
        TypeKind::Vector { element, .. } => is_plain_data(element),
        _ if let Some((element, _)) = types::as_array(ty) => is_plain_data(element),
        _ => types::members(ty).is_some_and(|members| members.iter().all(|&member| is_plain_data(member))),
    }
}

impl List {
    fn shared_by(types: [&[Type]; 2], functions: [Op; 2], is_input: bool) -> Coded<List> {
        let memrefs = |side: usize| types[side].iter().filter(|ty| ty.is_memref() || ty.is_unranked_memref()).count();
        let higher = usize::from(memrefs(1) > memrefs(0));
        let item = |(position, &ty): (usize, &Type)| match ty {
            _ if (ty.is_memref() || ty.is_unranked_memref()) && is_plain_data(ty.element_or_self()) => {
                Ok(Item::MemRef(ty))
            }
            _ if is_ptr(ty) => {
                Ok(Item::Pointer(pointee(functions[higher].region(0).arguments().get(position), functions[higher])))
            }
            _ if is_plain_data(ty) || !is_input => Ok(Item::Scalars(ty)),
            _ => Err(format!("no input of the type {ty} can be made")),
        };
        let items = types[higher].iter().enumerate().map(item).collect::<Coded<_>>()?;
        let mut list = List { items, ..List::default() };
        for (side, types) in types.into_iter().enumerate() {
            list.scalars[side] = types.iter().map(|&ty| layout::scalars(ty, 1)).collect::<Coded<Vec<_>>>()?.concat();
            let [whole, bare] = [false, true].map(|is_bare| list.flat(is_bare));
            let fits = |own: &[Scalar]| {
                let agree = |(a, b): (&Scalar, &Scalar)| a.width() == b.width() || *a == I64 && !b.is_float();
                own.len() == list.scalars[side].len() && own.iter().zip(&list.scalars[side]).all(agree)
            };
            list.is_bare[side] = !fits(&whole?);
            if list.is_bare[side] && !fits(&bare?) {
                return Err(format!("its two forms have other {}", if is_input { "arguments" } else { "results" }));
            }
        }
        Ok(list)
    }

    fn flat(&self, is_bare: bool) -> Coded<Vec<Scalar>> {
        Ok(self.items.iter().map(|item| item.scalars(is_bare)).collect::<Coded<Vec<_>>>()?.concat())
    }

    /// Whether one form has an `index` of fewer than 64 bits.
    pub fn is_narrowed(&self) -> bool {
        (0..2).any(|side| {
            let own = self.flat(self.is_bare[side]).unwrap_or_default();
            own.iter().zip(&self.scalars[side]).any(|(a, b)| a.width() != b.width())
        })
    }
}

impl Signature {
    pub fn shared_by(pair: &[Callable; 2]) -> Coded<Signature> {
        if pair[0].is_kernel != pair[1].is_kernel {
            return Err("only one of its forms is a kernel".into());
        }
        let functions = [pair[0].function, pair[1].function];
        let [first, second] = functions.map(types_of);
        let list = |which: usize| List::shared_by([&first[which], &second[which]], functions, which == 0);
        Ok(Signature { arguments: list(0)?, results: list(1)? })
    }
}
