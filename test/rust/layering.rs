//! The rules of docs/architecture.md on what may import and extend what.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// From the bottom up. `hooks` is in none: it holds the types of the Rust functions that definitions name in
/// higher layers, and only `spec` may read it.
const LAYERS: &[&[&str]] = &[
    &["interrupt", "lease", "stack"],
    &["parallel"],
    &["ir"],
    &["spec"],
    &["syntax", "project"],
    &["verify"],
    &["rewrite", "report"],
    &["dialects"],
    &["dataflow"],
    &["transforms", "bytecode"],
    &["conversion"],
    &["target"],
    &["lint"],
    &["simulate"],
    &["passes"],
    &["reduce", "lit"],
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

/// Each source file of the library: its module's path, and its code without comments.
fn modules() -> Vec<(Vec<String>, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = files_under(&root).into_iter().filter(|file| file.extension().is_some_and(|suffix| suffix == "rs"));
    let module = |file: PathBuf| {
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let path = relative.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod");
        let text = fs::read_to_string(&file).unwrap();
        (
            path.collect::<Vec<_>>(),
            text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"),
        )
    };
    files.map(module).filter(|(path, _)| !["bin", "hooks", "lib"].contains(&&*path[0])).collect()
}

/// The first name of each path that starts with `prefix`.
fn names_after<'c>(prefix: &str, code: &'c str) -> Vec<&'c str> {
    let import = Regex::new(&format!(r"(?:^|[^:\w]){prefix}::(\{{[^}}]*\}}|[a-z_0-9]+)")).unwrap();
    let paths =
        import.captures_iter(code).flat_map(|found| found.get(1).unwrap().as_str().trim_matches(['{', '}']).split(','));
    paths.filter_map(|path| path.trim().split("::").next()).filter(|name| !name.is_empty()).collect()
}

#[test]
fn imports_point_down() {
    let mut faults = Vec::new();
    for (path, code) in modules() {
        for used in names_after("crate", &code) {
            let own = path[0].as_str();
            let is_allowed = if used == "hooks" { own == "spec" } else { used == own || height(used) < height(own) };
            faults.extend((!is_allowed).then(|| format!("{} imports `{used}`", path.join("::"))));
        }
    }
    assert_eq!(faults, Vec::<String>::new());
}

#[test]
fn only_its_own_layer_gives_a_type_inherent_methods() {
    let declaration = Regex::new(r"(?:struct|enum|type|\w!\(|\w! \{)\s*([A-Z]\w*)").unwrap();
    let (modules, inherent) = (modules(), Regex::new(r"(?m)^impl(?:<[^>]*>)? (\w+)(?:<[^>]*>)? \{").unwrap());
    let named = |regex: &Regex| -> BTreeSet<_> {
        let names = modules
            .iter()
            .flat_map(|(path, code)| regex.captures_iter(code).map(|found| (&path[0], found[1].to_owned())));
        names.collect()
    };
    // The views of `ir` are declared by a macro, and `ir` has no layer with types below it.
    let foreign: Vec<_> =
        named(&inherent).difference(&named(&declaration)).filter(|(layer, _)| *layer != "ir").cloned().collect();
    assert_eq!(foreign, []);
}

#[test]
fn no_two_files_of_a_folder_import_each_other() {
    let modules = modules();
    let imports = |(path, code): &(Vec<String>, String)| {
        let folder = &path[..path.len() - 1];
        let siblings =
            [names_after("super", code), names_after(&format!("crate::{}", folder.join("::")), code)].concat();
        siblings.into_iter().map(|name| (path.clone(), [folder, &[name.to_owned()]].concat())).collect::<Vec<_>>()
    };
    let edges: BTreeSet<_> = modules.iter().flat_map(imports).collect();
    let circles = edges.iter().filter(|(from, to)| from < to && edges.contains(&(to.clone(), from.clone())));
    assert_eq!(
        circles.map(|(from, to)| format!("{} and {}", from.join("::"), to.join("::"))).collect::<Vec<_>>(),
        [""; 0]
    );
}
