//! What `compile` and `inspect` say of each kernel: what it uses, how full it keeps the chip, and how it is called.

use std::fmt::Write;

use serde_json::{Value, json};

use super::table::{SourceFiles, printable, table};
use crate::ir::joined;
use crate::target::code_object::{Argument, Kernel};
use crate::target::occupancy::Occupancy;

/// A heading, a key in JSON, and the value.
type Column = (&'static str, &'static str, fn(&Kernel) -> Option<u32>);

const COLUMNS: [Column; 6] = [
    ("registers", "registers", |kernel| kernel.registers),
    ("scalar registers", "scalar_registers", |kernel| kernel.scalar_registers),
    ("shared memory", "shared_memory", |kernel| kernel.shared_memory),
    ("scratch", "scratch", |kernel| kernel.scratch),
    ("spills", "spills", |kernel| kernel.spills),
    ("wave size", "wave_size", |kernel| kernel.wave_size),
];

/// A name from the input, without what would steer a terminal.
pub fn visible(name: &[u8]) -> String {
    String::from_utf8_lossy(name).escape_debug().to_string()
}

pub fn text(kernels: &[Kernel], files: &mut SourceFiles) -> String {
    if kernels.is_empty() {
        return String::new();
    }
    let row = |name: String, cells: [String; 6], occupancy: String| {
        let [a, b, c, d, e, f] = cells;
        [name, a, b, c, d, e, f, occupancy]
    };
    let mut rows = vec![row("kernel".into(), COLUMNS.map(|(heading, ..)| heading.into()), "occupancy".into())];
    for kernel in kernels {
        let cells = COLUMNS.map(|(.., value)| value(kernel).map_or("-".into(), |value| value.to_string()));
        let occupancy = kernel.occupancy.map_or("-".into(), |it| format!("{:.0}%", 100.0 * it.fraction()));
        rows.push(row(visible(&kernel.name), cells, occupancy));
    }
    let mut text = table("  ", std::array::from_fn(|column| column > 0), &rows);
    for kernel in kernels {
        let name = visible(&kernel.name);
        text.extend(kernel.occupancy.map(|occupancy| format!("  {name} {}\n", occupancy_text(occupancy))));
        if !kernel.arguments.is_empty() {
            _ = write!(text, "  {name} takes\n{}", arguments_text(&kernel.arguments));
        }
        text += &spills_text(kernel, &name, files);
    }
    text
}

fn occupancy_text(occupancy: Occupancy) -> String {
    let Occupancy { waves, max_waves, unit, block_size, dynamic_shared_memory, .. } = occupancy;
    let mut text = format!("keeps {waves} of {max_waves} waves on each {unit}");
    _ = write!(text, "{} with blocks of {block_size}", if occupancy.is_block_size_known { "" } else { " at best," });
    text.extend((dynamic_shared_memory > 0).then(|| format!(" and {dynamic_shared_memory} dynamic bytes")));
    text.extend(occupancy.limited_by.map(|limit| format!("; limited by {}", limit.name().replace('_', " "))));
    text
}

/// A row for each argument as it was written.
fn arguments_text(arguments: &[Argument]) -> String {
    let index = |argument: &Argument| argument.source.as_ref().map(|source| source.index);
    let field = |argument: &Argument| argument.source.as_ref()?.field.clone();
    let mut rows = vec![["offset", "size", "argument", "passed as"].map(String::from)];
    for parts in arguments.chunk_by(|a, b| index(a).is_some() && index(a) == index(b)) {
        let (first, last) = (&parts[0], &parts[parts.len() - 1]);
        let written = first.source.as_ref().map_or("-".into(), |source| match &source.name {
            Some(name) => format!("%{name}: {}", source.ty),
            None => source.ty.clone(),
        });
        let passed = parts.chunk_by(|a, b| a.ty == b.ty).map(|run| {
            let (fields, ty) = (joined(run.iter().filter_map(field), ", "), run[0].ty.as_deref().unwrap_or("-"));
            if fields.is_empty() { ty.to_owned() } else { format!("{fields}: {ty}") }
        });
        let size = last.offset.saturating_add(last.size).saturating_sub(first.offset);
        rows.push([first.offset.to_string(), size.to_string(), printable(&written), printable(&joined(passed, "; "))]);
    }
    table("    ", [true, true, false, false], &rows)
}

fn spills_text(kernel: &Kernel, name: &str, files: &mut SourceFiles) -> String {
    const MOST_LINES: usize = 10;
    if kernel.spill_lines.is_empty() {
        let hint =
            kernel.spills.filter(|&spills| spills > 0).map(|_| format!("  {name} spills; -g shows at which lines\n"));
        return hint.unwrap_or_default();
    }
    let mut rows = vec![["stores", "line", ""].map(String::from)];
    for line in kernel.spill_lines.iter().take(MOST_LINES) {
        let (file, number) = (&line.source.file, line.source.line);
        rows.push([line.stores.to_string(), files.place(file, number), files.text(file, number)]);
    }
    let left = kernel.spill_lines.len().saturating_sub(MOST_LINES);
    let rest = if left > 0 { format!("    and {left} more\n") } else { String::new() };
    let verb = if kernel.spills.is_some() { "spills" } else { "stores to its stack" };
    format!("  {name} {verb} at\n{}{rest}", table("    ", [true, false, false], &rows))
}

pub fn json(kernel: &Kernel) -> Value {
    let mut fields: Value = COLUMNS.iter().map(|&(_, key, value)| (key, value(kernel))).collect();
    fields["name"] = String::from_utf8_lossy(&kernel.name).into();
    let argument = |Argument { offset, size, ty, source }: &Argument| {
        let written = source.as_ref().map(|it| json!({ "index": it.index, "name": it.name, "type": it.ty }));
        let field = source.as_ref().and_then(|source| source.field.as_ref());
        json!({ "offset": offset, "size": size, "type": ty, "source": written, "field": field })
    };
    fields["arguments"] = kernel.arguments.iter().map(argument).collect();
    fields["occupancy"] = kernel.occupancy.map_or(Value::Null, |it| {
        json!({
            "fraction": it.fraction(),
            "waves": it.waves,
            "max_waves": it.max_waves,
            "unit": it.unit,
            "blocks": it.blocks,
            "limited_by": it.limited_by.map(|limit| limit.name()),
            "block_size": it.block_size,
            "block_size_known": it.is_block_size_known,
            "dynamic_shared_memory": it.dynamic_shared_memory,
        })
    });
    let lines = kernel.spill_lines.iter();
    fields["spill_lines"] = lines
        .map(|it| json!({ "file": it.source.file.to_string_lossy(), "line": it.source.line, "stores": it.stores }))
        .collect();
    fields
}
