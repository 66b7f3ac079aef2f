//! `vector.contract`: its syntax, its rules, and a plain description of its loops.

use smallvec::SmallVec;

use super::ensure;
use super::reduce::{can_combine, kind_of, verify_has_kind};
use super::shape::{Dim, Ints, resized, vector_of};
use crate::ir::{AffineMap, Attr, Loc, NamedAttr, Op, OpState, Result, Type};
use crate::spec::attrs::vector::ITERATOR_TYPE;
use crate::spec::cases::{Case, IteratorType};
use crate::spec::ops::vector::{CONTRACT, Contract};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
use crate::syntax::{Delimiter, OpParser, OpPrinter, Token};

/// The attributes that stand before the operands.
const LEADING: [FieldName; 3] = [field::indexing_maps, field::iterator_types, field::kind];

/// The loop nest that a contraction stands for.
#[derive(Clone)]
pub struct Loops {
    /// For the left, right and accumulated operand, the loop that runs along each dimension.
    pub indexing: [SmallVec<[usize; 6]>; 3],
    /// For each loop, whether it reduces.
    pub reduces: SmallVec<[bool; 6]>,
}

impl Loops {
    /// `None` only for an op that is not valid.
    pub fn of(op: Op) -> Option<Loops> {
        let &[lhs, rhs, acc] = Contract(op).indexing_maps() else { return None };
        let loops =
            |map: Attr| map.as_affine_map()?.results.iter().map(|result| result.as_dim()).collect::<Option<_>>();
        let reduces = Contract(op)
            .iterator_types()
            .iter()
            .map(|kind| kind.case_of(ITERATOR_TYPE) == Some(IteratorType::Reduction))
            .collect();
        Some(Loops { indexing: [loops(lhs)?, loops(rhs)?, loops(acc)?], reduces })
    }

    /// The dimension of an operand that a loop runs along.
    pub fn dimension(&self, operand: usize, level: usize) -> Option<usize> {
        self.indexing[operand].iter().position(|&own| own == level)
    }

    /// For each reducing loop, or each parallel one, that runs along both factors: their two dimensions.
    pub fn shared(&self, reducing: bool) -> impl Iterator<Item = (usize, usize)> + Clone {
        let levels = (0..self.reduces.len()).filter(move |&level| self.reduces[level] == reducing);
        levels.filter_map(|level| self.dimension(0, level).zip(self.dimension(1, level)))
    }

    /// The length of a loop, from the factors of `op`.
    pub fn extent(&self, op: Op, level: usize) -> Option<Dim> {
        [1, 0].into_iter().find_map(|operand| {
            let ty = op.operands().get(operand)?.ty();
            self.dimension(operand, level)
                .filter(|&index| ty.is_vector() && index < ty.rank())
                .map(|index| Dim::of(ty, index))
        })
    }

    pub fn without(&self, level: usize) -> Loops {
        let renumbered = |levels: &SmallVec<[usize; 6]>| {
            levels.iter().filter(|&&own| own != level).map(|&own| own - usize::from(own > level)).collect()
        };
        let mut reduces = self.reduces.clone();
        reduces.remove(level);
        Loops { indexing: self.indexing.each_ref().map(renumbered), reduces }
    }

    /// A contraction that adds, still without operands and result.
    pub fn state(&self, loc: Loc) -> OpState {
        let maps = self.indexing.clone().map(|levels| AffineMap::of_dims(self.reduces.len(), levels).to_attr());
        let kind = |&reduces: &bool| {
            Attr::of_case(ITERATOR_TYPE, if reduces { IteratorType::Reduction } else { IteratorType::Parallel })
        };
        let kinds: Vec<Attr> = self.reduces.iter().map(kind).collect();
        OpState::new(CONTRACT, loc)
            .attr(field::indexing_maps, Attr::array(&maps))
            .attr(field::iterator_types, Attr::array(&kinds))
    }

