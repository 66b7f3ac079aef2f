//! `vector.transfer_read` and `vector.transfer_write`: their syntax, their rules, and one view of both.

use super::memory::verify_index_count;
use super::shape::{Dim, row_length, vector_of};
use super::{bits_of, ensure};
use crate::ir::{AffineMap, Attr, Op, OpState, Result, Span, Type, Value, Values};
use crate::rewrite::ConstantValue;
use crate::spec::ops::vector::{TRANSFER_READ, TransferRead};
use crate::spec::prelude::*;
use crate::spec::{Effect, EffectKind, EffectList, field};
use crate::syntax::{Delimiter, OpParser, OpPrinter, OperandRef, Token};

/// A read or a write.
#[derive(Clone, Copy)]
pub struct Transfer<'a> {
    pub op: Op<'a>,
    pub base: Value<'a>,
    pub indices: Values<'a>,
    pub mask: Option<Value<'a>>,
    /// What is read or written.
    pub vector: Value<'a>,
    /// For each dimension of the vector, the dimension of the base that it runs along, or 0 where it repeats.
    pub map: AffineMap<'static>,
}

impl<'a> Transfer<'a> {
    pub fn of(op: Op<'a>) -> Transfer<'a> {
        let vector = if op.is(TRANSFER_READ) { op.result(0) } else { op.operand(0) };
        let map = permutation_map(op).unwrap_or(AffineMap { dims: 0, symbols: 0, results: &[] });
        Transfer {
            op,
            base: op.operand_named(field::base),
            indices: op.group(field::indices),
            mask: op.optional(field::mask),
            vector,
            map,
        }
    }

    pub fn in_bounds(self) -> impl ExactSizeIterator<Item = bool> + Clone + use<> {
        self.op.array(field::in_bounds).iter().map(|flag| flag.as_bool() == Some(true))
    }

    pub fn is_in_bounds(self) -> bool {
        self.in_bounds().all(|inside| inside)
    }

    /// Whether both would cover the same elements of one base, masks aside.
    pub fn has_same_place(self, other: Transfer) -> bool {
        self.indices.ids() == other.indices.ids() && self.map == other.map && self.vector.ty() == other.vector.ty()
    }

    /// Whether constant indices show that they would cover different elements of one base.
    pub fn is_apart_from(self, other: Transfer) -> bool {
        let leading = self.indices.len().saturating_sub(self.map.results.len());
        let lengths = std::iter::repeat_n(&1, leading).chain(self.vector.ty().dims());
        let distance = |(a, b): (Value, Value)| Some(a.constant_int()?.abs_diff(b.constant_int()?));
        let mut gaps = self.indices.zip(other.indices).map(distance).zip(lengths);
        self.vector.ty() == other.vector.ty() && gaps.any(|(gap, &length)| gap >= Some(length as u64))
    }
}

pub fn permutation_map(op: Op) -> Option<AffineMap<'static>> {
    op.attr(field::permutation_map)?.as_affine_map()
}

pub fn in_bounds_attr(flags: impl IntoIterator<Item = bool>) -> Attr {
    Attr::array(&flags.into_iter().map(Attr::bool).collect::<Vec<_>>())
}

/// A mask has the base's order of dimensions, and none for those that repeat. `None` where the map is malformed.
pub fn mask_type(vector: Type, map: AffineMap) -> Option<Type> {
    let sources = map.without_unused_dims().inverse_permutation()?;
    let dim = |index: usize| (vector.is_vector() && index < vector.rank()).then(|| Dim::of(vector, index));
    let dims: Vec<Dim> = sources.results.iter().map(|source| dim(source.as_dim()?)).collect::<Option<_>>()?;
    Some(vector_of(if dims.is_empty() { vec![Dim::UNIT] } else { dims }, Type::I1))
}

pub fn is_on_tensor(op: Op) -> bool {
    op.type_of(field::base).is_tensor()
}

pub fn effects(op: Op, effects: &mut EffectList) {
    let kind = if op.is(TRANSFER_READ) { EffectKind::Read } else { EffectKind::Write };
    effects.extend((!is_on_tensor(op)).then(|| Effect { kind, value: Some(op.operand_named(field::base).id) }));
}

fn is_memref_or_ranked_tensor(ty: Type) -> bool {
    !ty.is_vector() && ty.shape().is_some()
}

/// What both syntaxes end with: an optional mask, the attributes and two types.
struct Ending {
    mask: Option<OperandRef>,
    types: Span,
    base: Type,
    vector: Type,
    map: AffineMap<'static>,
}

