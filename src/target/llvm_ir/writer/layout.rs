//! LLVM's data layout: the sizes and alignments that instructions default to and constants fold with.

use std::collections::BTreeMap;

use super::{Module, Shape};
use crate::ir::{Name, Type};

/// In bytes.
#[derive(Clone, Copy)]
struct Alignment {
    abi: u64,
    preferred: u64,
}

#[derive(Clone, Copy)]
struct PointerSpec {
    bits: u32,
    index_bits: u32,
    alignment: Alignment,
}

pub struct DataLayout {
    pub(super) text: Option<Name>,
    pub(super) is_big_endian: bool,
    pub program_address_space: u32,
    pub alloca_address_space: u32,
    pub globals_address_space: u32,
    pub(super) non_integral_spaces: Vec<u32>,
    /// By the letter of the specification (`i`, `f`, `v`, `a`) and the width.
    alignments: BTreeMap<(char, u64), Alignment>,
    pointers: BTreeMap<u32, PointerSpec>,
}

impl Default for DataLayout {
    fn default() -> Self {
        let natural = |bits: u64| Alignment { abi: bits.div_ceil(8), preferred: bits.div_ceil(8) };
        let widths = [('i', &[1, 8, 16, 32][..]), ('f', &[16, 32, 64, 128]), ('v', &[64, 128])];
        let natural_specs =
            widths.iter().flat_map(|&(kind, widths)| widths.iter().map(move |&bits| ((kind, bits), natural(bits))));
        let others = [(('i', 64), Alignment { abi: 4, preferred: 8 }), (('a', 0), Alignment { abi: 1, preferred: 8 })];
        Self {
            text: None,
            is_big_endian: false,
            program_address_space: 0,
            alloca_address_space: 0,
            globals_address_space: 0,
            non_integral_spaces: Vec::new(),
            alignments: natural_specs.chain(others).collect(),
            pointers: [(0, PointerSpec { bits: 64, index_bits: 64, alignment: natural(64) })].into(),
        }
    }
}

impl DataLayout {
    /// Takes a layout string that the verifier has passed, and ignores what has no bearing on sizes.
    pub fn parse(text: Name) -> Self {
        let mut layout = Self { text: Some(text).filter(|text| !text.bytes().is_empty()), ..Self::default() };
        for spec in text.as_str().split('-') {
            let (letters, numbers) =
                spec.split_at(spec.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(spec.len()));
            let numbers: Vec<u32> = numbers.split(':').map(|number| number.parse().unwrap_or(0)).collect();
            let alignment = |at: usize| {
                let bytes = |at: usize| numbers.get(at).map(|&bits| u64::from(bits / 8).next_power_of_two());
                Alignment { abi: bytes(at).unwrap_or(1), preferred: bytes(at + 1).or(bytes(at)).unwrap_or(1) }
            };
            match letters.chars().next() {
                Some('e' | 'E') => layout.is_big_endian = letters == "E",
                Some('P') => layout.program_address_space = numbers[0],
                Some('A') => layout.alloca_address_space = numbers[0],
                Some('G') => layout.globals_address_space = numbers[0],
                Some('n') if letters == "ni" => layout.non_integral_spaces.extend(&numbers[1..]),
                Some(kind @ ('i' | 'f' | 'v' | 'a')) => {
                    _ = layout.alignments.insert((kind, numbers[0].into()), alignment(1))
                }
                Some('p') => {
                    let bits = numbers.get(1).copied().unwrap_or(64).clamp(1, Type::MAX_INTEGER_WIDTH);
                    let index_bits = numbers.get(4).copied().unwrap_or(bits).clamp(1, bits);
                    layout.pointers.insert(numbers[0], PointerSpec { bits, index_bits, alignment: alignment(2) });
                }
                _ => {}
            }
        }
        layout
    }

    fn pointer(&self, space: u32) -> PointerSpec {
        *self.pointers.get(&space).unwrap_or(&self.pointers[&0])
    }

    /// The integer that is as wide as a pointer.
    pub fn pointer_sized(&self, space: u32) -> Type {
        Type::int(self.pointer(space).bits)
    }

    pub(super) fn index_type(&self, space: u32) -> Type {
        Type::int(self.pointer(space).index_bits)
    }

    fn exact_or_natural(&self, kind: char, bits: u64) -> Alignment {
        let natural = bits.div_ceil(8).next_power_of_two();
        self.alignments.get(&(kind, bits)).copied().unwrap_or(Alignment { abi: natural, preferred: natural })
    }

