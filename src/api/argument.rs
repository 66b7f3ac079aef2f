//! What a kernel is launched or simulated with, and the checks of that against its parameters.

use std::marker::PhantomData;

use super::coerce::number;
use super::{Error, Literal, Type};
use crate::dialects::common::function::{argument_attrs, types_of};
use crate::dialects::common::strided::Strided;
use crate::dialects::llvm::types::is_ptr;
use crate::ir::{self, Attr, DYNAMIC, Op, TypeKind, joined};

/// The sizes of a kernel's launch. Start from [`Launch::new`] and set fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launch {
    /// The blocks along x, y and z.
    pub grid: [u32; 3],
    /// The threads of each block.
    pub block: [u32; 3],
    /// The blocks of each cluster, on NVIDIA.
    pub cluster: Option<[u32; 3]>,
    /// The bytes of dynamic shared memory of each block.
    pub shared_memory: u32,
}

impl Launch {
    /// With no clusters and no dynamic shared memory.
    pub fn new(grid: [u32; 3], block: [u32; 3]) -> Launch {
        Launch { grid, block, cluster: None, shared_memory: 0 }
    }
}

/// The value for one parameter of a kernel or a function.
#[derive(Debug)]
#[non_exhaustive]
pub enum Argument<'a> {
    /// For an integer, an `index` or a float; for a pointer, its address.
    Int(i128),
    /// For a float, to which it is rounded.
    Float(f64),
    /// For a memref or a pointer. The lanes of a memref of vectors are one more dimension, which is contiguous.
    Array(Array<'a>),
}

/// The caller's memory, seen as elements along some dimensions.
#[derive(Debug)]
pub struct Array<'a> {
    /// Of the element whose indices are all zero.
    pub(super) address: usize,
    element: Type,
    pub(super) shape: Vec<usize>,
    /// In elements.
    pub(super) strides: Vec<isize>,
    pub(super) access: Access,
    memory: PhantomData<&'a mut [u8]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
    Device,
}

mod sealed {
    pub trait Sealed {}
}

/// The numbers of which a slice can be an [`Array`].
pub trait Element: sealed::Sealed {
    /// The type that stands for it.
    const TYPE: Type;
}

macro_rules! elements {
    ($($constant:ident as $variant:ident: $($ty:ty),*;)*) => {$($(
        impl sealed::Sealed for $ty {}

        impl Element for $ty {
            const TYPE: Type = Type::$constant;
        }

        impl From<$ty> for Argument<'_> {
            fn from(number: $ty) -> Self {
                Argument::$variant(number.into())
            }
        }
    )*)*};
}

elements! {
    I8 as Int: i8, u8;
    I16 as Int: i16, u16;
    I32 as Int: i32, u32;
    I64 as Int: i64, u64;
    F32 as Float: f32;
    F64 as Float: f64;
}

impl<'a> From<Array<'a>> for Argument<'a> {
    fn from(array: Array<'a>) -> Argument<'a> {
        Argument::Array(array)
    }
}

/// The bytes of a number, a complex number, or a vector that has neither padding nor packed bits.
fn size_of_element(element: ir::Type) -> Option<usize> {
    match element.kind() {
        TypeKind::Complex(part) => Some(2 * size_of_element(part)?),
        TypeKind::Vector { shape: &[lanes @ 1..=1024], element: lane, .. } if !element.is_scalable() => {
            let bytes = size_of_element(lane).filter(|bytes| 8 * bytes == lane.storage_width() as usize)?;
            Some(bytes * lanes as usize).filter(|all| all.is_power_of_two())
        }
        TypeKind::Integer(1..=128, _) | TypeKind::Index | TypeKind::Float(_) => {
            Some(element.storage_width().div_ceil(8).next_power_of_two() as usize)
        }
        _ => None,
    }
}

/// Integers need only the same width, since the IR's have no sign.
fn is_same_element(own: ir::Type, wanted: ir::Type) -> bool {
    own == wanted
        || own.is_integer_or_index() && wanted.is_integer_or_index() && own.storage_width() == wanted.storage_width()
}

pub(super) fn dense_strides(shape: &[usize]) -> Vec<isize> {
    let inner = |dim: usize| shape[dim + 1..].iter().fold(1, |count: isize, &size| count.saturating_mul(size as isize));
    (0..shape.len()).map(inner).collect()
}

/// The least and the greatest distance of an element from the first; `None` if that overflows.
fn reach(shape: &[usize], strides: &[isize]) -> Option<[isize; 2]> {
    shape.iter().zip(strides).try_fold([0isize; 2], |[least, most], (&size, &stride)| {
        let distance = stride.checked_mul(isize::try_from(size).ok()?.max(1) - 1)?;
        Some([least.checked_add(distance.min(0))?, most.checked_add(distance.max(0))?])
    })
}