impl Ending {
    fn parse(parser: &mut OpParser, state: &mut OpState) -> Result<Ending> {
        let mask = parser.eat(Token::Comma).then(|| parser.operand()).transpose()?;
        parser.attr_dict(state)?;
        let types = parser.span();
        let &[first, second] = &parser.colon_types()?[..] else {
            return Err(parser.error_at(types, "requires two types"));
        };
        let is_read = state.kind == TRANSFER_READ;
        let (base, vector) = if is_read { (first, second) } else { (second, first) };
        let bad_base = (!is_memref_or_ranked_tensor(base)).then_some("requires memref or ranked tensor type");
        let bad_vector = (!vector.is_vector()).then_some("requires vector type");
        if let Some(message) = if is_read { bad_base.or(bad_vector) } else { bad_vector.or(bad_base) } {
            return Err(parser.error_at(types, message));
        }
        let map = match state.get_attr(field::permutation_map) {
            Some(map) => map.as_affine_map().ok_or("expected permutation_map to be an affine map"),
            None => default_map(base, vector)
                .ok_or("expected a custom permutation_map when rank(source) != rank(destination)"),
        };
        let map = map.map_err(|message| parser.error_at(types, message))?;
        state.set_attr(field::permutation_map, map.to_attr());
        if state.get_attr(field::in_bounds).is_none() {
            state.set_attr(field::in_bounds, in_bounds_attr(map.results.iter().map(|_| false)));
        }
        Ok(Ending { mask, types, base, vector, map })
    }

    fn add_mask(&self, parser: &mut OpParser, state: &mut OpState) -> Result {
        let Some(mask) = self.mask else { return Ok(()) };
        if self.base.element_or_self().is_vector() {
            return Err(parser.error_at(mask.span, "does not support masks with vector element type"));
        }
        if self.vector.rank() != self.map.results.len() {
            let message = "expected the same rank for the vector and the results of the permutation map";
            return Err(parser.error_at(self.types, message));
        }
        let ty = mask_type(self.vector, self.map).ok_or_else(|| parser.error_at(self.types, NOT_A_PROJECTION))?;
        parser.add_operands(state, &[mask], ty)
    }
}

const NOT_A_PROJECTION: &str =
    "requires a projected permutation_map (at most one dim or the zero constant can appear in each result)";

/// The map that runs the vector along the base's last dimensions.
fn default_map(base: Type, vector: Type) -> Option<AffineMap<'static>> {
    let element = base.element_or_self();
    let rank = vector.rank().checked_sub(if element.is_vector() { element.rank() } else { 0 })?;
    (rank <= base.rank()).then(|| match base.rank() == 0 && vector.dims() == [1] {
        true => AffineMap::constant(0),
        false => AffineMap::minor_identity(base.rank(), rank),
    })
}

pub fn parse_read(parser: &mut OpParser, state: &mut OpState) -> Result {
    let base = parser.operand()?;
    let indices = parser.operands(Delimiter::Square)?;
    parser.expect(Token::Comma)?;
    let padding = parser.operand()?;
    let ending = Ending::parse(parser, state)?;
    parser.add_operands(state, &[base], ending.base)?;
    parser.add_operands(state, &indices, Type::INDEX)?;
    parser.add_operands(state, &[padding], ending.base.element_or_self())?;
    state.result_types.push(ending.vector);
    ending.add_mask(parser, state)
}

pub fn parse_write(parser: &mut OpParser, state: &mut OpState) -> Result {
    let vector = parser.operand()?;
    parser.expect(Token::Comma)?;
    let base = parser.operand()?;
    let indices = parser.operands(Delimiter::Square)?;
    let ending = Ending::parse(parser, state)?;
    parser.add_operands(state, &[vector], ending.vector)?;
    parser.add_operands(state, &[base], ending.base)?;
    parser.add_operands(state, &indices, Type::INDEX)?;
    state.result_types.extend(ending.base.is_tensor().then_some(ending.base));
    ending.add_mask(parser, state)
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let transfer = Transfer::of(op);
    let indices = op.group_range(field::indices);
    printer.text(" ");
    printer.operands(op.operands().slice(..indices.start));
    printer.text("[");
    printer.operands(transfer.indices);
    printer.text("]");
    for operand in op.operands().slice(indices.end..) {
        printer.text(", ");
        printer.operand(operand);
    }
    let implied_map =
        if transfer.map.is_minor_identity() { field::permutation_map } else { field::operandSegmentSizes };
    let implied_bounds =
        if transfer.in_bounds().any(|inside| inside) { field::operandSegmentSizes } else { field::in_bounds };
    printer.attr_dict(op, &[field::operandSegmentSizes, implied_map, implied_bounds]);
    printer.text(" : ");
    let (base, vector) = (transfer.base.ty(), transfer.vector.ty());
    printer.types(if op.is(TRANSFER_READ) { [base, vector] } else { [vector, base] });
}

