//! Runs an op's declared syntax as a parser: first the elements, then the types that they left out.

use super::generic::fill_slots;
use super::{OpParser, OperandRef};
use crate::ir::{Attr, BlockId, Diagnostic, OpState, RegionId, Result, Span, Type};
use crate::spec::prelude::*;
use crate::spec::{
    Argument, Derivation, Element, Field, FieldName, Form, Format, OpDef, ParamDef, ParamElement, Repeat, TypeSource,
};
use crate::syntax::{Delimiter, Lists, Token};

/// What has been read of one field.
#[derive(Default)]
struct Part {
    span: Span,
    operands: Vec<OperandRef>,
    /// The sizes of a split group.
    sizes: Vec<i64>,
    types: Vec<Type>,
    regions: Vec<RegionId>,
    successors: Vec<BlockId>,
}

/// The parts of one op. Frames are reused, so that parsing an op allocates nothing.
#[derive(Default)]
pub(super) struct Frame {
    parts: Vec<Part>,
    /// Where the results, the regions and the successors start, and where the named fields end.
    starts: [usize; 4],
}

impl Frame {
    fn reset(&mut self, def: &OpDef, span: Span) {
        let results = 2 + def.operands.len();
        let regions = results + def.results.len();
        let successors = regions + def.regions.len();
        self.starts = [results, regions, successors, successors + def.successors.len()];
        self.parts.resize_with(self.parts.len().max(self.starts[3]), Part::default);
        for part in &mut self.parts[..self.starts[3]] {
            part.span = span;
            part.operands.clear();
            part.sizes.clear();
            part.types.clear();
            part.regions.clear();
            part.successors.clear();
        }
    }

    fn index(&self, field: Field) -> usize {
        match field {
            Field::AllResults => 1,
            Field::Operands(index) => 2 + index,
            Field::Results(index) => self.starts[0] + index,
            Field::Region(index) => self.starts[1] + index,
            Field::Successor(index) => self.starts[2] + index,
            Field::AllOperands | Field::AllRegions | Field::AllSuccessors | Field::Attr(_) => 0,
        }
    }

    fn part(&mut self, field: Field) -> &mut Part {
        let index = self.index(field);
        &mut self.parts[index]
    }
}

/// Where a [`Directive`](crate::syntax::Directive) puts what it reads. Each method takes an argument's position.
pub struct Bindings<'a> {
    pub state: &'a mut OpState,
    frame: &'a mut Frame,
    arguments: &'a [Argument],
}

impl Bindings<'_> {
    fn field(&self, position: usize) -> Field {
        match self.arguments[position] {
            Argument::Field(field) | Argument::Type(field) => field,
            _ => panic!("argument {position} of a directive in '{}' is not a field", self.state.def().name),
        }
    }

    fn part(&mut self, position: usize) -> &mut Part {
        self.frame.part(self.field(position))
    }

    pub fn operands(&mut self, position: usize) -> &mut Vec<OperandRef> {
        &mut self.part(position).operands
    }

    /// Adds the next part of a split group.
    pub fn add_subgroup(&mut self, position: usize, operands: &[OperandRef]) {
        self.part(position).operands.extend(operands);
        self.part(position).sizes.push(operands.len() as i64);
    }

    pub fn types(&mut self, position: usize) -> &mut Vec<Type> {
        &mut self.part(position).types
    }

    pub fn regions(&mut self, position: usize) -> &mut Vec<RegionId> {
        &mut self.part(position).regions
    }

    pub fn successors(&mut self, position: usize) -> &mut Vec<BlockId> {
        &mut self.part(position).successors
    }

    pub fn attr(&self, position: usize) -> Option<Attr> {
        if let Field::Attr(slot) = self.field(position) { self.state.properties[slot] } else { None }
    }

    pub fn set_attr(&mut self, position: usize, value: impl Into<Option<Attr>>) {
        let Field::Attr(slot) = self.field(position) else { panic!("argument {position} is not an attribute") };
        self.state.properties[slot] = value.into();
    }
}

fn repeat_of(def: &OpDef, field: Field) -> Repeat {
    let variadic = match field {
        Field::Region(index) => def.regions[index].variadic,
        Field::Successor(index) => def.successors[index].variadic,
        _ => return def.value_field(field).map_or(Repeat::Variadic, |group| group.repeat),
    };
    if variadic { Repeat::Variadic } else { Repeat::One }
}

fn is_split(def: &OpDef, field: Field) -> bool {
    def.value_field(field).is_some_and(|group| group.split_by.is_some())
}

fn first_token(elements: &[Element]) -> Option<&Element> {
    elements.iter().find(|element| !matches!(element, Element::Space | Element::Newline))
}

