//! The registry as text, for `--list-passes`.

use crate::passes::{self, Pass};

pub fn list() -> String {
    let section = |heading: &str, is_pipeline: bool| {
        let mut passes: Vec<&Pass> = passes::all().filter(|pass| pass.is_pipeline() == is_pipeline).collect();
        passes.sort_by_key(|pass| pass.name);
        format!("{heading}:\n{}", passes.into_iter().map(entry).collect::<String>())
    };
    section("Passes", false) + &section("Pass Pipelines", true)
}

fn entry(pass: &Pass) -> String {
    let options = pass.options.iter().map(|option| {
        format!("    {:<50} - {}\n", format!("--{}=<{}>", option.name, option.value_name()), option.help)
    });
    format!("  --{:<50} - {}\n{}", pass.name, pass.summary, options.collect::<String>())
}
