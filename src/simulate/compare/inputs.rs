//! Seeded arguments and launches: small values that keep most functions defined, and the edges of each type.

use std::borrow::Cow;

use fastrand::Rng;

use super::callables::Callable;
use super::signature::{Item, Signature};
use super::sizes::{Guess, guesses};
use crate::dialects::common::strided::Strided;
use crate::dialects::linalg::Structured;
use crate::ir::{DYNAMIC, Float, FloatKind, Op, Type, joined};
use crate::lint::launch_sizes::Promises;
use crate::rewrite::ConstantOp;
use crate::simulate::coder::{Coded, layout};
use crate::simulate::machine::descriptor::Descriptor;
use crate::simulate::machine::registers::{Scalar, signed};
use crate::spec::prelude::*;

const MOST_BUFFER_BYTES: i64 = 1 << 26;
/// A longer buffer repeats its elements. It is a prime, so that no likely stride meets the same ones.
const PERIOD: i64 = 8191;
/// Of the memory behind a pointer, whose size nothing states.
const POINTER_ELEMENTS: i64 = 4096;
/// Of a memref with open sizes, unless a flag chooses them.
const USUAL_ELEMENTS: f64 = 4096.0;
const HOST_SIZES: &[i64] = &[8, 16, 5, 32, 8, 1, 13, 64, 0, 4, 3];
/// The work of an op on tensors may grow with a high power of the size.
const TENSOR_SIZES: &[i64] = &[4, 3, 2, 5, 8, 1, 4, 0, 6, 16];
const KERNEL_SIZES: &[i64] = &[256, 128, 64, 100, 32, 16, 7];
/// Each is a grid and a block.
const LAUNCHES: &[[[u32; 3]; 2]] = &[
    [[1, 1, 1], [64, 1, 1]],
    [[1, 1, 1], [1, 1, 1]],
    [[2, 1, 1], [64, 1, 1]],
    [[1, 1, 1], [32, 1, 1]],
    [[2, 2, 1], [8, 8, 1]],
    [[1, 1, 1], [128, 1, 1]],
    [[1, 1, 1], [96, 1, 1]],
    [[2, 1, 1], [4, 1, 1]],
    [[1, 1, 1], [16, 16, 1]],
];

/// What the user has fixed.
#[derive(Clone, Copy, Default)]
pub struct Choices {
    /// Of each open dimension.
    pub size: Option<i64>,
    pub grid: Option<[u32; 3]>,
    pub block: Option<[u32; 3]>,
}

#[derive(Clone)]
pub struct Buffer {
    pub element: Type,
    pub bytes: Vec<u8>,
    /// Its `aligned` is an offset into the bytes.
    pub view: Descriptor,
}

impl Buffer {
    /// A form that takes a tensor gets the same elements with no gaps.
    pub fn as_taken(&self, item: &Item, side: usize) -> Cow<'_, Buffer> {
        if !matches!(item, Item::Tensor { buffer, is_value, .. } if is_value[side] && buffer.layout().is_some()) {
            return Cow::Borrowed(self);
        }
        let size = layout::extent(self.element).map_or(0, |it| it.size);
        let element = |at: Vec<i64>| &self.bytes[self.view.address(&at, size) as usize..][..size as usize];
        let bytes = layout::positions(&self.view.sizes).flat_map(element).copied().collect();
        Cow::Owned(Buffer { element: self.element, bytes, view: Descriptor::dense(0, self.view.sizes.clone()) })
    }
}

pub enum Argument {
    Scalars(Vec<(Scalar, u128)>),
    Buffer(Buffer),
}

pub struct Input {
    pub arguments: Vec<Argument>,
    /// The grid, a block and a cluster.
    pub launch: Option<[[u32; 3]; 3]>,
}

pub struct Inputs<'s> {
    items: &'s [Item],
    /// The integers that the code mentions, which it may treat specially.
    constants: Vec<i64>,
    /// The sizes of the grid, a block and a cluster that are fixed, for a kernel.
    launch: Option<[Option<[u32; 3]>; 3]>,
    size: Option<i64>,
    sizes: &'static [i64],
    /// For each argument of the first form.
    guesses: Vec<Vec<Guess>>,
    has_moderate_floats: bool,
    has_narrow_indices: bool,
}