impl<'a> Array<'a> {
    fn of_slice<T: Element>(address: usize, count: usize, access: Access) -> Array<'a> {
        Array { address, element: T::TYPE, shape: vec![count], strides: vec![1], access, memory: PhantomData }
    }

    /// One dimension, which a simulated kernel may change.
    pub fn new<T: Element>(data: &'a mut [T]) -> Array<'a> {
        Array::of_slice::<T>(data.as_mut_ptr().expose_provenance(), data.len(), Access::Write)
    }

    /// One dimension. To write to it is a fault.
    pub fn read_only<T: Element>(data: &'a [T]) -> Array<'a> {
        Array::of_slice::<T>(data.as_ptr().expose_provenance(), data.len(), Access::Read)
    }

    /// The same elements in row-major order.
    pub fn reshape(self, shape: &[usize]) -> Result<Array<'a>, Error> {
        let count = |shape: &[usize]| shape.iter().try_fold(1usize, |count, &size| count.checked_mul(size));
        match count(shape) == count(&self.shape) {
            true => self.view(0, shape, &dense_strides(shape)),
            false => Err(format!("an array of the shape {:?} cannot take the shape {shape:?}", self.shape).into()),
        }
    }

    /// A part of a contiguous array. The offset and the strides count elements.
    pub fn view(self, offset: usize, shape: &[usize], strides: &[isize]) -> Result<Array<'a>, Error> {
        let count = self.shape.iter().fold(1usize, |count, &size| count.saturating_mul(size));
        let is_inside =
            |distance| shape.contains(&0) || offset.checked_add_signed(distance).is_some_and(|it| it < count);
        if self.strides != dense_strides(&self.shape)
            || !reach(shape, strides).is_some_and(|it| it.into_iter().all(is_inside))
        {
            return Err("the view does not lie inside a contiguous array".into());
        }
        let address = self.address.wrapping_add(offset.wrapping_mul(self.element_bytes()));
        Array::checked(address, self.element, shape, strides, self.access)
    }

    /// Elements in the host's memory, of any number type. The strides count elements. Such arrays may overlap.
    ///
    /// # Safety
    /// For `'a`, each element must be valid to read, and to write if `is_writable`, and no other thread may change it.
    pub unsafe fn from_raw(
        first: *mut u8,
        element: Type,
        shape: &[usize],
        strides: &[isize],
        is_writable: bool,
    ) -> Result<Array<'a>, Error> {
        let access = if is_writable { Access::Write } else { Access::Read };
        Array::checked(first.expose_provenance(), element, shape, strides, access)
    }

    /// Elements that a device reaches, for [`Binary::launch`](super::Binary::launch).
    pub fn on_device(first: usize, element: Type, shape: &[usize], strides: &[isize]) -> Result<Array<'a>, Error> {
        Array::checked(first, element, shape, strides, Access::Device)
    }

    fn checked(
        address: usize,
        element: Type,
        shape: &[usize],
        strides: &[isize],
        access: Access,
    ) -> Result<Self, Error> {
        size_of_element(element.ty).ok_or_else(|| format!("an array cannot have elements of the type {element}"))?;
        let (shape, strides) = (shape.to_vec(), strides.to_vec());
        let array = Array { address, element, shape, strides, access, memory: PhantomData };
        match array.shape.len() == array.strides.len() && array.span().is_some() {
            true => Ok(array),
            false => Err("an array needs a stride for each dimension, and addresses that do not overflow".into()),
        }
    }

    pub(super) fn element_bytes(&self) -> usize {
        size_of_element(self.element.ty).unwrap_or(1)
    }

    pub(super) fn alignment(&self) -> usize {
        if self.element.ty.is_vector() { self.element_bytes() } else { self.element_bytes().min(8) }
    }

    /// Makes vectors of the last dimension, if the parameter is a memref of such.
    fn join_lanes(&mut self, parameter: ir::Type) -> Option<()> {
        let vector = parameter.element().filter(|&it| it.is_vector() && size_of_element(it).is_some())?;
        let (lanes, rank) = (vector.dims()[0] as isize, self.shape.len().checked_sub(1)?);
        let is_whole = |dim: usize| self.shape[dim] == 1 || self.strides[dim] % lanes == 0;
        let has_lanes = self.shape[rank] == lanes as usize && (lanes == 1 || self.strides[rank] == 1);
        (has_lanes && (0..rank).all(is_whole) && is_same_element(self.element.ty, vector.element()?)).then_some(())?;
        self.element = Type::make(|| Ok(vector)).ok()?;
        self.strides = self.strides[..rank].iter().map(|stride| stride / lanes).collect();
        self.shape.pop().map(drop)
    }

    /// The addresses from its lowest byte to its highest. No array that has been made gives `None`.
    pub(super) fn span(&self) -> Option<std::ops::Range<usize>> {
        let ([least, most], size) = (reach(&self.shape, &self.strides)?, self.element_bytes() as isize);
        let at = |distance: isize| self.address.checked_add_signed(distance.checked_mul(size)?);
        Some(if self.shape.contains(&0) { self.address..self.address } else { at(least)?..at(most.checked_add(1)?)? })
    }

    /// Whether its elements and its shape are those of a parameter. A pointer takes any.
    pub(super) fn check(&self, parameter: ir::Type) -> Result<(), String> {
        let (own, wanted) = (self.element.ty, parameter.element_or_self());
        let is_size = |(&size, &wanted): (&usize, &i64)| wanted == DYNAMIC || wanted == size as i64;
        Err(match () {
            _ if is_ptr(parameter) => return Ok(()),
            _ if !parameter.is_memref() => "it is an array".into(),
            _ if wanted.is_vector() && own != wanted => {
                format!("its last dimension is no contiguous {wanted}, or its rows are no whole vectors apart")
            }
            _ if !is_same_element(own, wanted) => format!("its elements are {own}"),
            _ if self.shape.len() != parameter.rank() || !self.shape.iter().zip(parameter.dims()).all(is_size) => {
                format!("its shape is ({})", joined(&self.shape, ", "))
            }
            _ => return Ok(()),
        })
    }

    /// The scalars that pass it, if its elements lay at `address` with these strides, and if the parameter allows those.
    pub(super) fn words(&self, parameter: ir::Type, address: u64, strides: &[isize]) -> Option<Vec<u128>> {
        let dense = dense_strides(&self.shape).into_iter().map(|stride| stride as i64).collect();
        let (wanted, offset) = if parameter.layout().is_some() { parameter.strides_and_offset()? } else { (dense, 0) };
        let stride = |dim: usize| match wanted[dim] {
            DYNAMIC => Some(strides[dim] as i64),
            // No address depends on it.
            wanted if self.shape[dim] == 1 || self.shape.contains(&0) => Some(wanted),
            wanted => (wanted == strides[dim] as i64).then_some(wanted),
        };
        let strides = (0..self.shape.len()).map(stride).collect::<Option<Vec<_>>>()?;
        let offset = if offset == DYNAMIC { 0 } else { offset };
        let base = address.wrapping_sub(offset.wrapping_mul(self.element_bytes() as i64) as u64);
        let numbers = [offset].into_iter().chain(self.shape.iter().map(|&size| size as i64)).chain(strides);
        let descriptor = [base, base].into_iter().chain(numbers.map(|number| number as u64));
        Some(descriptor.take(if is_ptr(parameter) { 1 } else { usize::MAX }).map(u128::from).collect())
    }

    pub(super) fn wrong_strides(&self) -> String {
        format!("its strides, in elements, are ({})", joined(&self.strides, ", "))
    }
}

