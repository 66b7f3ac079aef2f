//! Copies the caller's arrays into the simulator, and back.
//!
//! Arrays whose addresses overlap share a buffer, so that they alias there as they do here. What lies between the
//! elements of a strided array is never touched, and counts as uninitialized. An array whose strides its parameter does
//! not allow is packed into a contiguous buffer.

use std::ops::Range;
use std::{ptr, slice};

use rustc_hash::FxHashSet;

use super::argument::{Access, Argument, Array, dense_strides};
use crate::ir;
use crate::simulate::call::Buffers;

/// Where the simulator has an array.
pub struct Staged<'a> {
    index: usize,
    array: &'a Array<'a>,
    address: u64,
    strides: Vec<isize>,
}

fn span(array: &Array) -> Range<usize> {
    array.span().unwrap_or_default()
}

fn is_same_view(first: &Array, second: &Array) -> bool {
    span(first) == span(second) && first.shape == second.shape && first.strides == second.strides
}

impl Staged<'_> {
    /// Calls `visit` with the caller's address, the simulator's, and the bytes of each contiguous run.
    fn each_run(&self, visit: &mut dyn FnMut(usize, u64, usize)) {
        let (Array { shape, strides, .. }, size) = (self.array, self.array.element_bytes());
        let dims = (0..shape.len()).map(|dim| (shape[dim], [strides[dim], self.strides[dim]]));
        let mut dims: Vec<_> = dims.filter(|&(count, steps)| count != 1 && steps != [0, 0]).collect();
        let mut length = 1;
        while let Some((count, _)) = dims.pop_if(|(_, steps)| *steps == [length as isize; 2]) {
            length *= count;
        }
        let count = if shape.contains(&0) { 0 } else { dims.iter().map(|&(count, _)| count).product() };
        for mut number in 0..count {
            let mut distances = [0; 2];
            for &(count, steps) in dims.iter().rev() {
                distances = [0, 1].map(|side| distances[side] + (number % count) as isize * steps[side]);
                number /= count;
            }
            let [here, there] = distances.map(|distance| distance * size as isize);
            visit(
                self.array.address.wrapping_add_signed(here),
                self.address.wrapping_add_signed(there as i64),
                length * size,
            );
        }
    }

    /// The caller's address of each element.
    fn elements(&self) -> Vec<usize> {
        let mut all = Vec::new();
        self.each_run(&mut |here, _, bytes| all.extend((here..here + bytes).step_by(self.array.element_bytes())));
        all
    }

    /// Whether a write to one of the two, of which this is packed, would not show in the other.
    fn conflicts_with(&self, other: &Staged) -> bool {
        let (own, others) = (span(self.array), span(other.array));
        let is_written = [self, other].iter().any(|it| it.array.access == Access::Write);
        if !is_written || own.start >= others.end || others.start >= own.end {
            return false;
        }
        let elements = self.elements();
        let taken: FxHashSet<usize> = elements.iter().copied().collect();
        match self.address == other.address && self.strides == other.strides {
            true => taken.len() < elements.len(),
            false => {
                let [own, size] = [self, other].map(|it| it.array.element_bytes());
                let meets = |start: usize| (start.saturating_sub(own - 1)..start + size).any(|it| taken.contains(&it));
                other.elements().into_iter().any(meets)
            }
        }
    }
}

/// Each array among the arguments, which must have passed their checks.
pub struct Staging<'a>(Vec<Staged<'a>>);

impl<'a> Staging<'a> {
    pub fn new(arguments: &'a [Argument], parameters: &[ir::Type], buffers: &mut Buffers) -> Result<Self, String> {
        let arrays = arguments.iter().enumerate();
        let arrays =
            arrays.filter_map(|(index, it)| if let Argument::Array(array) = it { Some((index, array)) } else { None });
        let (mut in_place, packed): (Vec<_>, Vec<_>) =
            arrays.partition(|&(index, array)| array.words(parameters[index], 0, &array.strides).is_some());
        let too_large = |index: usize| move |why: String| format!("argument {index} {why}");
        let mut all: Vec<Staged> = Vec::new();

        in_place.sort_by_key(|(_, array)| span(array).start);
        let mut left = &in_place[..];
        while let Some(&(index, first)) = left.first() {
            let (mut whole, mut count) = (span(first), 1);
            while let Some(next) = left.get(count).map(|(_, array)| span(array)).filter(|next| next.start < whole.end) {
                (whole.end, count) = (whole.end.max(next.end), count + 1);
            }
            let group = left.split_off(..count).unwrap_or_default();
            let is_constant = group.iter().all(|(_, array)| array.access == Access::Read);
            let base = buffers.allocate(whole.len() as u64, is_constant).map_err(too_large(index))?;
            all.extend(group.iter().map(|&(index, array)| Staged {
                index,
                array,
                address: base + (array.address - whole.start) as u64,
                strides: array.strides.clone(),
            }));
        }

        let first_packed = all.len();
        for (index, array) in packed {
            let same =
                all[first_packed..].iter().find(|it| is_same_view(it.array, array) && it.array.access == array.access);
            let bytes = array.shape.iter().fold(array.element_bytes(), |bytes, &size| bytes.saturating_mul(size));
            let address = match same {
                Some(same) => same.address,
                None => buffers.allocate(bytes as u64, array.access == Access::Read).map_err(too_large(index))?,
            };
            all.push(Staged { index, array, address, strides: dense_strides(&array.shape) });
        }
        for own in &all[first_packed..] {
            if let Some(other) = all.iter().find(|other| own.conflicts_with(other)) {
                let (index, other) = (own.index, other.index);
                return Err(format!(
                    "argument {index} must be copied, since its parameter has other strides, but it shares elements \
                     with argument {other}"
                ));
            }
        }

        for staged in &all {
            // SAFETY: an `Array` of the host promises that its elements can be read.
            staged.each_run(&mut |here, there, count| buffers.write(there, unsafe { callers_bytes(here, count) }));
        }
        Ok(Staging(all))
    }

    /// The scalars that pass the array with this index among the arguments.
    pub fn words(&self, index: usize, parameter: ir::Type) -> Option<Vec<u128>> {
        let staged = self.0.iter().find(|staged| staged.index == index)?;
        staged.array.words(parameter, staged.address, &staged.strides)
    }

    pub fn copy_back(&self, buffers: &mut Buffers) -> Result<(), String> {
        for staged in self.0.iter().filter(|staged| staged.array.access == Access::Write) {
            staged.each_run(&mut |here, there, count| {
                let (from, to) = (buffers.read(there, count).as_ptr(), ptr::with_exposed_provenance_mut(here));
                // SAFETY: a writable `Array` promises that its elements can be written.
                unsafe { ptr::copy_nonoverlapping(from, to, count) }
            });
        }
        // One that shares its buffer with a writable array has had no guard.
        for staged in self.0.iter().filter(|staged| staged.array.access == Access::Read) {
            let mut is_same = true;
            // SAFETY: as for copying in.
            staged.each_run(&mut |here, there, count| {
                is_same &= buffers.read(there, count) == unsafe { callers_bytes(here, count) }
            });
            if !is_same {
                return Err(format!("argument {} is read-only, but has been written to", staged.index));
            }
        }
        Ok(())
    }
}

/// # Safety
/// The bytes must be readable, and stay as they are while the slice is used.
unsafe fn callers_bytes<'a>(address: usize, count: usize) -> &'a [u8] {
    // SAFETY: as above.
    unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(address), count) }
}
