//! A module may import only from the layers below its own.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// From the bottom up. `hooks` is in none: it holds the generated tables by which definitions name Rust functions of
/// higher layers, and only `spec` may read it.
const LAYERS: &[&[&str]] = &[
    &["stack"],
    &["parallel"],
    &["ir"],
    &["spec"],
    &["syntax", "project"],
    &["verify"],
    &["rewrite", "report"],
    &["dialects"],
    &["transforms"],
    &["conversion"],
    &["target"],
    &["lint"],
    &["passes"],
    &["ide"],
    &["lsp"],
    &["api", "cli", "fuzz"],
];

fn height(module: &str) -> usize {
    LAYERS.iter().position(|layer| layer.contains(&module)).unwrap_or_else(|| panic!("`{module}` is in no layer"))
}

pub fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.into()] };
    let mut files: Vec<_> = entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect();
    files.sort();
    files
}

#[test]
fn imports_point_down() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (import, mut faults) = (Regex::new(r"\bcrate::(\{[^}]*\}|[a-z_]+)").unwrap(), Vec::new());
    for file in files_under(&root).into_iter().filter(|file| file.extension().is_some_and(|suffix| suffix == "rs")) {
        let relative = file.strip_prefix(&root).unwrap();
        let own = relative.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if ["bin", "hooks", "lib"].contains(&own) {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        for found in import.captures_iter(&code) {
            let paths = found[1].trim_matches(['{', '}']).split(',');
            for used in paths.filter_map(|path| path.trim().split("::").next()).filter(|used| !used.is_empty()) {
                let is_allowed =
                    if used == "hooks" { own == "spec" } else { used == own || height(used) < height(own) };
                faults.extend((!is_allowed).then(|| format!("{} imports `{used}`", relative.display())));
            }
        }
    }
    assert_eq!(faults, Vec::<String>::new());
}
