//! Damaged and hostile bytecode gets an error, and no input makes the reader panic or hang.
//!
//! `GPUIR_DAMAGE=N` tries so many seeds, for a longer run.

use std::path::Path;
use std::{env, fs, panic};

use fastrand::Rng;
use gpuir::{Module, ParseOptions};

/// What MLIR wrote, in each version.
fn samples() -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("test/bytecode/Inputs");
    let names =
        (0..=6).map(|version| format!("values-{version}")).chain(["properties-5".into(), "properties-6".into()]);
    names.map(|name| fs::read(folder.join(name + ".mlirbc")).unwrap()).collect()
}

fn parse(bytes: &[u8]) -> Result<Module, gpuir::Error> {
    let mut options = ParseOptions::default();
    options.allow_unregistered_dialects = true;
    Module::parse_with(bytes, &options)
}

#[test]
fn the_library_reads_what_it_writes() {
    for sample in samples() {
        let module = parse(&sample).unwrap();
        assert_eq!(parse(&module.to_bytecode().unwrap()).unwrap().to_string(), module.to_string());
    }
}

#[test]
fn every_truncation_is_an_error() {
    let sample = &samples()[6];
    let accepted: Vec<_> = (1..sample.len()).filter(|&size| parse(&sample[..size]).is_ok()).collect();
    assert_eq!(accepted, [0; 0]);
}

#[test]
fn no_damage_panics() {
    let seeds = env::var("GPUIR_DAMAGE").map_or(2000, |count| count.parse().unwrap());
    let (samples, mut valid, mut failed) = (samples(), 0, Vec::new());
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let mut bytes = rng.choice(&samples).unwrap().clone();
        for _ in 0..rng.u8(1..4) {
            let at = rng.usize(4..bytes.len());
            match rng.u8(..8) {
                0 => bytes[at] = rng.u8(..),
                1 => bytes[at] ^= 1 << rng.u8(..8),
                // The longest varint, with a huge value.
                2 => bytes[at..]
                    .iter_mut()
                    .zip([0, 255, 255, 255, 255, 255, 255, 255, 127])
                    .for_each(|(old, new)| *old = new),
                // Another small number, which mostly leaves the file in step.
                _ => bytes[at] = rng.u8(..48) << 1 | 1,
            }
        }
        match panic::catch_unwind(|| gpuir::fuzz::bytecode(&bytes)) {
            Ok(was_valid) => valid += u64::from(was_valid),
            Err(_) => failed.push(seed),
        }
    }
    assert_eq!(failed, [0; 0]);
    assert!(valid >= seeds / 50, "only {valid} files get past the reader");
}

/// In the longest form.
fn varints(values: &[u64]) -> Vec<u8> {
    values.iter().flat_map(|value| [0].into_iter().chain(value.to_le_bytes())).collect()
}

/// A file of version 0 with the one op name `builtin.module`. Attribute 0 is the unknown location.
fn file(attributes: &[Vec<u64>], ops: &[u8]) -> Vec<u8> {
    let entries: Vec<_> = [&vec![15]].into_iter().chain(attributes).map(|entry| varints(entry)).collect();
    let count = entries.len() as u64;
    let sizes = [count, 0, 0, count].into_iter().chain(entries.iter().map(|entry| (entry.len() as u64) << 1 | 1));
    let strings = [&varints(&[2, 7, 8]), &b"builtin\0module\0"[..]].concat();
    let sections =
        [strings, varints(&[1, 0, 0, 1, 1]), entries.concat(), varints(&sizes.collect::<Vec<_>>()), ops.into()];
    let sections =
        sections.iter().zip(0..).flat_map(|(data, id)| [vec![id], varints(&[data.len() as u64]), data.clone()]);
    [b"ML\xEFR\x01test\0".to_vec()].into_iter().chain(sections).flatten().collect()
}

/// A module at a location, up to the contents of its one region.
fn module(location: u64) -> Vec<u8> {
    const HAS_REGIONS: u8 = 16;
    [varints(&[0]), vec![HAS_REGIONS], varints(&[location, 2])].concat()
}

#[test]
fn hostile_files_get_errors() {
    const CALL_SITE: u64 = 10;
    const HUGE: u64 = 1 << 60;
    let one_module = |location, region: &[u64]| [varints(&[2]), module(location), varints(region)].concat();
    assert!(parse(&file(&[vec![CALL_SITE, 0, 0]], &one_module(1, &[1, 0, 0]))).is_ok());

    let chain: Vec<_> = (0..10_000).map(|callee| vec![CALL_SITE, callee, 0]).collect();
    let in_steps = (1..=10_000).flat_map(|location| [module(location), varints(&[1, 0, 0])].concat());
    let nested = [module(0), varints(&[1, 0, 2])].concat().repeat(10_000);
    for (bytes, message) in [
        (file(&[], &one_module(0, &[HUGE])), "more blocks"),
        (file(&[], &one_module(0, &[1, HUGE])), "more values"),
        (file(&[], &one_module(0, &[1, 1, 0])), "fewer values"),
        (file(&[], &one_module(0, &[1, 0, HUGE])), "end of the bytecode"),
        (file(&[], &one_module(1, &[1, 0, 0])), "invalid attribute index"),
        (file(&[vec![0, HUGE]], &one_module(1, &[1, 0, 0])), "when only 0 remain"),
        (file(&[vec![CALL_SITE, 1, 0]], &one_module(1, &[1, 0, 0])), "contains itself"),
        (file(&chain, &one_module(10_000, &[1, 0, 0])), "nesting is deeper"),
        (file(&chain, &varints(&[20_000]).into_iter().chain(in_steps).collect::<Vec<_>>()), "nesting is deeper"),
        (file(&[], &[varints(&[2]), nested].concat()), "nesting is deeper"),
    ] {
        let error = parse(&bytes).unwrap_err().to_string();
        assert!(error.contains(message), "{message}: {error}");
    }
}