/// How one input is drawn.
struct Draw<'r> {
    random: &'r mut Rng,
    /// In percent; of indices, and of other scalars.
    edges: [u8; 2],
    size: i64,
    follows_guesses: bool,
}

pub fn show(ty: Scalar, bits: u128) -> String {
    match ty {
        Scalar::Int(1) => (bits == 1).to_string(),
        Scalar::Int(_) => signed(bits, ty.sign_bit()).to_string(),
        Scalar::Float(kind) if kind.width() <= 32 => {
            format!("{:?}", f32::from_bits(Float { kind, bits }.convert(FloatKind::F32).bits as u32))
        }
        Scalar::Float(kind) => {
            format!("{:?}", f64::from_bits(Float { kind, bits }.convert(FloatKind::F64).bits as u64))
        }
    }
}

/// Each scalar of a type in memory, with the number of its first bit.
pub fn fields(element: Type) -> Coded<Vec<(usize, Scalar)>> {
    let mut runs = Vec::new();
    layout::scalars(element, 1).and_then(|_| layout::runs(element, 0, &mut runs))?;
    let place = |run: &layout::Run, index: usize| 8 * run.offset as usize + index * run.element.width() as usize;
    Ok(runs.iter().flat_map(|run| (0..run.count).map(move |index| (place(run, index), run.element))).collect())
}

pub fn bits_at(bytes: &[u8], (start, ty): (usize, Scalar)) -> u128 {
    let word = bytes.iter().skip(start / 8).take(16).rev().fold(0, |word, &byte| word << 8 | u128::from(byte));
    word >> (start % 8) & ty.ones()
}

