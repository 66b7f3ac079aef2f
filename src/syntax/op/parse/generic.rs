//! The generic form: `"name"(operands)[successors] <properties> (regions) {attributes} : type`.

use super::OpParser;
use crate::ir::{Attr, Diagnostic, Ir, Name, NamedAttr, OpId, OpState, Result, Severity};
use crate::spec::prelude::*;
use crate::spec::versions::{self, Sort};
use crate::spec::{Form, OpDef, Trait};
use crate::syntax::{Delimiter, Lists, Token, lexer};

const UNREGISTERED_DIALECT: &str = "operation being parsed with an unregistered dialect. If this is intended, please \
    use -allow-unregistered-dialect with the MLIR tool used";

/// Checks the attributes of a dictionary that will become inherent ones.
pub(super) fn check_inherent(def: &OpDef, attributes: &[NamedAttr]) -> Result<(), String> {
    let slots =
        def.sorted_slots.iter().copied().filter(|&slot| !attributes.is_empty() && def.segment_count(slot).is_none());
    for field in slots.map(|slot| &def.attrs[slot]).filter(|field| !field.hidden) {
        if attributes.iter().any(|entry| entry.name == field.name && !field.constraint.admits(entry.value)) {
            let (op, name, wording) = (def.name, field.name, field.constraint.wording);
            return Err(format!("'{op}' op attribute '{name}' failed to satisfy constraint: {wording}"));
        }
    }
    Ok(())
}

/// Gives an op the attribute between its angle brackets. Entries that name no property are ignored, as in MLIR, but
/// those of another version get a warning.
pub fn set_properties(ir: &mut Ir, state: &mut OpState, properties: Attr) -> Result {
    let (def, loc, mut ignored) = (state.def(), state.loc, Vec::new());
    let outcome = fill_slots(state, properties, &mut ignored);
    let change = |name: Name| Some((name.as_str(), versions::find(Sort::Property, def.name, name.as_str())?));
    let mut changes = ignored.into_iter().filter_map(change);
    if let Err(reason) = outcome {
        let error = Diagnostic::error(loc, format!("invalid properties {properties} for op {}: {reason}", def.name));
        return Err(changes.next().into_iter().fold(error, |error, (name, change)| change.explain(error, name)));
    }
    for (name, change) in changes {
        let message = format!("'{}' op has no property '{name}', which is dropped", def.name);
        ir.reading_warnings.push(change.explain(Diagnostic::new(Severity::Warning, loc, message), name));
    }
    Ok(())
}

pub(super) fn fill_slots(state: &mut OpState, properties: Attr, ignored: &mut Vec<Name>) -> Result<(), String> {
    let def = state.def();
    if !def.is_registered() {
        state.properties.push(Some(properties));
        return Ok(());
    }
    if def.attrs.is_empty() {
        ignored.extend(properties.as_dictionary().unwrap_or_default().iter().map(|entry| entry.name));
        return Err("this operation does not support properties".into());
    }
    for entry in properties.as_dictionary().ok_or("expected DictionaryAttr to set properties")? {
        let Some(slot) = def.slot(entry.name.into()).or_else(|| def.legacy_slot(entry.name)) else {
            ignored.push(entry.name);
            continue;
        };
        match (def.segment_count(slot), entry.value.as_ints_of(crate::ir::Type::I32)) {
            (Some(_), None) => return Err("expected DenseI32ArrayAttr for key `value`".into()),
            (Some(count), Some(sizes)) if sizes.len() != count => {
                return Err(format!("size mismatch in attribute conversion: {} vs {count}", sizes.len()));
            }
            // A property holds an enum's number, whatever attribute brought it.
            _ if def.attrs[slot].hidden
                && let Form::Enum(cases) = def.attrs[slot].constraint.form() =>
            {
                let value = entry
                    .value
                    .enum_value()
                    .ok_or_else(|| format!("expected IntegerAttr storage for {}", cases.class))?;
                state.properties[slot] = Some(Attr::int(crate::ir::Type::int(cases.width), value));
            }
            _ if !def.attrs[slot].constraint.is_of_class(entry.value) => {
                return Err(format!("Invalid attribute `{}` in property conversion: {}", entry.name, entry.value));
            }
            _ => state.properties[slot] = Some(entry.value),
        }
        state.attributes.retain(|other| other.name != entry.name || def.attrs[slot].hidden);
    }
    Ok(())
}

/// Completes an op that has been read. A value that its slot cannot hold is dropped, as in MLIR, but not silently.
#[inline]
pub fn complete_parsed(ir: &mut Ir, state: &mut OpState) {
    if !state.attributes.is_empty() || !state.def().is_registered() {
        warn_of_losses(ir, state);
    }
    state.complete();
}