impl OpParser<'_> {
    pub(super) fn declared(&mut self, format: &Format, state: &mut OpState) -> Result {
        let mut frame = self.spare_frames.pop().unwrap_or_default();
        frame.reset(state.def(), self.name_span);
        self.elements(format.elements, state, &mut frame, false)?;
        self.derive_types(format, state, &mut frame)?;
        self.assemble(format, state, &mut frame)?;
        self.spare_frames.push(frame);
        if format.infers_results { self.infer_results(state) } else { Ok(()) }
    }

    /// Inside an optional group that is there, an optional attribute must be there too.
    fn elements(&mut self, elements: &[Element], state: &mut OpState, frame: &mut Frame, in_group: bool) -> Result {
        // The most common elements are dealt with here, which saves a call.
        for element in elements {
            match *element {
                Element::Space => {}
                Element::Literal(text) => self.literal(text)?,
                Element::AttrDict { keyword: false } if !self.at(Token::LBrace) && state.attributes.is_empty() => {}
                Element::Field { field: Field::Operands(index), .. } if state.def().operands[index].is_single() => {
                    let part = frame.part(Field::Operands(index));
                    part.span = self.span();
                    part.operands.push(self.operand()?);
                }
                Element::Type { field, qualified } => {
                    self.field_types(state.def(), field, qualified, &mut frame.part(field).types)?
                }
                _ => self.element(element, state, frame, in_group)?,
            }
        }
        Ok(())
    }

    fn element(&mut self, element: &Element, state: &mut OpState, frame: &mut Frame, in_group: bool) -> Result {
        let def = state.def();
        match *element {
            Element::Space | Element::Newline => {}
            Element::Literal(text) => self.literal(text)?,
            Element::Presence(slot) => state.properties[slot] = Some(Attr::UNIT),
            Element::Field { field: Field::Attr(slot), qualified } => {
                let field = &def.attrs[slot];
                if in_group || field.required || field.filled_in || self.at_field(def, Field::Attr(slot)) {
                    let attr = self.constrained_attr(field.name, &field.constraint, qualified)?;
                    state.properties[slot] = Some(attr);
                }
            }
            Element::Field { field, .. } => self.field(field, state, frame.part(field))?,
            Element::Type { field, qualified } => {
                self.field_types(def, field, qualified, &mut frame.part(field).types)?
            }
            Element::FunctionalType(inputs, results) => {
                let function = self.function_type()?;
                frame.part(inputs).types.extend(function.0);
                frame.part(results).types.extend(function.1);
            }
            Element::AttrDict { keyword } => {
                let span = self.span();
                if keyword {
                    self.attr_dict_with_keyword(state)?
                } else {
                    self.attr_dict(state)?
                }
                self.check_inherent_attrs(state, span)?;
            }
            Element::PropDict => self.prop_dict(state)?,
            Element::Optional(group) => self.optional(group.then, group.otherwise, state, frame)?,
            Element::AnyOrder(clauses) => self.any_order(clauses, state, frame)?,
            Element::Custom(directive, arguments) => {
                for argument in arguments {
                    if let Argument::Field(field @ Field::Operands(_)) = *argument
                        && frame.part(field).operands.is_empty()
                    {
                        frame.part(field).span = self.span();
                    }
                }
                (directive.parse)(self, &mut Bindings { state, frame, arguments })?;
            }
        }
        Ok(())
    }

    fn at_literal(&self, text: &str) -> bool {
        let spelling = self.spelling();
        spelling.first() == text.as_bytes().first()
            && spelling.len() == text.len()
            && (text.len() == 1 || spelling == text.as_bytes())
    }

    #[inline]
    fn literal(&mut self, text: &str) -> Result {
        if self.at_literal(text) {
            self.advance();
            return Ok(());
        }
        Err(self.lacking_literal(text))
    }

    #[cold]
    fn lacking_literal(&self, text: &str) -> Diagnostic {
        let message = format!("expected '{text}'");
        if super::super::print::is_keyword(text) { self.error(message) } else { self.missing(message) }
    }

    /// Whether the next token starts a value of the field.
    fn at_field(&self, def: &OpDef, field: Field) -> bool {
        match field {
            Field::Attr(slot) => match def.attrs[slot].constraint.form() {
                Form::Enum(cases) => self.at(Token::String) || cases.names().any(|case| self.at_keyword(case)),
                Form::SymbolName | Form::SymbolRef => self.at(Token::At),
                Form::String => self.at(Token::String),
                Form::Array | Form::DenseArray(_) => self.at(Token::LSquare),
                Form::Dialect(kind) => self.at(Token::Hash) || self.at_stripped(ParamDef::of(kind)),
                Form::Plain | Form::Unit => self.at_attr(),
            },
            Field::Region(_) | Field::AllRegions => self.at(Token::LBrace),
            Field::Successor(_) | Field::AllSuccessors => self.at(Token::Caret),
            _ => self.at(if is_split(def, field) { Token::LParen } else { Token::Percent }),
        }
    }

    fn at_stripped(&self, def: &ParamDef) -> bool {
        match def.syntax.into_iter().flatten().find(|element| !matches!(element, ParamElement::Space)) {
            Some(ParamElement::Literal(text)) => self.at_literal(text),
            _ => def.enum_def().is_some_and(|cases| cases.names().any(|case| self.at_keyword(case))),
        }
    }

    /// Operands, regions or successors.
    fn field(&mut self, field: Field, state: &OpState, part: &mut Part) -> Result {
        let (def, repeat) = (state.def(), repeat_of(state.def(), field));
        part.span = self.span();
        if repeat != Repeat::One && !self.at_field(def, field) {
            return Ok(());
        }
        loop {
            match field {
                Field::Region(_) | Field::AllRegions => {
                    let region = self.region(&[])?;
                    self.complete_region(region, state);
                    part.regions.push(region);
                }
                Field::Successor(_) | Field::AllSuccessors => part.successors.push(self.successor()?),
                _ if is_split(def, field) => {
                    if !self.eat(Token::LParen) {
                        return Ok(());
                    }
                    let before = part.operands.len();
                    self.append_operands(Delimiter::None, &mut part.operands)?;
                    self.expect(Token::RParen)?;
                    part.sizes.push((part.operands.len() - before) as i64);
                }
                _ => part.operands.push(self.operand()?),
            }
            if repeat != Repeat::Variadic || !self.eat(Token::Comma) {
                return Ok(());
            }
        }
    }

    fn field_types(&mut self, def: &OpDef, field: Field, qualified: bool, types: &mut Vec<Type>) -> Result {
        let mut append = |parser: &mut Self| parser.ty().map(|ty| types.push(ty));
        match (repeat_of(def, field), def.value_field(field).and_then(|group| group.constraint.class)) {
            (Repeat::One, Some(class)) if !qualified => self.type_of_class(class).map(|ty| types.push(ty)),
            (Repeat::Optional, _) if !self.at_type() => Ok(()),
            (Repeat::One | Repeat::Optional, _) => append(self),
            _ if is_split(def, field) => {
                self.list(Delimiter::None, |parser| parser.list(Delimiter::OptionalParen, &mut append))
            }
            _ => self.list(Delimiter::None, append),
        }
    }

    fn prop_dict(&mut self, state: &mut OpState) -> Result {
        let mut properties = Attr::dictionary(&[]);
        if self.eat(Token::Less) {
            properties = self.attr()?;
            self.expect(Token::Greater)?;
        }
        let invalid =
            |reason| format!("invalid properties {properties} for op {}: {reason}", self.custom_op.unwrap_or(""));
        let def = state.def();
        let is_missing = |&slot: &usize| {
            def.attrs[slot].required && def.format.as_ref().is_some_and(|it| it.unshown.contains(&slot))
        };
        let outcome = fill_slots(state, properties, &mut Vec::new()).and_then(|()| {
            match (0..def.attrs.len()).filter(is_missing).find(|&slot| state.properties[slot].is_none()) {
                Some(slot) => {
                    Err(format!("expected key entry for {} in DictionaryAttr to set Properties.", def.attrs[slot].name))
                }
                None => Ok(()),
            }
        });
        outcome.map_err(|reason| self.plain_error(self.name_span, invalid(reason)))
    }

    fn optional(&mut self, then: &[Element], otherwise: &[Element], state: &mut OpState, frame: &mut Frame) -> Result {
        let (is_there, rest) = match first_token(then) {
            Some(Element::Literal(text)) => (self.at_literal(text), then),
            Some(&Element::Field { field, .. }) => (self.at_field(state.def(), field), then),
            Some(Element::Type { .. }) => (self.at_type(), then),
            // Anything else is there if it reads something.
            Some(first) => {
                let before = self.span();
                self.element(first, state, frame, false)?;
                let position = then.iter().position(|element| std::ptr::eq(element, first)).unwrap_or(0);
                (self.span() != before, &then[position + 1..])
            }
            None => (false, then),
        };
        self.elements(if is_there { rest } else { otherwise }, state, frame, true)
    }

    fn any_order(&mut self, clauses: &[(&[Element], &[Field])], state: &mut OpState, frame: &mut Frame) -> Result {
        let mut seen = 0u64;
        loop {
            let next = clauses.iter().enumerate().find_map(|(index, (elements, _))| match first_token(elements) {
                Some(Element::Literal(keyword)) if self.at_literal(keyword) => Some((index, keyword, elements)),
                _ => None,
            });
            let Some((index, keyword, elements)) = next else { return Ok(()) };
            if seen >> index & 1 == 1 {
                let rule = "clause can appear at most once in the expansion of the oilist directive";
                return Err(self.error_at_name(format!("`{keyword}` {rule}")));
            }
            seen |= 1 << index;
            self.elements(elements, state, frame, false)?;
        }
    }

    fn derive_types(&mut self, format: &Format, state: &OpState, frame: &mut Frame) -> Result {
        let def = state.def();
        for &(field, source) in format.derived {
            let varies = matches!(field, Field::Operands(_)) && repeat_of(def, field) != Repeat::One;
            let count = if varies { frame.part(field).operands.len() } else { 1 };
            let (from, how) = match source {
                TypeSource::Derived(from, how) => (from, how),
                TypeSource::Fixed(ty) => {
                    frame.part(field).types.resize(count, ty.get());
                    continue;
                }
            };
            if let (Derivation::Same, &[only], false) =
                (how, &frame.part(from).types[..], matches!(from, Field::Attr(_)))
            {
                frame.part(field).types.resize(count, only);
                continue;
            }
            let mut types = std::mem::take(&mut frame.part(field).types);
            match from {
                Field::Attr(slot) => {
                    types.extend(state.get_attr(FieldName::new(def.attrs[slot].name)).and_then(Attr::ty))
                }
                _ if frame.part(from).types.is_empty() => {
                    let all = if let Field::Operands(_) = from { Field::AllOperands } else { Field::AllResults };
                    types.extend(frame.part(all).types.first());
                }
                _ => types.extend(&frame.part(from).types),
            }
            for ty in types.iter_mut().filter(|_| !matches!(how, Derivation::Same)) {
                let group = def.value_field(from);
                let derived = how.apply(*ty).filter(|_| group.is_none_or(|group| group.constraint.admits(*ty)));
                let (name, wording) = group.map_or(("", ""), |group| (group.name, group.constraint.wording));
                *ty =
                    derived.ok_or_else(|| self.error_at_name(format!("'{name}' must be {wording}, but got '{ty}'")))?;
            }
            if let [only] = types[..] {
                types.resize(count, only);
            }
            frame.part(field).types = types;
        }
        Ok(())
    }

    /// Moves the parts into the state.
    fn assemble(&mut self, format: &Format, state: &mut OpState, frame: &mut Frame) -> Result {
        let [results, regions, ..] = frame.starts;
        let [all, all_results, ..] = &frame.parts[..] else { return Ok(()) };
        let groups = &frame.parts[2..results];
        all_results.types.iter().for_each(|&item| state.result_types.push(item));
        for part in &frame.parts[results..regions] {
            part.types.iter().for_each(|&item| state.result_types.push(item));
        }
        if !state.def().has_only_values() || !all.regions.is_empty() || !all.successors.is_empty() {
            self.assemble_others(format, state, frame);
        }
        if !format.shows_all_operands && !format.shows_all_operand_types {
            return groups
                .iter()
                .try_for_each(|part| self.add_typed_operands(state, &part.operands, &part.types, part.span));
        }
        let parts = || std::iter::once(all).chain(groups);
        let operands: Vec<_> = parts().flat_map(|part| part.operands.iter().copied()).collect();
        let types: Vec<_> = parts().flat_map(|part| part.types.iter().copied()).collect();
        self.add_typed_operands(state, &operands, &types, all.span)?;
        state.group_sizes = groups.iter().map(|part| part.operands.len() as u32).collect();
        Ok(())
    }

    /// Regions, successors, and the sizes of groups.
    #[inline(never)]
    fn assemble_others(&mut self, format: &Format, state: &mut OpState, frame: &Frame) {
        let (def, [results, regions, successors, end], all) = (state.def(), frame.starts, &frame.parts[0]);
        if let Some(slot) = def.result_segments.filter(|_| !format.shows_all_result_types) {
            let sizes: Vec<_> = frame.parts[results..regions].iter().map(|part| part.types.len() as i64).collect();
            state.properties[slot] = Some(Attr::i32_array(&sizes));
        }
        all.regions.iter().for_each(|&item| state.regions.push(item));
        for (part, field) in frame.parts[regions..successors].iter().zip(def.regions.iter()) {
            part.regions.iter().for_each(|&item| state.regions.push(item));
            if part.regions.is_empty() && !field.variadic && all.regions.is_empty() {
                state.regions.push(self.ir.new_region());
            }
        }
        for part in std::iter::once(all).chain(&frame.parts[successors..end]) {
            part.successors.iter().for_each(|&item| state.successors.push(item));
        }

        let groups = &frame.parts[2..results];
        for (part, slot) in
            groups.iter().zip(def.operands.iter()).filter_map(|(part, group)| Some((part, group.split_by?)))
        {
            state.properties[slot] = Some(Attr::i32_array(&part.sizes));
        }
    }
}