impl<'s> Inputs<'s> {
    pub fn new<'a>(
        signature: &'s Signature,
        pair: &[Callable; 2],
        ops: impl Iterator<Item = Op<'a>>,
        has_moderate_floats: bool,
        choices: Choices,
    ) -> Inputs<'s> {
        let integers = |op: Op| {
            let cases = op.inherent_attrs().filter(|it| it.name == "cases").filter_map(|it| it.value.as_ints());
            cases
                .flatten()
                .copied()
                .chain(op.constant().and_then(|it| it.scalar_or_splat()?.as_i64()))
                .collect::<Vec<_>>()
        };
        let [block, grid, cluster] = Promises::of(pair[0].function).sizes();
        let [later_block, later_grid, _] = Promises::of(pair[1].function).sizes();
        let launch = [choices.grid.or(grid).or(later_grid), choices.block.or(block).or(later_block), cluster];
        let (items, ops): (_, Vec<_>) = (&signature.arguments.items, ops.collect());
        let has_tensors = items.iter().any(|it| matches!(it, Item::Tensor { .. }));
        let sizes = match pair[0].is_kernel {
            _ if has_tensors || ops.iter().any(|&op| Structured::of(op).is_some()) => TENSOR_SIZES,
            true => KERNEL_SIZES,
            false => HOST_SIZES,
        };
        let arguments = pair[0].function.region(0).arguments();
        Inputs {
            items,
            sizes,
            guesses: arguments.filter(|_| arguments.len() >= items.len()).map(guesses).collect(),
            constants: ops.into_iter().flat_map(integers).collect(),
            launch: pair[0].is_kernel.then_some(launch),
            size: choices.size,
            has_moderate_floats,
            has_narrow_indices: signature.arguments.is_narrowed() || signature.results.is_narrowed(),
        }
    }

    pub fn vary(&self) -> bool {
        !self.items.is_empty() || self.launch.is_some()
    }

    pub fn make(&self, number: u32, random: &mut Rng) -> Coded<Input> {
        const EDGES: [[u8; 2]; 5] = [[0, 0], [0, 50], [100, 100], [0, 100], [40, 40]];
        let number = number as usize;
        let size = self.size.unwrap_or(self.sizes[number / 2 % self.sizes.len()]);
        let follows_guesses = self.size.is_none() && number % 3 != 2;
        let mut draw = Draw { random, edges: EDGES[number % EDGES.len()], size, follows_guesses };
        let argument = |(position, item): (usize, &Item)| match *item {
            Item::Scalars(ty) => {
                let is_index = ty.element_or_self().is_index();
                let scalars = layout::scalars(ty, 1)?.into_iter().map(|ty| (ty, self.scalar(ty, is_index, &mut draw)));
                Ok(Argument::Scalars(scalars.collect()))
            }
            Item::MemRef(ty) | Item::Tensor { buffer: ty, .. } if ty.is_memref() => {
                self.buffer(ty, self.guesses.get(position).map_or(&[], Vec::as_slice), &mut draw)
            }
            Item::MemRef(ty) | Item::Tensor { buffer: ty, .. } => {
                self.buffer(Type::memref(&[DYNAMIC], ty.element_or_self(), None, None), &[], &mut draw)
            }
            Item::Pointer(element) => {
                self.buffer(Type::memref(&[self.size.unwrap_or(POINTER_ELEMENTS)], element, None, None), &[], &mut draw)
            }
        };
        let launch = self.launch.map(|[grid, block, cluster]| {
            let ([usual_grid, usual_block], cluster) = (LAUNCHES[number % LAUNCHES.len()], cluster.unwrap_or([1; 3]));
            let usual_grid = [0, 1, 2].map(|axis| usual_grid[axis].saturating_mul(cluster[axis]));
            [grid.unwrap_or(usual_grid), block.unwrap_or(usual_block), cluster]
        });
        Ok(Input { arguments: self.items.iter().enumerate().map(argument).collect::<Coded<_>>()?, launch })
    }

    fn scalar(&self, ty: Scalar, is_index: bool, draw: &mut Draw) -> u128 {
        let random = &mut *draw.random;
        let is_edge = random.u8(..100) < draw.edges[usize::from(!is_index)];
        let bits = match ty {
            Scalar::Float(kind) if is_edge && !self.has_moderate_floats => float_edge(kind, random),
            // Sums and products of a few of these are exact.
            Scalar::Float(kind) => {
                let least = if kind.has_sign_and_zero() { -8 } else { 1 };
                Float::from_f64(kind, f64::from(random.i8(least..=12)) / 4.0).bits
            }
            _ if is_edge && !(is_index && self.has_narrow_indices) => self.integer_edge(ty, random),
            _ => match random.u8(..8) {
                0 => draw.size as u128,
                1..=3 => random.u128(..3),
                4 if !is_index => random.i128(-4..0) as u128,
                _ => random.u128(..draw.size.clamp(2, 16) as u128),
            },
        };
        bits & ty.ones()
    }

    fn integer_edge(&self, ty: Scalar, random: &mut Rng) -> u128 {
        let constant = random.choice(&self.constants).map_or(0, |&it| i128::from(it) as u128);
        let base = match random.u8(..9) {
            0 => 0,
            1 | 2 => ty.sign_bit(),
            3 => 1 << random.u32(..ty.width()),
            4 => 1 << [7, 8, 15, 16, 31, 32][random.usize(..6)],
            5 => constant,
            6 => constant.wrapping_add(1 << 32),
            7 => random.i128(-16..16) as u128,
            _ => random.u128(..),
        };
        base.wrapping_add([0, 0, 1, u128::MAX][random.usize(..4)])
    }

    fn buffer(&self, ty: Type, guesses: &[Guess], draw: &mut Draw) -> Coded<Argument> {
        let open = ty.dims().iter().filter(|&&size| size == DYNAMIC).count();
        let most = self.size.unwrap_or(USUAL_ELEMENTS.powf(1.0 / open as f64).round() as i64);
        // Mostly all agree, as most functions need.
        let odds = if self.sizes == TENSOR_SIZES { 60 } else { 12 };
        let mut size = |dim: usize| {
            let guess = guesses.get(dim).filter(|_| draw.follows_guesses).unwrap_or(&Guess::USUAL);
            let extra = if self.size.is_none() && draw.random.u8(..odds) == 0 { 3 } else { 0 };
            guess.size(draw.size.min(most)).saturating_add(extra)
        };
        let sizes: Vec<i64> =
            ty.dims().iter().enumerate().map(|(dim, &it)| if it == DYNAMIC { size(dim) } else { it }).collect();
        let stated = ty.strides_and_offset().filter(|_| ty.layout().is_some());
        let (mut strides, mut span, mut least) = (vec![0; sizes.len()], 1i64, 0i64);
        let mut dense = 1i64;
        for (dim, &size) in sizes.iter().enumerate().rev() {
            strides[dim] = match stated.as_ref().map(|(strides, _)| strides[dim]) {
                None => dense,
                Some(DYNAMIC) => span.saturating_add(draw.random.i64(0..3)),
                Some(stride) => stride,
            };
            let reach = strides[dim].saturating_mul((size - 1).max(0));
            (span, least) = (span.saturating_add(reach.saturating_abs()), least.saturating_add(reach.min(0)));
            dense = dense.saturating_mul(size);
        }
        let offset = stated.map_or(0, |(_, offset)| if offset == DYNAMIC { draw.random.i64(0..4) } else { offset });
        let (element, first) = (ty.element_or_self(), offset.saturating_add(least));
        let (element_bytes, fields) = (layout::extent(element)?.size as i64, fields(element)?);
        let count = if sizes.contains(&0) { 0 } else { first.max(0).saturating_add(span) };
        if count.max(dense).saturating_mul(element_bytes) > MOST_BUFFER_BYTES {
            return Err(format!("a {ty} has more than the {MOST_BUFFER_BYTES} bytes that an input may have"));
        }
        let mut bytes = vec![0; (count.min(PERIOD) * element_bytes) as usize];
        for place in bytes.chunks_mut(element_bytes.max(1) as usize) {
            for &(start, scalar) in &fields {
                let word = (self.scalar(scalar, element.is_index(), draw) << (start % 8)).to_le_bytes();
                place[start / 8..].iter_mut().zip(word).for_each(|(byte, bits)| *byte |= bits);
            }
        }
        bytes = bytes.repeat((count as usize).div_ceil(PERIOD as usize));
        bytes.truncate((count * element_bytes) as usize);
        let aligned = first.min(0).unsigned_abs().wrapping_mul(element_bytes as u64);
        Ok(Argument::Buffer(Buffer { element, bytes, view: Descriptor { aligned, offset, sizes, strides } }))
    }
}

