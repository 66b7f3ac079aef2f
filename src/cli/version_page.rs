//! The text of `docs/versions.md`, for `--list-version-differences`.

use crate::ir::joined;
use crate::passes::missing;
use crate::spec::versions::{self, CHANGES, Change, Fate, Sort};

const INTRODUCTION: &str = "\
# Other versions of MLIR

gpuir reads the IR of MLIR 22. If an input uses something from another version, the error says so and what to write
instead, and the editor offers the edits that are marked below as quick fixes. What MLIR 22 would let pass gets a
warning: a property that it drops, or an unknown op of nvvm or rocdl in the generic form.
[Bytecode](bytecode.md) has a page of its own.

```
input.mlir:2:8: error: custom op 'vector.splat' is unknown
input.mlir:2:8: note: MLIR 22 has removed 'vector.splat'; use 'vector.broadcast'
```

The older names are those of the releases 17, 19, 20 and 21, so what is gone in 19 may be gone in 18 too. The newer
names are from development builds up to 24, and that list is not complete. Braces give a choice. This page is the output
of `gpuir-opt --list-version-differences`.
";

pub fn markdown() -> String {
    let (added, gone): (Vec<&Change>, _) = CHANGES.iter().partition(|change| matches!(change.fate, Fate::Added));
    let rows = |changes: Vec<&Change>| changes.into_iter().map(row).collect::<String>();
    format!(
        "{INTRODUCTION}\n## Removed or renamed\n\n| Kind | Name | Gone in | In MLIR 22 | Quick fix |\n\
         | --- | --- | --- | --- | --- |\n{}\n## Added after MLIR 22\n\n| Kind | Name | In MLIR 22 | Quick fix |\n\
         | --- | --- | --- | --- |\n{}\n## Dialects of MLIR 22 that gpuir lacks\n\n\
         With `--allow-unregistered-dialect`, their ops pass through in the generic form.\n\n{}\n\
         ## Passes of MLIR 22 that gpuir lacks\n\n{}",
        rows(gone),
        rows(added),
        paragraph(versions::missing_dialects()),
        paragraph(missing::all()),
    )
}

fn row(change: &Change) -> String {
    let code =
        |names: &str| joined(names.split_whitespace().map(|name| format!("`{}`", name.replace(',', ", "))), ", ");
    let (kind, is_in_ir) = match change.sort {
        Sort::Op => ("Op", true),
        Sort::AttrOrType => ("Attribute or type", true),
        Sort::Property => ("Op's attribute", true),
        Sort::Clause(_) => ("Syntax", true),
        Sort::Dialect => ("Dialect", false),
        Sort::Pass => ("Pass", false),
        Sort::Option => ("Option", false),
    };
    let mut name = if let Sort::Clause(_) = change.sort { change.names.replace('\'', "`") } else { code(change.names) };
    if !change.owners.is_empty() {
        name += &format!(" of {}", code(change.owners));
    }
    let (version, successor) = match change.fate {
        Fate::Renamed(version, new) => (Some(version), Some(format!("use `{}`", new.replace("{}", "{...}")))),
        Fate::Removed(version) => (Some(version), None),
        Fate::Added => (None, None),
    };
    let has_fix = !change.edits.is_empty() || (is_in_ir && successor.is_some());
    let advice = successor.into_iter().chain((!change.advice.is_empty()).then(|| change.advice.replace('\'', "`")));
    let cells = [kind.into(), name].into_iter().chain(version.map(|version| version.to_string()));
    format!("| {} | {} | {} |\n", joined(cells, " | "), joined(advice, "; "), if has_fix { "yes" } else { "" })
}

fn paragraph(names: impl Iterator<Item = &'static str>) -> String {
    const WIDTH: usize = 120;
    let mut lines: Vec<String> = Vec::new();
    for name in names.map(|name| format!("`{name}`")) {
        match lines.last_mut().filter(|line| line.len() + name.len() < WIDTH) {
            Some(line) => *line += &format!(" {name}"),
            None => lines.push(name),
        }
    }
    lines.join("\n") + "\n"
}