    pub fn mask_type(&self, op: Op) -> Option<Type> {
        let extents: Option<Vec<Dim>> = (0..self.reduces.len()).map(|level| self.extent(op, level)).collect();
        Some(vector_of(extents?, Type::I1))
    }
}

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let start = parser.span();
    let leading = parser.attr_where(None, |attr| attr.as_dictionary().is_some())?;
    let mut operands = vec![parser.operand()?];
    for _ in 0..2 {
        parser.expect(Token::Comma)?;
        operands.push(parser.operand()?);
    }
    let masks = if parser.eat(Token::Comma) { parser.operands(Delimiter::None)? } else { vec![] };
    parser.attr_dict(state)?;
    let types = parser.colon_types()?;
    parser.expect_keyword("into")?;
    let result = parser.ty()?;
    let &[lhs, rhs, ..] = &types[..] else { return Err(parser.error_at_name("expected the types of two operands")) };
    parser.add_typed_operands(state, &operands, &[lhs, rhs, result], start)?;
    state.result_types.push(result);
    state.attributes.extend_from_slice(leading.as_dictionary().unwrap_or_default());

    let iterators = state.attributes.iter_mut().find(|entry| entry.name == "iterator_types");
    let Some((words, iterators)) = iterators.and_then(|entry| Some((entry.value.as_array()?, entry))) else {
        return Err(parser.error_at(start, "expected \"iterator_types\" array attribute"));
    };
    let cases = words.iter().map(|word| match word.as_str() {
        Some(name) if let Some(case) = IteratorType::from_name(name) => Ok(Attr::of_case(ITERATOR_TYPE, case)),
        Some(other) => Err(parser.error_at(start, format!("unexpected iterator_type ({other})"))),
        None => Err(parser.error_at(start, format!("unexpected iterator_type ({word})"))),
    });
    iterators.value = Attr::array(&cases.collect::<Result<Vec<_>>>()?);

    // The syntax still reads two masks, which the verifier then refuses.
    match masks.len() {
        0 => Ok(()),
        2 => parser.add_typed_operands(state, &masks, &[lhs, rhs].map(|ty| ty.with_element(Type::I1)), start),
        _ => Err(parser.error_at_name("expected zero or exactly 2 vector mask operands")),
    }
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let as_word = |kind: &Attr| Attr::string(kind.enum_case().unwrap_or_default());
    let as_written = |entry: NamedAttr| match entry.value.as_array().filter(|_| entry.name == "iterator_types") {
        Some(kinds) => NamedAttr { value: Attr::array(&kinds.iter().map(as_word).collect::<Vec<_>>()), ..entry },
        None => entry,
    };
    printer.dictionary(op.inherent_attrs().map(as_written));
    printer.text(" ");
    printer.operands(op.operands());
    printer.attr_dict(op, &LEADING);
    printer.text(" : ");
    printer.types(op.operands().types().take(2));
    printer.text(" into ");
    printer.ty(op.result(0).ty());
}

fn verify_maps(op: Op) -> Result<Loops> {
    let miscounted = || op.error("expected an indexing map for each vector operand");
    let maps: Option<Vec<AffineMap>> = Contract(op).indexing_maps().iter().map(|map| map.as_affine_map()).collect();
    let maps = maps.filter(|maps| maps.len() == 3).ok_or_else(miscounted)?;
    let levels = Contract(op).iterator_types().len();
    for (index, (map, ty)) in maps.into_iter().zip(op.operands().types()).enumerate() {
        let rank = if ty.is_vector() { ty.rank() } else { 0 };
        ensure!(op, map.symbols == 0, "expected indexing map {index} to have no symbols");
        ensure!(op, map.dims == levels, "expected indexing map {index} to have {levels} number of inputs");
        ensure!(op, map.results.len() == rank, "expected indexing map {index} to have {rank} number of outputs");
        let projects = map.is_projected_permutation(false);
        ensure!(op, projects, "expected indexing map {index} to be a projected permutation of its inputs");
    }
    Loops::of(op).ok_or_else(miscounted)
}

fn verify_result_shape(op: Op, loops: &Loops) -> Result {
    let (lhs, rhs, acc, result) = (op.operand(0).ty(), op.operand(1).ty(), op.operand(2).ty(), op.result(0).ty());
    let keeps_dims = lhs.rank() + rhs.rank() > 2 * loops.shared(true).count() + loops.shared(false).count();
    let as_expected = acc.is_vector() == keeps_dims && result.is_vector() == keeps_dims;
    ensure!(op, as_expected, "invalid accumulator/result vector shape");
    if !keeps_dims {
        return Ok(());
    }
    let extents: Option<Ints> = (0..loops.reduces.len()).map(|level| Some(loops.extent(op, level)?.size)).collect();
    let extents = extents.ok_or_else(|| op.error("expected all dimensions to be either a LHS or a RHS dimension"))?;
    let shape: Ints = loops.indexing[2].iter().map(|&level| extents[level]).collect();
    let expected = match shape.len() == result.rank() {
        true => resized(result, &shape),
        false => Type::vector(&shape, result.element_or_self()),
    };
    ensure!(
        op,
        result == expected && acc == expected,
        "invalid accumulator/result vector shape, expected: '{expected}'"
    );
    Ok(())
}

pub fn verify(op: Op) -> Result {
    let (lhs, rhs, result) = (op.operand(0).ty(), op.operand(1).ty(), op.result(0).ty());
    let element = lhs.element_or_self();
    ensure!(op, !element.is_integer() || element.is_signless(), "only supports signless integer types");
    let loops = verify_maps(op)?;
    ensure!(op, loops.shared(true).next().is_some(), "expected at least one contracting dimension pair");
    let agree = |(left, right): (usize, usize)| lhs.dims()[left] == rhs.dims()[right];
    ensure!(op, loops.shared(true).all(agree), "invalid contracting dimension map");
    ensure!(op, loops.shared(false).all(agree), "invalid batch dimension map");
    verify_result_shape(op, &loops)?;
    verify_has_kind(op)?;
    let combined = if result.is_vector() { result.element_or_self() } else { result };
    ensure!(op, can_combine(kind_of(op), combined), "unsupported contraction type");
    if (0..loops.reduces.len()).any(|level| loops.extent(op, level).is_none()) {
        let all =
            AffineMap::of_dims(loops.reduces.len(), loops.indexing.iter().flatten().copied()).to_attr().to_string();
        let all = all.strip_prefix("affine_map<").and_then(|map| map.strip_suffix('>')).unwrap_or(&all);
        return Err(op.error(format!("invalid indexing maps are non-invertible: ({all})")));
    }
    Ok(())
}