fn warn_of_losses(ir: &mut Ir, state: &OpState) {
    for (field, value) in state.unstorable() {
        let (op, name) = (state.def().name, field.name);
        let message = format!("'{op}' op attribute '{name}' cannot have the value {value}, which is dropped");
        ir.reading_warnings.push(Diagnostic::new(Severity::Warning, state.loc, message));
    }
    // Some dialects let any op pass, which would then fail only when it is translated.
    let def = state.def();
    if !def.is_registered()
        && ir.settings.dialects.dialect(def.dialect).is_some_and(|dialect| dialect.allows_unknown_ops)
        && let Some(change) = versions::find(Sort::Op, "", def.name)
    {
        let warning = Diagnostic::new(Severity::Warning, state.loc, format!("MLIR 22 has no op '{}'", def.name));
        ir.reading_warnings.push(change.explain(warning, def.name));
    }
}

impl OpParser<'_> {
    fn generic_name(&mut self) -> Result<&'static OpDef> {
        let key = (std::ptr::null(), self.spelling_of(self.span()));
        if let Some(&def) = self.definitions.get(&key) {
            return Ok(def);
        }
        let name = lexer::unquote(self.spelling());
        if name.is_empty() {
            return Err(self.plain_error_here("empty operation name is invalid"));
        }
        if name.contains(&0) {
            return Err(self.plain_error_here("null character not allowed in operation name"));
        }
        let (name, dialects) = (Name::new(name), self.settings.dialects);
        let def = dialects.op(name.as_str()).unwrap_or_else(|| OpDef::unregistered(name));
        if !self.settings.allow_unregistered_dialects && dialects.dialect(def.dialect).is_none() {
            self.advance();
            let known = dialects.op_names().filter(|_| self.wants_suggestions());
            return Err(versions::explain_op(self.plain_error_here(UNREGISTERED_DIALECT), def.name, known));
        }
        self.definitions.insert(key, def);
        Ok(def)
    }

    #[inline(never)]
    pub(super) fn generic_operation(&mut self) -> Result<OpId> {
        let def = self.generic_name()?;
        let span = self.span();
        self.advance();
        let mut state = OpState::new(def.kind, span.into());
        match self.generic_parts(&mut state)? {
            None => check_inherent(def, &state.attributes).map_err(|message| Diagnostic::error(span, message))?,
            Some(properties) => set_properties(self.ir, &mut state, properties)?,
        }
        complete_parsed(self.ir, &mut state);
        Ok(self.ir.create_verbatim(&state))
    }

    /// All that follows the name. Returns the properties, which the state does not have yet.
    fn generic_parts(&mut self, state: &mut OpState) -> Result<Option<Attr>> {
        self.expect_with(Token::LParen, "expected '(' to start operand list")?;
        let mut operands = smallvec::SmallVec::<[_; 8]>::new();
        if self.at(Token::Percent) {
            self.list(Delimiter::None, |parser| parser.operand().map(|operand| operands.push(operand)))?;
        }
        self.expect_with(Token::RParen, "expected ')' to end operand list")?;
        if self.at(Token::LSquare) {
            self.generic_successors(state)?;
        }
        let properties = self.eat(Token::Less).then(|| self.attr()).transpose()?;
        if properties.is_some() {
            self.expect_with(Token::Greater, "expected '>' to close properties")?;
        }
        if self.eat(Token::LParen) {
            self.list(Delimiter::None, |parser| parser.region(&[]).map(|region| state.regions.push(region)))?;
            self.expect_with(Token::RParen, "expected ')' to end region list")?;
        }
        self.attr_dict(state)?;

        self.expect_with(Token::Colon, "expected ':' followed by operation type")?;
        let type_span = self.span();
        let function = self.ty()?.as_function();
        let (inputs, results) = function.ok_or_else(|| Diagnostic::error(type_span, "expected function type"))?;
        if inputs.len() != operands.len() {
            let plural = if operands.len() == 1 { "" } else { "s" };
            let message = format!("expected {} operand type{plural} but had {}", operands.len(), inputs.len());
            return Err(Diagnostic::error(type_span, message));
        }
        state.result_types.extend_from_slice(results);
        for (operand, &ty) in operands.into_iter().zip(inputs) {
            state.operands.push(self.resolve(operand, ty)?);
        }
        Ok(properties)
    }

    fn generic_successors(&mut self, state: &mut OpState) -> Result {
        if !state.def().might_have(Trait::Terminator) {
            return Err(self.plain_error_here("successors in non-terminator"));
        }
        self.advance();
        if self.at(Token::RSquare) {
            return Err(self.missing("expected list element"));
        }
        self.list(Delimiter::None, |parser| parser.successor().map(|block| state.successors.push(block)))?;
        self.expect_with(Token::RSquare, "expected ',' or ']'")
    }
}
