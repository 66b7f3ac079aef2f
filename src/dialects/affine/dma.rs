//! `affine.dma_start` and `affine.dma_wait`. Their operands are each memref with its indices, and then the counts.

use super::scope::Scope;
use super::syntax::{Subscripted, print_subscripted};
use super::{Bound, map_of};
use crate::ir::{Op, OpKind, OpState, Result, Type, Value, Values};
use crate::spec::prelude::*;
use crate::spec::{Effect, EffectKind, EffectList, FieldName, field, ops};
use crate::syntax::{Delimiter, OpParser, OpPrinter, Token};

/// A memref's role: its map's name, its name in errors, and what is done to it.
type Role = (FieldName<'static>, &'static str, EffectKind);

fn roles(kind: OpKind) -> &'static [Role] {
    const ROLES: [Role; 3] = [
        (field::src_map, "source", EffectKind::Read),
        (field::dst_map, "destination", EffectKind::Write),
        (field::tag_map, "tag", EffectKind::Read),
    ];
    if kind == ops::affine::DMA_START { &ROLES } else { &ROLES[2..] }
}

/// Each memref that is there with its subscripts, and the operands that follow them.
pub fn operands(op: Op<'_>) -> (Vec<(Value<'_>, Bound<'_>)>, Values<'_>) {
    let mut rest = op.operands();
    let accesses = roles(op.kind()).iter().map_while(|&(name, ..)| {
        let (memref, map) = (rest.first()?, map_of(op, name));
        let operands = rest.slice(1..=map.inputs());
        rest = rest.slice(1 + map.inputs()..);
        Some((memref, Bound { map, operands }))
    });
    (accesses.collect(), rest)
}

pub fn effects(op: Op, effects: &mut EffectList) {
    let accesses = operands(op).0.into_iter().zip(roles(op.kind()));
    effects.extend(accesses.map(|((memref, _), &(.., kind))| Effect { kind, value: Some(memref.id) }));
}

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let starts = state.kind == ops::affine::DMA_START;
    let mut accesses = Vec::new();
    for &(name, ..) in roles(state.kind) {
        let access = Subscripted::parse(parser)?;
        state.set_attr(name, access.map.to_attr());
        accesses.push(access);
        parser.expect(Token::Comma)?;
    }
    let mut counts = vec![parser.operand()?];
    if starts && parser.eat(Token::Comma) {
        counts.extend(parser.operands(Delimiter::None)?);
    }
    if !matches!(counts.len(), 1 | 3) {
        return Err(parser.error_at_name("expected two stride related operands"));
    }
    let types = if starts { parser.colon_types()? } else { vec![parser.colon_type()?] };
    if types.len() != accesses.len() {
        return Err(parser.error_at_name("expected three types"));
    }
    accesses.iter().zip(&types).try_for_each(|(access, &ty)| access.add_operands(parser, state, ty))?;
    parser.add_operands(state, &counts, Type::INDEX)?;
    if starts || types[0].is_memref() { Ok(()) } else { Err(parser.error_at_name("expected tag to be of memref type")) }
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let (accesses, counts) = operands(op);
    for &(memref, subscripts) in &accesses {
        print_subscripted(printer, memref, subscripts);
        printer.text(",");
    }
    printer.text(" ");
    printer.operands(counts);
    printer.text(" : ");
    printer.types(accesses.iter().map(|(memref, _)| memref.ty()));
}

pub fn verify(op: Op) -> Result {
    let (starts, roles) = (op.is(ops::affine::DMA_START), roles(op.kind()));
    if let Some((name, ..)) =
        roles.iter().find(|&&(name, ..)| op.attr(name).and_then(|map| map.as_affine_map()).is_none())
    {
        return Err(op.error(format!("requires an affine map attribute named '{name}'")));
    }
    let (accesses, counts) = operands(op);
    if let Some((_, (_, role, _))) = accesses.iter().zip(roles).find(|((memref, _), _)| !memref.ty().is_memref()) {
        return Err(op.error(format!("expected DMA {role} to be of memref type")));
    } else if counts.len() != 1 && !(starts && counts.len() == 3) {
        return Err(op.error("incorrect number of operands"));
    }
    let scope = Scope::around(op);
    for ((_, subscripts), (name, ..)) in accesses.iter().zip(roles) {
        let index = || if starts { name.text().replace("_map", " index") } else { "index".into() };
        for operand in subscripts.operands {
            if !operand.ty().is_index() {
                let name = if starts { "dma_start" } else { "dma_wait" };
                return Err(op.error(format!("{} to {name} must have 'index' type", index())));
            } else if !scope.admits_dim(operand) {
                return Err(op.error(format!("{} must be a valid dimension or symbol identifier", index())));
            }
        }
    }
    Ok(())
}
