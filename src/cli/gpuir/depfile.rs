//! The rule, in the syntax of Make and Ninja, that says which files the outputs were made from.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

pub fn rule(outputs: &[PathBuf], inputs: &[PathBuf]) -> Result<Vec<u8>, String> {
    let outputs = outputs.iter().map(|output| escaped(output)).collect::<Result<Vec<_>, _>>()?;
    let mut rule = [outputs.join(&b' '), b":".into()].concat();
    let mut seen = FxHashSet::default();
    for input in inputs.iter().filter(|&input| seen.insert(input)) {
        rule.extend(b" \\\n  ");
        rule.extend(escaped(input)?);
    }
    rule.push(b'\n');
    Ok(rule)
}

fn escaped(path: &Path) -> Result<Vec<u8>, String> {
    let mut text = Vec::new();
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            // Make and Ninja have no spelling of these in common.
            b'\n' | b'\r' | b'\t' | b'=' | b';' | b'|' => {
                return Err(format!("a depfile cannot name {path:?}, which holds {:?}", char::from(byte)));
            }
            b' ' | b'#' | b':' => text.push(b'\\'),
            b'$' => text.push(b'$'),
            _ => {}
        }
        text.push(byte);
    }
    Ok(text)
}