fn float_edge(kind: FloatKind, random: &mut Rng) -> u128 {
    const NOTABLE: &[f64] = &[0.0, 1.0, 0.5, 1.5, 2.5, 0.75, 0.1, 1e-20, 3e9, f64::INFINITY, f64::NAN];
    let magnitude = match random.u8(..8) {
        0 => Float::largest(kind),
        1 => Float { kind, bits: random.u128(1..4) },
        2 => Float::from_f64(kind, random.f64() * 8.0),
        3 => Float::from_f64(kind, random.f64() * 2f64.powi(random.i32(-40..40))),
        _ => Float::from_f64(kind, NOTABLE[random.usize(..NOTABLE.len())]),
    };
    if kind.has_sign_and_zero() && random.bool() { -magnitude } else { magnitude }.bits
}

fn listed(values: impl Iterator<Item = String>) -> String {
    const MOST_SHOWN: usize = 16;
    let shown =
        values.take(MOST_SHOWN + 1).enumerate().map(|(at, it)| if at == MOST_SHOWN { "...".into() } else { it });
    format!("[{}]", joined(shown, ", "))
}

impl Input {
    pub fn bytes(&self) -> u64 {
        self.arguments.iter().map(|it| if let Argument::Buffer(it) = it { it.bytes.len() as u64 } else { 0 }).sum()
    }

    pub fn describe(&self) -> Vec<String> {
        let value = |argument: &Argument| match argument {
            Argument::Scalars(scalars) if let [(ty, bits)] = scalars[..] => show(ty, bits),
            Argument::Scalars(scalars) => listed(scalars.iter().map(|&(ty, bits)| show(ty, bits))),
            Argument::Buffer(Buffer { element, bytes, view }) => {
                let (fields, size) =
                    (fields(*element).unwrap_or_default(), layout::extent(*element).map_or(1, |it| it.size));
                let elements = bytes.chunks(size.max(1) as usize);
                let values =
                    elements.flat_map(|place| fields.iter().map(|&field| show(field.1, bits_at(place, field))));
                let Descriptor { sizes, strides, offset, .. } = view;
                format!("sizes {sizes:?}, strides {strides:?} and offset {offset} in {}", listed(values))
            }
        };
        let launch = self.launch.map(|[grid, block, _]| format!("grid {grid:?}, block {block:?}"));
        let arguments = self.arguments.iter().enumerate().map(|(at, it)| format!("argument {at}: {}", value(it)));
        launch.into_iter().chain(arguments).collect()
    }
}
