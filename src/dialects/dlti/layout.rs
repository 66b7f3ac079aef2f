//! Sizes and alignments of types, under the `#dlti.dl_spec` attributes of the ops around a place.

use crate::dialects::llvm::{is_module, types};
use crate::ir::{Attr, Op, Type, TypeKind};
use crate::spec::attrs;

/// The keys and values of a DLTI attribute. A key is a type attribute or a string.
pub fn entries(spec: Attr) -> impl Iterator<Item = (Attr, Attr)> + Clone {
    let list = spec.as_dialect().and_then(|(_, params)| params.first()).map_or(&[][..], |list| list.attrs());
    list.iter().filter_map(|&entry| key_and_value(entry))
}

pub fn key_and_value(entry: Attr) -> Option<(Attr, Attr)> {
    let &[key, value] = entry.params_of(attrs::dlti::DL_ENTRY)? else { return None };
    Some((key.attr()?, value.attr()?))
}

/// The `#dlti.dl_spec` of a module.
pub fn spec_of(op: Op) -> Option<Attr> {
    let mut values = op.discardable_attrs().iter().map(|attr| attr.value);
    values.find(|value| value.is(attrs::dlti::DL_SPEC)).filter(|_| is_module(op))
}

/// The numbers of an entry such as `dense<[32, 64]> : vector<2xi64>`, of which there are at most four.
pub fn numbers(value: Attr) -> Vec<u64> {
    value.as_dense().map_or(Vec::new(), |dense| dense.values().take(4).filter_map(Attr::as_u64).collect())
}

fn align_up(size: u64, alignment: u64) -> u64 {
    size.checked_next_multiple_of(alignment.max(1)).unwrap_or(u64::MAX)
}

fn power_of_two_above(size: u64) -> u64 {
    size.checked_next_power_of_two().unwrap_or(1 << 63)
}

#[derive(Clone, Copy, PartialEq)]
enum Alignment {
    Abi,
    Preferred,
}

/// Sizes saturate. A type that has no layout, such as a function or a tensor, has size 0 and alignment 1.
#[derive(Clone, Default)]
pub struct DataLayout {
    /// Inner specifications come first, and so win.
    entries: Vec<(Attr, Attr)>,
}

impl DataLayout {
    /// The layout that holds at an op, which may itself be the module that states it.
    pub fn at(op: Op) -> DataLayout {
        DataLayout { entries: op.self_and_ancestors().filter_map(spec_of).flat_map(entries).collect() }
    }

    /// The value of a key such as `dlti.alloca_memory_space`.
    pub fn property(&self, name: &str) -> Option<Attr> {
        self.entries.iter().find(|(key, _)| key.as_str() == Some(name)).map(|&(_, value)| value)
    }

    fn type_entries(&self) -> impl Iterator<Item = (Type, Attr)> + Clone {
        self.entries.iter().filter_map(|&(key, value)| Some((key.as_type()?, value)))
    }

    fn entry_for(&self, ty: Type) -> Option<Attr> {
        self.type_entries().find(|&(key, _)| key == ty).map(|(_, value)| value)
    }

    pub fn index_bits(&self) -> u32 {
        let stated = self.entry_for(Type::INDEX).and_then(Attr::as_u64);
        stated.map_or(64, |bits| bits.min(Type::MAX_INTEGER_WIDTH.into()) as u32)
    }

    /// A pointer's size, ABI alignment, preferred alignment and index width, in bits.
    fn pointer(&self, ty: Type) -> [u64; 4] {
        match self.entry_for(ty).or_else(|| self.entry_for(types::ptr(0))).map(numbers).as_deref() {
            Some(&[size, abi, preferred]) => [size, abi, preferred, size],
            Some(&[size, abi, preferred, index]) => [size, abi, preferred, index],
            _ => [64; 4],
        }
    }

    /// For a scalable vector, the size at a scale of 1.
    pub fn size_in_bits(&self, ty: Type) -> u64 {
        match ty.kind() {
            TypeKind::Index => self.index_bits().into(),
            TypeKind::Complex(part) => {
                let bits = self.size_in_bits(part);
                align_up(bits, self.preferred_alignment(part).saturating_mul(8)).saturating_add(bits)
            }
            TypeKind::Vector { shape, element, .. } => {
                let (&last, outer) = shape.split_last().unwrap_or((&1, &[]));
                let row = power_of_two_above(last as u64).saturating_mul(self.size_in_bits(element));
                outer.iter().fold(row, |bits, &dim| bits.saturating_mul(dim as u64))
            }
            TypeKind::Dialect(..) => self.llvm_size_in_bits(ty),
            _ => ty.width().unwrap_or(0).into(),
        }
    }

    fn llvm_size_in_bits(&self, ty: Type) -> u64 {
        if let Some((element, length)) = types::as_array(ty) {
            return align_up(self.size(element), self.abi_alignment(element)).saturating_mul(length).saturating_mul(8);
        }
        if let Some(structure) = types::as_struct(ty) {
            let (mut end, mut strictest) = (0, 1);
            for &member in structure.body.unwrap_or_default() {
                let alignment = if structure.packed { 1 } else { self.abi_alignment(member) };
                end = align_up(end, alignment).saturating_add(self.size(member));
                strictest = strictest.max(alignment);
            }
            return align_up(end, strictest).saturating_mul(8);
        }
        match ty {
            _ if types::is_ptr(ty) => self.pointer(ty)[0],
            _ if types::is_float(ty) => 128,
            _ => 0,
        }
    }

    /// In bytes, like the alignments.
    pub fn size(&self, ty: Type) -> u64 {
        self.size_in_bits(ty).div_ceil(8)
    }

    pub fn abi_alignment(&self, ty: Type) -> u64 {
        self.alignment(ty, Alignment::Abi)
    }

    pub fn preferred_alignment(&self, ty: Type) -> u64 {
        self.alignment(ty, Alignment::Preferred)
    }

    fn alignment(&self, ty: Type, which: Alignment) -> u64 {
        let stated = |entry: Attr| {
            let numbers = numbers(entry);
            Some(*if which == Alignment::Abi { numbers.first() } else { numbers.last() }? / 8)
        };
        let natural = || power_of_two_above(self.size(ty));
        match ty.kind() {
            TypeKind::Index => self.alignment(Type::int(self.index_bits()), which),
            TypeKind::Complex(part) => self.alignment(part, which),
            TypeKind::Integer(width, _) => {
                let known = self.type_entries().filter(|(key, _)| key.is_integer());
                // The narrowest entry that is wide enough, or else the widest.
                let nearest =
                    known.min_by_key(|(key, _)| (key.storage_width() < width, key.storage_width().abs_diff(width)));
                let default = || if which == Alignment::Abi && width >= 64 { 4 } else { natural() };
                nearest.and_then(|(_, entry)| stated(entry)).unwrap_or_else(default)
            }
            TypeKind::Float(_) => self.entry_for(ty).and_then(stated).unwrap_or_else(natural),
            _ if types::is_ptr(ty) => self.pointer(ty)[if which == Alignment::Abi { 1 } else { 2 }] / 8,
            _ => match (types::as_array(ty), types::as_struct(ty)) {
                (Some((element, _)), _) => self.alignment(element, which),
                (_, Some(structure)) if structure.packed && which == Alignment::Abi => 1,
                (_, Some(structure)) => {
                    let members = structure.body.unwrap_or_default().iter().map(|&member| self.abi_alignment(member));
                    members.chain(self.entry_for(types::structure(&[])).and_then(stated)).fold(1, u64::max)
                }
                _ => natural(),
            },
        }
    }
}
