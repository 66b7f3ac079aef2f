//! Mends PTX that NVIDIA's assembler gets wrong.
//!
//! A store of the low bits of a register should cut it. But if a float instruction wrote the register, `ptxas` 12.9 and
//! 13.0 convert its value to an integer. Masking the bits first makes it an integer's register.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use rustc_hash::FxHashSet;

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?m-u){text}")).expect("a valid pattern")
}

static FUNCTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\.(?:visible|weak|entry|func)\b"));
static REGISTER: LazyLock<Regex> = LazyLock::new(|| pattern(r"%r[sd]?\d+"));
/// The first type that an instruction names, which is its result's, and the registers of that.
static RESULT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\.((?:[busf]|bf|tf|u?e\dm)\d+(?:x\d)?)(?:\.[\w.:]+)?\s+(%r[sd]?\d+|\{[^{};]*\})\s*,"));
/// All up to the values, their width, the values, and the rest.
static STORE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"((?:@!?%\w+\s+)?\bst\.[\w.:]*[bus](8|16|32)\s+\[[^\]]*\],\s*)(%r[sd]?\d+|\{[^{};]*\})([^;]*;)")
});

pub fn mend(ptx: &[u8]) -> Vec<u8> {
    let starts = FUNCTION.find_iter(ptx).map(|found| found.start());
    let bounds: Vec<usize> = std::iter::once(0).chain(starts).chain([ptx.len()]).collect();
    bounds.windows(2).flat_map(|range| mend_function(&ptx[range[0]..range[1]])).collect()
}

fn mend_function(text: &[u8]) -> Vec<u8> {
    let floats = std::cell::LazyCell::new(|| float_registers(text));
    let mend_store = |store: &Captures| {
        let (kept, mut masks) = (String::from_utf8_lossy(&store[2]).parse().unwrap_or(32), Vec::new());
        let values = REGISTER.replace_all(&store[3], |found: &Captures| {
            let width = width_of(&found[0]);
            if width <= kept || !floats.contains(&found[0]) {
                return found[0].to_vec();
            }
            masks.push((width, String::from_utf8_lossy(&found[0]).into_owned()));
            format!("%low{}", masks.len() - 1).into_bytes()
        });
        if masks.is_empty() {
            return store[0].to_vec();
        }
        let (mut opening, mask) = ("{ ".to_owned(), (1u64 << kept) - 1);
        for (number, (width, register)) in masks.iter().enumerate() {
            _ = write!(opening, ".reg .b{width} %low{number}; and.b{width} %low{number}, {register}, {mask}; ");
        }
        [opening.as_bytes(), &store[1], &values, &store[4], b" }"].concat()
    };
    STORE.replace_all(text, mend_store).into_owned()
}

fn float_registers(text: &[u8]) -> FxHashSet<&[u8]> {
    let results = RESULT.captures_iter(text).filter(|found| matches!(&found[1], b"f16" | b"bf16" | b"f32" | b"f64"));
    let lists = results.filter_map(|found| found.get(2));
    lists.flat_map(|list| REGISTER.find_iter(list.as_bytes()).map(|register| register.as_bytes())).collect()
}

fn width_of(register: &[u8]) -> u32 {
    match register[2] {
        b's' => 16,
        b'd' => 64,
        _ => 32,
    }
}
