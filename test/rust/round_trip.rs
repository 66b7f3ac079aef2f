//! Properties of printing, on random programs and on the dialects' own test files.

use std::path::Path;

use gpuir::{Module, ParseOptions, PrintOptions};

use crate::generate::Generator;
use crate::layering::files_under;

const SEEDS: std::ops::Range<u64> = 0..100;

fn parse(text: &str, origin: &str) -> Module {
    let mut options = ParseOptions::default();
    options.allow_unregistered_dialects = true;
    Module::parse_with(text, &options).unwrap_or_else(|error| panic!("{origin}: {error}"))
}

fn print(module: &Module, generic: bool, locations: bool) -> String {
    let mut options = PrintOptions::default();
    (options.generic, options.locations) = (generic, locations);
    module.print(&options)
}

/// Printing is a fixed point of parsing and printing, and the custom and the generic form hold the same IR.
fn check(text: &str, origin: &str, locations: bool) {
    let module = parse(&print(&parse(text, origin), false, locations), origin);
    let [custom, generic] = [false, true].map(|generic| print(&module, generic, locations));
    for form in [&custom, &generic] {
        let again = parse(form, origin);
        assert_eq!(print(&again, false, locations), custom, "{origin}");
        assert_eq!(print(&again, true, false), print(&module, true, false), "{origin}");
    }
}

#[test]
fn random_programs() {
    for seed in SEEDS {
        let (text, origin) = (Generator::program(seed), format!("seed {seed}"));
        check(&text, &origin, true);
        let module = parse(&text, &origin);
        assert_eq!(print(&parse(&module.to_string(), &origin), true, false), print(&module, true, false), "{origin}");
    }
}

#[test]
fn every_dialect() {
    let files = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("test/dialects"));
    let valid: Vec<_> = files.iter().filter(|file| !file.to_string_lossy().ends_with("invalid.mlir")).collect();
    assert!(!valid.is_empty());
    for file in valid {
        let text = std::fs::read_to_string(file).unwrap();
        for piece in text.split("// -----").filter(|piece| !piece.contains("expected-error")) {
            check(piece, &file.to_string_lossy(), false);
        }
    }
}

/// The pass manager verifies after each pass.
#[test]
fn passes_keep_random_programs_valid() {
    for seed in SEEDS {
        let mut module = parse(&Generator::program(seed), "a random program");
        let pipeline = "builtin.module(loop-invariant-code-motion,cse,canonicalize,convert-scf-to-cf,canonicalize,cse)";
        module.run(pipeline).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(module.walk().all(|op| !op.name().starts_with("scf.")), "seed {seed}");
    }
}
