//! The flags of the commands that compare results.

use clap::{Arg, ArgMatches, value_parser};

use super::flags::with_value;
use crate::simulate::Device;
use crate::simulate::compare::{Choices, Options};
use crate::target::chips::Resolved;

pub fn flags() -> impl Iterator<Item = Arg> {
    let flags = [
        with_value("target", "CHIP", "The chip to simulate [default: one that the IR or the pipeline names]")
            .value_parser(|chip: &str| Resolved::new(chip, "").map(Device::from).map_err(|why| why.to_string())),
        with_value("seed", "N", "Chooses the inputs [default: 0]").value_parser(value_parser!(u64)),
        with_value("inputs", "N", "How many inputs each function gets at most [default: 100]")
            .value_parser(value_parser!(u32).range(1..)),
        with_value("size", "N", "Each open size of a memref, and the elements behind a pointer [default: several]")
            .value_parser(value_parser!(i64).range(0..=1 << 26)),
        with_value("grid", "X[,Y,Z]", "The blocks of a kernel's launch [default: several]").value_parser(dimensions),
        with_value("block", "X[,Y,Z]", "The threads of each block [default: several]").value_parser(dimensions),
        with_value("max-steps", "N", "Skip an input that takes more instructions of waves and the host")
            .value_parser(value_parser!(u64).range(..=1 << 48)),
    ];
    flags.into_iter().map(|flag| flag.help_heading("Comparing results"))
}

fn dimensions(text: &str) -> Result<[u32; 3], String> {
    let sizes = text.split(',').map(|size| size.trim().parse().ok().filter(|&size| size > 0));
    let sizes = sizes.collect::<Option<Vec<u32>>>().filter(|sizes| sizes.len() <= 3);
    let sizes = sizes.ok_or("expected up to three positive sizes, separated by commas")?;
    Ok([0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)))
}

pub fn options(flags: &ArgMatches) -> Options {
    let (default, [grid, block]) = (Options::default(), ["grid", "block"].map(|name| flags.get_one(name).copied()));
    Options {
        device: flags.get_one("target").copied(),
        seed: flags.get_one("seed").copied().unwrap_or(default.seed),
        inputs: flags.get_one("inputs").copied().unwrap_or(default.inputs),
        max_steps: flags.get_one("max-steps").copied(),
        choices: Choices { size: flags.get_one("size").copied(), grid, block },
    }
}
