//! Hover and completion inside `#rocdl.target<...>` and `#nvvm.target<...>`.

use super::chunk::Chunk;
use super::markdown::code;
use super::ranges::nesting_change;
use super::{Completion, CompletionKind};
use crate::ir::{Attr, DialectKind, Name, Param, Span, joined};
use crate::spec::prelude::*;
use crate::spec::{ParamDef, field};
use crate::syntax::{Parser, Token, tokens};
use crate::target::backend_of_target;
use crate::target::chips::Resolved;
use crate::target::{BACKENDS, Backend};

/// The last target that starts at or before an offset: where, and of which kind.
pub fn last_before(text: &[u8], offset: usize) -> Option<(usize, DialectKind)> {
    let find = |backend: &dyn Backend| {
        let (name, kind) = (backend.target_name(), backend.target_kind());
        Some((memchr::memmem::rfind(&text[..text.len().min(offset + name.len())], name.as_bytes())?, kind))
    };
    BACKENDS.into_iter().filter_map(find).max_by_key(|&(start, _)| start)
}

/// The range of the target that starts at an offset, and what it comes to.
pub fn describe(chunk: &Chunk, start: usize) -> Option<(Span, String)> {
    let mut parser = Parser::new(chunk.text(), start, chunk.ir.settings);
    let attr = parser.attr().ok()?;
    let (backend, compat) = (backend_of_target(attr)?, chunk.ir.settings.compat);
    let mut facts = facts(attr, backend.resolve(attr, compat).ok());
    facts.extend(backend.describe(attr, compat));
    let lines =
        facts.into_iter().filter(|(_, value)| !value.is_empty()).map(|(title, value)| format!("- {title}: {value}\n"));
    Some((Span::new(start, parser.previous_end()), lines.collect()))
}

fn facts(target: Attr, resolved: Option<Resolved>) -> Vec<(&'static str, String)> {
    let text = |name| code(target.param(name).text().map_or("", Name::as_str));
    let mut facts =
        vec![("Triple", text(field::triple)), ("Optimization level", joined(target.param(field::O).int(), ""))];
    let Some(resolved) = resolved else {
        facts.insert(0, ("Chip", text(field::chip)));
        return facts;
    };
    facts.splice(0..0, [("Chip", code(resolved.chip.name)), ("Wave size", resolved.wave_size.to_string())]);
    facts.extend(resolved.ptx.map(|version| ("PTX version", format!("{}.{}", version / 10, version % 10))));
    facts.push(("Shared memory", format!("{} KiB", resolved.chip.shared_memory >> 10)));
    facts.push(("Features", joined(resolved.signed_features().map(|feature| code(&feature)), ", ")));
    facts
}

/// The choices at the end of a text, if that is inside a target.
pub fn complete(text: &[u8]) -> Option<(Span, Vec<Completion>)> {
    let (start, kind) = last_before(text, text.len())?;
    let (mut depth, mut given, mut field) = (0, Vec::new(), None);
    let mut last = (Token::End, Span::at(start));
    for (token, span) in tokens(text, start).skip(1) {
        depth += nesting_change(token);
        match token {
            _ if depth <= 0 => return None,
            // The target was never closed, and ops have begun.
            Token::Percent | Token::At => return None,
            Token::Equal if depth == 1 => field = str::from_utf8(&text[last.1.range()]).ok(),
            Token::Comma if depth == 1 => given.extend(field.take()),
            _ => {}
        }
        last = (token, span);
    }
    if depth == 0 {
        return None;
    }

    let in_string = last.0 == Token::Invalid && text[last.1.start as usize] == b'"';
    let is_typed = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-+.".contains(byte);
    let mut typed = Span::new(text.len() - text.iter().rev().take_while(is_typed).count(), text.len());
    let choices: Vec<Completion> = match field {
        None => {
            let unused = ParamDef::of(kind).params.iter().filter(|param| !given.contains(&param.name));
            unused
                .map(|param| Completion::new(param.name, CompletionKind::Field, describe_default(param.default.get())))
                .collect()
        }
        Some(field) => {
            let is_text = matches!(field, "chip" | "features" | "triple" | "abi");
            let quote = if is_text && !in_string { "\"" } else { "" };
            let has_sign = field == "features" && matches!(text.get(typed.start as usize), Some(b'+' | b'-'));
            let sign = if field == "features" && !has_sign { "+" } else { "" };
            typed.start += u32::from(has_sign);
            let values = values_of(kind, field).into_iter().filter(|_| (field == "flags") == (depth > 1));
            values
                .map(|value| Completion::new(format!("{quote}{sign}{value}{quote}"), CompletionKind::Choice, ""))
                .collect()
        }
    };
    Some((typed, choices))
}

fn describe_default(default: Param) -> String {
    let value = default.text().map(|text| format!("\"{text}\"")).or_else(|| Some(default.int()?.to_string()));
    value.map_or(String::new(), |value| format!("{value} by default"))
}

fn values_of(kind: DialectKind, field: &str) -> Vec<&'static str> {
    let Some(backend) = BACKENDS.into_iter().find(|backend| backend.target_kind() == kind) else { return Vec::new() };
    let family = backend.family();
    match field {
        "O" => vec!["0", "1", "2", "3"],
        "abi" => vec!["400", "500"],
        "verifyTarget" => vec!["true", "false"],
        "triple" => family.triples.to_vec(),
        "chip" => family.chips.iter().map(|chip| chip.name).collect(),
        "features" => family.feature_names().collect(),
        "flags" => family.flags.to_vec(),
        _ => Vec::new(),
    }
}
