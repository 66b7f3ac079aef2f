//! Writes the CHECK lines of a lit file from what its RUN lines print.

mod patterns;
mod script;

use std::path::Path;

use regex::Regex;
use rustc_hash::FxHashSet;

use self::patterns::{Section, function_name};
use self::script::Checked;
use crate::ir::{Diagnostic, Result, Source, Span, joined};

/// A function of one piece, or what precedes the first, as each RUN line that has it prints it.
struct Block {
    piece: usize,
    name: Option<String>,
    variants: Vec<(usize, Section)>,
}

/// The file's new contents. `tools` is the folder of gpuir's programs.
pub fn update(source: &Source, path: &Path, tools: &Path) -> Result<Vec<u8>> {
    let text = str::from_utf8(source.text())
        .map_err(|why| Diagnostic::error(Span::at(why.valid_up_to()), "the file is not in UTF-8"))?;
    let runs = script::run(text, path, tools)?;
    if runs.is_empty() {
        return Err(Diagnostic::error(Span::at(0), "no RUN line pipes its output into `FileCheck %s`"));
    }
    let mut prefixes: Vec<&str> = runs.iter().flat_map(|run| &run.prefixes).map(String::as_str).collect();
    let mut seen = FxHashSet::default();
    prefixes.retain(|prefix| seen.insert(*prefix));
    let lines = without_checks(text, &prefixes);
    let marker = runs.iter().find_map(|run| run.marker.as_deref());
    let is_marker = |line: &&str| marker.is_some_and(|marker| line.contains(marker) && !line.contains("RUN:"));
    let mut ends: Vec<usize> = lines.iter().enumerate().filter(|(_, line)| is_marker(line)).map(|(at, _)| at).collect();
    ends.push(lines.len());

    let (blocks, mut used) = (blocks(&runs, path, &prefixes), FxHashSet::default());
    let (mut inserted, mut least) = (vec![Vec::new(); lines.len() + 1], 0);
    for block in &blocks {
        let piece = block.piece.min(ends.len() - 1);
        let (start, end) = (least.max(piece.checked_sub(1).map_or(0, |before| ends[before] + 1)), ends[piece]);
        let is_own =
            |line: &str| function_name(line).is_some_and(|name| block.name.as_deref().is_none_or(|it| it == name));
        let has_function = || (start..end).any(|at| function_name(lines[at]).is_some());
        least = (start..end).find(|&at| is_own(lines[at])).unwrap_or_else(|| if has_function() { start } else { end });
        let indent = lines.get(least).filter(|_| least < end).map_or("", |it| &it[..it.len() - it.trim_start().len()]);
        for (prefix, section) in assign(block, &runs, &prefixes)? {
            used.insert(prefix);
            inserted[least]
                .extend(section.checks.iter().map(|(suffix, it)| format!("{indent}// {prefix}{suffix}: {it}")));
        }
    }
    // FileCheck refuses a prefix that has no line.
    let unused = prefixes.iter().filter(|prefix| !used.contains(*prefix));
    inserted[lines.len()].extend(unused.map(|prefix| format!("// {prefix}-NOT: {{{{^}}}}{{{{.^}}}}")));

    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let with_checks = inserted
        .iter()
        .enumerate()
        .flat_map(|(at, checks)| checks.iter().map(String::as_str).chain(lines.get(at).copied()));
    let new = joined(with_checks, ending) + if text.ends_with('\n') { ending } else { "" };
    Ok([source.byte_order_mark(), new.as_bytes()].concat())
}

fn without_checks<'t>(text: &'t str, prefixes: &[&str]) -> Vec<&'t str> {
    let names = joined(prefixes.iter().map(|prefix| regex::escape(prefix)), "|");
    let check = format!(r"[ \t]*//+\s*({names})(-(NEXT|SAME|LABEL|DAG|NOT|EMPTY|COUNT-\d+))?(\{{LITERAL\}})?:");
    let check = Regex::new(&check).expect("the prefixes are escaped");
    let keep = |line: &'t str| check.find(line).map_or(Some(line), |it| (it.start() > 0).then(|| &line[..it.start()]));
    text.lines().filter_map(keep).collect()
}

/// In an order that agrees with that of each output.
fn blocks(runs: &[Checked], path: &Path, prefixes: &[&str]) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for (number, run) in runs.iter().enumerate() {
        let mut next = 0;
        let pieces: Vec<&str> =
            run.marker.as_ref().map_or(vec![&run.output], |_| run.output.split("// -----\n").collect());
        for (piece, output) in pieces.into_iter().enumerate() {
            next += blocks[next..].iter().take_while(|block| block.piece < piece).count();
            for section in patterns::sections(output, path, prefixes) {
                let mut own = blocks[next..].iter().take_while(|block| block.piece == piece);
                match own.position(|block| block.name == section.name) {
                    Some(distance) => next += distance,
                    None => blocks.insert(next, Block { piece, name: section.name.clone(), variants: Vec::new() }),
                }
                blocks[next].variants.push((number, section));
                next += 1;
            }
        }
    }
    blocks
}

/// Gives each variant the most widely shared prefix all of whose RUN lines print it.
fn assign<'b, 'p>(block: &'b Block, runs: &[Checked], prefixes: &[&'p str]) -> Result<Vec<(&'p str, &'b Section)>> {
    let users =
        |prefix: &str| (0..runs.len()).filter(|&run| runs[run].prefixes.iter().any(|it| it == prefix)).collect();
    let mut candidates: Vec<(&str, Vec<usize>)> = prefixes.iter().map(|&prefix| (prefix, users(prefix))).collect();
    candidates.sort_by_key(|(_, users)| std::cmp::Reverse(users.len()));
    let (mut left, mut chosen): (Vec<_>, _) = (block.variants.iter().collect(), Vec::new());
    for (prefix, users) in candidates {
        let sections: Vec<_> = left.iter().filter(|(run, _)| users.contains(run)).map(|(_, section)| section).collect();
        if sections.len() == users.len() && sections.iter().all(|it| it.checks == sections[0].checks) {
            chosen.push((prefix, sections[0]));
            left.retain(|(run, _)| !users.contains(run));
        }
    }
    let Some((run, _)) = left.first() else { return Ok(chosen) };
    let what = block.name.as_ref().map_or("outputs".into(), |name| format!("forms of @{name}"));
    let error = Diagnostic::error(runs[*run].span, format!("RUN lines that share a prefix print other {what}"));
    Err(error.with_help("give each a prefix of its own, with --check-prefix or --check-prefixes"))
}
