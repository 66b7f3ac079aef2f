//! Hover and completion inside `#rocdl.target<...>` and `#nvvm.target<...>`.

use super::chunk::Chunk;
use super::hover::code;
use super::ranges::nesting_change;
use super::{Completion, CompletionKind};
use crate::dialects::nvvm::target::NvvmTarget;
use crate::dialects::rocdl::target::RocdlTarget;
use crate::dialects::target::Target;
use crate::ir::{DialectKind, Param, Span, joined};
use crate::spec::{ParamDef, attrs};
use crate::syntax::{Parser, Token, tokens};
use crate::target::chips::{Family, Resolved};

const TARGETS: [(&str, DialectKind); 2] =
    [("#rocdl.target", attrs::rocdl::TARGET), ("#nvvm.target", attrs::nvvm::TARGET)];

/// The last target that starts at or before an offset: where, and of which kind.
pub fn last_before(text: &[u8], offset: usize) -> Option<(usize, DialectKind)> {
    let find = |(name, kind): (&str, _)| {
        Some((memchr::memmem::rfind(&text[..text.len().min(offset + name.len())], name.as_bytes())?, kind))
    };
    TARGETS.into_iter().filter_map(find).max_by_key(|&(start, _)| start)
}

/// The range of the target that starts at an offset, and what it comes to.
pub fn describe(chunk: &Chunk, start: usize) -> Option<(Span, String)> {
    let mut parser = Parser::new(chunk.text(), start, chunk.ir.settings);
    let attr = parser.attr().ok()?;
    let facts = if attr.is(attrs::rocdl::TARGET) {
        let target = RocdlTarget::from_attr(attr, chunk.ir.settings.compat).ok()?;
        [facts(&target, Family::Amdgcn), vec![("Code object ABI", target.abi().to_string())]].concat()
    } else {
        facts(&NvvmTarget::from_attr(Some(attr).filter(|attr| attr.is(attrs::nvvm::TARGET))?).ok()?, Family::Nvptx)
    };
    let lines =
        facts.into_iter().filter(|(_, value)| !value.is_empty()).map(|(title, value)| format!("- {title}: {value}\n"));
    Some((Span::new(start, parser.previous_end()), lines.collect()))
}

fn facts<V>(target: &Target<V>, family: Family) -> Vec<(&'static str, String)> {
    let mut facts = vec![("Triple", code(target.triple())), ("Optimization level", target.opt_level().to_string())];
    let Ok(resolved) = Resolved::of_target(target, family) else {
        facts.insert(0, ("Chip", code(target.chip())));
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
                .map(|param| Completion::new(param.name, CompletionKind::Field, describe_default(param.default)))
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
    let family = if kind == attrs::rocdl::TARGET { Family::Amdgcn } else { Family::Nvptx };
    match field {
        "O" => vec!["0", "1", "2", "3"],
        "abi" => vec!["400", "500"],
        "verifyTarget" => vec!["true", "false"],
        "triple" => family.triples().to_vec(),
        "chip" => family.chips().iter().map(|chip| chip.name).collect(),
        "features" => family.feature_names().collect(),
        "flags" => family.flags().to_vec(),
        _ => Vec::new(),
    }
}
