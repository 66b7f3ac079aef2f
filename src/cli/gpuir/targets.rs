//! `gpuir targets`: lists the chips, or describes one.

use std::ffi::OsStr;
use std::fmt::Write;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgMatches, Command};
use serde_json::{Value, json};

use crate::cli::flags::{Flags, with_value};
use crate::cli::{Outcome, Stop, files};
use crate::ir::joined;
use crate::target::chips::{Chip, Resolved};

/// Takes any text, since a target ID is more than a name, and offers the chips' names to shells.
#[derive(Clone)]
pub struct ChipName;

impl TypedValueParser for ChipName {
    type Value = String;

    fn parse_ref(&self, command: &Command, flag: Option<&Arg>, value: &OsStr) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, flag, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Chip::all().map(|chip| PossibleValue::new(chip.name))))
    }
}

/// `--target`.
pub fn flag(help: &'static str) -> Arg {
    with_value("target", "CHIP", help).short('t').value_parser(ChipName).hide_possible_values(true)
}

pub fn command() -> Command {
    Command::new("targets").about("List the chips, or one chip's wave sizes and features").args([
        Arg::new("chip")
            .value_name("CHIP")
            .help("A chip, an alias, or a target ID such as gfx90a:xnack+")
            .value_parser(ChipName)
            .hide_possible_values(true),
        with_value("features", "LIST", "Features to lay over the chip's, such as +wavefrontsize64,-dpp")
            .requires("chip"),
        super::format_flag(),
    ])
}

pub fn run(flags: &ArgMatches) -> Outcome {
    let Some(name) = flags.text("chip") else {
        return match super::wants_json(flags) {
            true => super::write_json(&json!({ "chips": Chip::all().map(chip_json).collect::<Value>() })),
            false => files::write_stdout(list().as_bytes()),
        };
    };
    let resolved = Resolved::new(name, flags.text("features").unwrap_or_default());
    let resolved = resolved.map_err(|fault| Stop::Error(fault.to_string()))?;
    if !super::wants_json(flags) {
        return files::write_stdout(description(&resolved).as_bytes());
    }
    let mut report = chip_json(resolved.chip);
    report["wave_size"] = resolved.wave_size.into();
    report["features"] = resolved.signed_features().collect();
    super::write_json(&report)
}

fn oldest_ptx(chip: &Chip) -> Option<String> {
    (chip.oldest_ptx > 0).then(|| format!("{}.{}", chip.oldest_ptx / 10, chip.oldest_ptx % 10))
}

fn chip_json(chip: &Chip) -> Value {
    json!({
        "chip": chip.name,
        "aliases": chip.aliases,
        "vendor": chip.family.vendor,
        "family": chip.family.name,
        "generic": chip.is_generic(),
        "wave_sizes": chip.wave_sizes,
        "target_id_settings": chip.id_features,
        "shared_memory": chip.shared_memory,
        "oldest_ptx": oldest_ptx(chip),
    })
}

fn list() -> String {
    let heading = ["chip", "family", "wave sizes", "target ID", "aliases"].map(String::from);
    let row = |chip: &Chip| {
        let (name, family) = (chip.name.into(), chip.family.name.into());
        [name, family, joined(chip.wave_sizes, ", "), chip.id_features.join(", "), chip.aliases.join(", ")]
    };
    let mut text = String::new();
    for [name, family, waves, settings, aliases] in [heading].into_iter().chain(Chip::all().map(row)) {
        _ = writeln!(text, "{}", format!("{name:17}{family:8}{waves:12}{settings:16}{aliases}").trim_end());
    }
    text
}

fn description(resolved: &Resolved) -> String {
    let chip = resolved.chip;
    let fields = [
        ("chip", chip.name.to_owned()),
        ("aliases", chip.aliases.join(", ")),
        ("family", format!("{} ({})", chip.family.name, chip.family.vendor)),
        ("wave sizes", joined(chip.wave_sizes, ", ")),
        ("wave size", resolved.wave_size.to_string()),
        ("target ID", chip.id_features.join(", ")),
        ("shared memory", format!("{} bytes", chip.shared_memory)),
        ("oldest PTX", oldest_ptx(chip).unwrap_or_default()),
        ("features", joined(resolved.signed_features(), ",")),
    ];
    fields.iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| format!("{name:15}{value}\n")).collect()
}
