//! The registry as text, for `--list-passes`.

use crate::passes::{self, GROUPS, Pass};

pub fn text() -> String {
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

/// The text of `docs/passes.md`.
pub fn markdown() -> String {
    let mut page = String::from(
        "# Passes\n\nRun one as `--NAME`, as `--NAME=\"OPTION=VALUE OPTION=VALUE\"`, or in a\n\
         [pipeline](command-line.md#passes). This page is the output of `gpuir-opt --list-passes=markdown`.\n",
    );
    for (heading, passes) in GROUPS.iter().filter(|(_, passes)| !passes.is_empty()) {
        page += &format!("\n## {heading}\n");
        page.extend(passes.iter().map(section));
    }
    page
}

fn section(pass: &Pass) -> String {
    let anchor = pass.anchor.map(|anchor| format!(" Runs on `{anchor}`.")).unwrap_or_default();
    let mut section = format!("\n### {}\n\n{}{anchor}\n", pass.name, pass.summary);
    if !pass.options.is_empty() {
        section += "\n| Option | Value | Default | Meaning |\n| --- | --- | --- | --- |\n";
    }
    for option in pass.options {
        let default = Some(option.default_text()).filter(|text| !text.is_empty()).map(|text| format!("`{text}`"));
        let cells =
            [format!("`{}`", option.name), option.value_name(), default.unwrap_or_default(), option.help.into()];
        section += &format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    }
    section
}