fn verify_shapes(transfer: Transfer) -> Result {
    let Transfer { op, map, .. } = transfer;
    let (base, vector) = (transfer.base.ty(), transfer.vector.ty());
    ensure!(op, op.discardable_attr("masked").is_none(), "masked attribute has been removed. Use in_bounds instead.");
    ensure!(op, is_memref_or_ranked_tensor(base), "requires source to be a memref or ranked tensor type");

    let element = base.element_or_self();
    let row_bits = |ty: Type| match ty.is_vector() {
        true => bits_of(op, ty.element_or_self()) * row_length(ty) as u128,
        false => bits_of(op, ty),
    };
    ensure!(
        op,
        row_bits(vector).is_multiple_of(row_bits(element)),
        "requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the {}",
        if element.is_vector() { "minor 1-D vector of the source" } else { "source element type" }
    );
    let element_rank = if element.is_vector() { element.rank() } else { 0 };
    ensure!(op, element_rank <= vector.rank(), "requires source vector element and vector result ranks to match.");
    let covers_vector = map.results.len() == vector.rank() - element_rank;
    ensure!(op, covers_vector, "requires a permutation_map with result dims of the same rank as the vector type");
    ensure!(op, !element.is_vector() || transfer.mask.is_none(), "does not support masks with vector element type");
    ensure!(op, map.symbols == 0, "requires permutation_map without symbols");
    let covers_base = map.dims == base.rank();
    ensure!(op, covers_base, "requires a permutation_map with input dims of the same rank as the source type");

    if let Some((given, inferred)) = transfer.mask.and_then(|mask| Some((mask.ty(), mask_type(vector, map)?))) {
        ensure!(
            op,
            given == inferred,
            "inferred mask type ('{inferred}') and mask operand type ('{given}') don't match"
        );
    }
    ensure!(
        op,
        transfer.in_bounds().len() == map.results.len(),
        "expects the in_bounds attr of same rank as permutation_map results: {} vs inBounds of size: {}",
        map.to_attr(),
        transfer.in_bounds().len()
    );
    Ok(())
}

fn verify_map(op: Op, map: AffineMap) -> Result {
    for (index, result) in map.results.iter().enumerate().filter(|(_, result)| result.as_constant() != Some(0)) {
        ensure!(op, result.as_dim().is_some(), "{NOT_A_PROJECTION}");
        let is_new = !map.results[..index].contains(result);
        ensure!(op, is_new, "requires a permutation_map that is a permutation (found one dim used more than once)");
    }
    Ok(())
}

pub fn verify_read(op: Op) -> Result {
    let transfer = Transfer::of(op);
    verify_index_count(op, transfer.indices.len(), transfer.base.ty())?;
    verify_shapes(transfer)?;
    let (element, padding) = (transfer.base.ty().element_or_self(), TransferRead(op).padding().ty());
    if element.is_vector() {
        ensure!(op, padding == element, "requires source element type and padding type to match.");
    } else {
        let fits_vector = padding.is_integer_or_index() || padding.is_float() || padding.has_trait("vector_element");
        ensure!(op, fits_vector, "requires valid padding vector elemental type");
        ensure!(op, padding == element, "requires formal padding and source of the same elemental type");
    }
    verify_map(op, transfer.map)
}

pub fn verify_write(op: Op) -> Result {
    let transfer = Transfer::of(op);
    let base = transfer.base.ty();
    verify_index_count(op, transfer.indices.len(), base)?;
    let repeats = transfer.map.results.iter().any(|result| result.as_constant() == Some(0));
    ensure!(op, !repeats, "should not have broadcast dimensions");
    verify_shapes(transfer)?;
    verify_map(op, transfer.map)?;
    let (results, tensors) = (op.results().len(), usize::from(base.is_tensor()));
    let expected = "expected the number of tensor results";
    ensure!(op, results == tensors, "{expected} ({results}) to be equal to the number of output tensors ({tensors})");
    if let Some(result) = op.results().types().find(|&result| result != base) {
        let expected = format!("expected type of operand #1 ('{base}') to match type of corresponding result");
        return Err(op.error(format!("{expected} ('{result}')")));
    }
    Ok(())
}
