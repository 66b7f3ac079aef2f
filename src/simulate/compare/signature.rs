//! What a function takes and gives, in the terms of the less lowered of its two forms.

use rustc_hash::FxHashSet;

use super::callables::Callable;
use crate::dialects::common::function::{argument_attrs, types_of};
use crate::dialects::linalg::is_buffer;
use crate::dialects::llvm::types::{self, is_ptr};
use crate::ir::{Op, Type, TypeKind, Value};
use crate::simulate::coder::{Coded, layout};
use crate::simulate::machine::registers::{I64, Scalar};
use crate::spec::ops::llvm;

pub enum Item {
    Scalars(Type),
    /// An unranked one is given one dimension.
    MemRef(Type),
    /// A tensor in one form at least.
    Tensor {
        /// As the other form has it, or else with no gaps.
        buffer: Type,
        /// Whether each form has it as a tensor.
        is_value: [bool; 2],
        /// Whether bufferization may write into it.
        is_writable: bool,
    },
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
    pub fn memref(&self) -> Option<Type> {
        if let Item::MemRef(ty) | Item::Tensor { buffer: ty, .. } = *self { Some(ty) } else { None }
    }

    pub fn scalars(&self, is_bare: bool) -> Coded<Vec<Scalar>> {
        match *self {
            Item::MemRef(ty) | Item::Tensor { buffer: ty, .. } if is_bare && ty.is_memref() => Ok(vec![I64]),
            Item::Scalars(ty) | Item::MemRef(ty) | Item::Tensor { buffer: ty, .. } => layout::scalars(ty, 1),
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

/// The tensor at a position of the form `higher`.
fn tensor(types: [&[Type]; 2], higher: usize, position: usize, function: Op) -> Item {
    let (ty, other) = (types[higher][position], types[1 - higher].get(position).copied());
    let other = other.filter(|_| types[0].len() == types[1].len());
    let is_its_buffer = |it: &Type| it.is_memref() && it.shape() == ty.shape() && it.element() == ty.element();
    let dense = match ty.shape() {
        Some(shape) => Type::memref(shape, ty.element_or_self(), None, None),
        None => Type::unranked_memref(ty.element_or_self(), None),
    };
    let stated = argument_attrs(function, position).iter().find(|it| it.name == "bufferization.writable");
    Item::Tensor {
        buffer: other.filter(is_its_buffer).unwrap_or(dense),
        is_value: [0, 1].map(|side| side == higher || other.is_some_and(|other| other.is_tensor())),
        is_writable: stated.and_then(|it| it.value.as_bool()) != Some(false),
    }
}

impl List {
    fn shared_by(types: [&[Type]; 2], functions: [Op; 2], is_input: bool) -> Coded<List> {
        let level =
            |side: usize| [Type::is_tensor, is_buffer].map(|is| types[side].iter().filter(|&&ty| is(ty)).count());
        let higher = usize::from(level(1) > level(0));
        let item = |(position, &ty): (usize, &Type)| match ty {
            _ if ty.is_tensor() && is_plain_data(ty.element_or_self()) => {
                Ok(tensor(types, higher, position, functions[higher]))
            }
            _ if ty.is_tensor() => Err(format!("no {ty} can be made or compared")),
            _ if is_buffer(ty) && is_plain_data(ty.element_or_self()) => Ok(Item::MemRef(ty)),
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