    /// That of the narrowest listed integer that is wide enough, else of the widest.
    fn integer(&self, bits: u64) -> Alignment {
        let wider = self.alignments.range(('i', bits)..=('i', u64::MAX)).next();
        let widest = || self.alignments.range(..=('i', u64::MAX)).next_back();
        *wider.or_else(widest).expect("the defaults list integers").1
    }
}

/// A type's size and alignment. For a scalable vector, the size is the least.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    bits: u64,
    alignment: Alignment,
}

impl Extent {
    fn allocated_bytes(self) -> u64 {
        align_to(self.bits.div_ceil(8), self.alignment.abi)
    }
}

fn align_to(offset: u64, alignment: u64) -> u64 {
    offset.wrapping_add(alignment - 1) & !(alignment - 1)
}

impl Module {
    fn extent(&self, ty: Type) -> Extent {
        let layout = &self.layout;
        let sized = |kind, bits| Extent { bits, alignment: layout.exact_or_natural(kind, bits) };
        match Shape::of(ty) {
            Shape::Integer(bits) => Extent { bits: bits.into(), alignment: layout.integer(bits.into()) },
            Shape::Float(kind) => sized('f', kind.width().into()),
            Shape::Simple("ppc_fp128") => sized('f', 128),
            Shape::Simple("x86_amx") => Extent { bits: 8192, alignment: Alignment { abi: 64, preferred: 64 } },
            Shape::Pointer(space) => {
                Extent { bits: layout.pointer(space).bits.into(), alignment: layout.pointer(space).alignment }
            }
            Shape::Vector { length, element, .. } => sized('v', length.wrapping_mul(self.extent(element).bits)),
            Shape::Array(length, element) => {
                let element = self.extent(element);
                Extent { bits: length.wrapping_mul(element.allocated_bytes()).wrapping_mul(8), ..element }
            }
            Shape::Struct { .. } => self.struct_extent(ty),
            Shape::Target { name, .. } if name.as_str().starts_with("spirv.") => self.extent(super::pointer(0)),
            Shape::Target { name, .. } if name == "aarch64.svcount" => sized('v', 16),
            Shape::Target { name, .. } if name == "amdgcn.named.barrier" => sized('v', 128),
            _ => Extent { bits: 0, alignment: Alignment { abi: 1, preferred: 1 } },
        }
    }

    fn struct_extent(&self, ty: Type) -> Extent {
        if let Some(&known) = self.types.extents.borrow().get(&ty) {
            return known;
        }
        // Ends the descent into a struct that holds itself.
        self.types.extents.borrow_mut().insert(ty, Extent { bits: 0, alignment: Alignment { abi: 1, preferred: 1 } });
        let (fields, is_packed) = self.fields(ty).unwrap_or_default();
        let strictest = fields.iter().filter(|_| !is_packed).map(|&field| self.abi_alignment(field)).max().unwrap_or(1);
        let least = self.layout.alignments[&('a', 0)];
        let abi = if is_packed { 1 } else { strictest.max(least.abi) };
        let bits = align_to(self.field_offset(ty, fields.len()), strictest).wrapping_mul(8);
        let extent = Extent { bits, alignment: Alignment { abi, preferred: strictest.max(least.preferred) } };
        self.types.extents.borrow_mut().insert(ty, extent);
        extent
    }

    /// Past the last field, where that ends.
    pub(super) fn field_offset(&self, ty: Type, index: usize) -> u64 {
        let (fields, is_packed) = self.fields(ty).unwrap_or_default();
        let start = |end, field| if is_packed { end } else { align_to(end, self.abi_alignment(field)) };
        let end =
            fields.iter().take(index).fold(0, |end, &field| start(end, field).wrapping_add(self.allocated_size(field)));
        fields.get(index).map_or(end, |&field| start(end, field))
    }

    pub fn abi_alignment(&self, ty: Type) -> u64 {
        self.extent(ty).alignment.abi
    }

    pub fn preferred_alignment(&self, ty: Type) -> u64 {
        self.extent(ty).alignment.preferred
    }

    pub fn stored_size(&self, ty: Type) -> u64 {
        self.extent(ty).bits.div_ceil(8)
    }

    pub(super) fn allocated_size(&self, ty: Type) -> u64 {
        self.extent(ty).allocated_bytes()
    }
}
