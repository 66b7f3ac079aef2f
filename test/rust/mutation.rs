//! Edits valid files at random, and runs every pass and the translation on what still verifies. None may panic or hang.
//!
//! `GPUIR_MUTANTS=FIRST..LAST` chooses other seeds, for a longer run or to repeat one failure.

use std::ops::Range;
use std::path::Path;
use std::sync::{LazyLock, mpsc};
use std::time::Duration;
use std::{env, fs, thread};

use fastrand::Rng;
use regex::Regex;

use crate::layering::files_under;

const FOLDERS: [&str; 5] =
    ["test/dialects", "test/transforms", "test/conversion", "test/translate", "examples/kernels"];
const PATIENCE: Duration = Duration::from_secs(60);
const NUMBERS: [&str; 10] =
    ["0", "1", "2", "3", "-1", "64", "2147483648", "4294967296", "9223372036854775807", "-9223372036854775808"];
const TYPES: [&str; 12] =
    ["i0", "i1", "i7", "i32", "i128", "ui8", "index", "f16", "f80", "f8E5M2", "complex<f32>", "vector<2xf32>"];
const DIMENSIONS: [&str; 7] = ["", "0x", "1x", "?x", "[2]x", "3x2x", "4294967296x"];

/// The pieces of the test files and, since small inputs are quick, the functions in them that stand alone.
fn samples() -> Vec<String> {
    let comment = Regex::new(r"(?m)^\s*//.*\n").unwrap();
    let function = Regex::new(r"(?ms)^\w+\.func [^\n]*\{$.*?^\}$").unwrap();
    let mut options = gpuir::ParseOptions::default();
    options.allow_unregistered_dialects = true;
    let is_valid = |text: &str| gpuir::Module::parse_with(text, &options).is_ok();
    let files = FOLDERS.iter().flat_map(|folder| files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)));
    let mut samples = Vec::new();
    for file in files.filter(|file| file.extension().is_some_and(|suffix| suffix == "mlir")) {
        for piece in
            fs::read_to_string(file).unwrap().split("// -----").filter(|piece| !piece.contains("expected-error"))
        {
            let piece = comment.replace_all(piece, "");
            samples.extend(
                function.find_iter(&piece).map(|found| found.as_str()).filter(|text| is_valid(text)).map(String::from),
            );
            samples.extend((!piece.trim().is_empty() && is_valid(&piece)).then(|| piece.into_owned()));
        }
    }
    samples
}

/// One edit of a kind that often leaves the IR valid.
fn mutate(text: &str, rng: &mut Rng) -> Option<String> {
    static KINDS: LazyLock<[Regex; 8]> = LazyLock::new(|| {
        let element = r"(index|i\d+|b?f\d+)\b";
        [
            r"-?\b\d+\b",
            element,
            r"(\d+|\?)x",
            r"%\w+",
            r"\b[a-z]+\.[a-z_.]+ ",
            r"[@^]\w+",
            r"(?m)^ .*\n",
            r", [^,<>()\[\]{}\n]+",
        ]
        .map(|pattern| Regex::new(pattern).unwrap())
    });
    let kind = rng.usize(..KINDS.len());
    let found: Vec<_> = KINDS[kind].find_iter(text).collect();
    let old = rng.choice(&found)?;
    let new = match kind {
        0 => rng.choice(NUMBERS)?,
        1 => rng.choice(TYPES)?,
        2 => rng.choice(DIMENSIONS)?,
        6 | 7 if rng.bool() => "",
        _ => rng.choice(&found)?.as_str(),
    };
    // Types must mostly change everywhere at once.
    Some(match matches!(kind, 1 | 2) || rng.u8(..4) == 0 {
        true => KINDS[kind]
            .replace_all(
                text,
                |at: &regex::Captures| if at[0] == *old.as_str() { new.into() } else { at[0].to_owned() },
            )
            .into(),
        false => [&text[..old.start()], new, &text[old.end()..]].concat(),
    })
}

fn seeds() -> Range<u64> {
    let Ok(range) = env::var("GPUIR_MUTANTS") else { return 0..500 };
    let (first, last) = range.split_once("..").expect("GPUIR_MUTANTS is FIRST..LAST");
    first.parse().unwrap()..last.parse().unwrap()
}

#[test]
fn no_mutant_panics_or_hangs() {
    let (samples, mut valid, mut failed) = (samples(), 0, Vec::new());
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let mut text = rng.choice(&samples).unwrap().clone();
        for _ in 0..rng.u8(1..3) {
            text = mutate(&text, &mut rng).unwrap_or(text);
        }
        let ((sender, receiver), mutant) = (mpsc::channel(), text.clone());
        thread::spawn(move || sender.send(gpuir::fuzz::passes(mutant.as_bytes())));
        match receiver.recv_timeout(PATIENCE) {
            Ok(was_valid) => valid += usize::from(was_valid),
            Err(mpsc::RecvTimeoutError::Timeout) => panic!("mutant {seed} hangs:\n{text}"),
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                eprintln!("mutant {seed} panics:\n{text}\n// -----");
                failed.push(seed);
            }
        }
    }
    eprintln!("{valid} of {} mutants were valid", seeds().count());
    assert_eq!(failed, Vec::<u64>::new());
    assert!(valid >= seeds().count() / 10, "too few mutants reach the passes");
}