/// The type of each parameter. One that is passed by value through a pointer has the type `none`, which nothing suits.
pub(super) fn parameters(function: Op) -> Vec<ir::Type> {
    let [types, _] = types_of(function);
    let is_by_value = |index| argument_attrs(function, index).iter().any(|entry| entry.name == "llvm.byval");
    types.into_iter().enumerate().map(|(index, ty)| if is_by_value(index) { ir::Type::NONE } else { ty }).collect()
}

/// The arguments with each array in the units of its parameter.
pub(super) fn fitted<'a>(mut arguments: Vec<Argument<'a>>, parameters: &[ir::Type]) -> Vec<Argument<'a>> {
    for (argument, &parameter) in arguments.iter_mut().zip(parameters) {
        if let Argument::Array(array) = argument {
            array.join_lanes(parameter);
        }
    }
    arguments
}

/// The scalars that pass the arguments to the function `name`. `place` gives those of an array, with its index.
pub(super) fn words(
    name: &str,
    parameters: &[ir::Type],
    arguments: &[Argument],
    mut place: impl FnMut(usize, &Array, ir::Type) -> Result<Vec<u128>, String>,
) -> Result<Vec<u128>, String> {
    if parameters.len() != arguments.len() {
        return Err(format!("@{name} takes {} arguments, but is given {}", parameters.len(), arguments.len()));
    }
    let mut words = Vec::new();
    for (index, (&ty, argument)) in parameters.iter().zip(arguments).enumerate() {
        let bits = |attr: Attr| attr.as_float().map(|it| it.bits).or_else(|| attr.as_unsigned()?.try_into().ok());
        let scalar = |literal: Literal, shown: String| {
            let own = Some(if is_ptr(ty) { ir::Type::I64 } else { ty }).filter(|ty| ty.storage_width() <= u128::BITS);
            own.and_then(|ty| bits(number(&literal, ty).ok()?)).map(|bits| vec![bits]).ok_or(format!("it is {shown}"))
        };
        let own = match *argument {
            _ if ty == ir::Type::NONE => {
                return Err(format!("argument {index} of @{name} is `byval`, which is not supported"));
            }
            Argument::Int(number) => scalar(Literal::Int(number), number.to_string()),
            Argument::Float(number) => scalar(Literal::Float(number), format!("{number:?}")),
            Argument::Array(ref array) => array.check(ty).and_then(|()| place(index, array, ty)),
        };
        words.extend(own.map_err(|why| format!("argument {index} of @{name} must be a {ty}, but {why}"))?);
    }
    Ok(words)
}
