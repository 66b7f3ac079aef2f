//! The report of `gpuir run --profile`.

use std::path::Path;

use serde_json::{Value, json};

use super::table::{SourceFiles, table};
use crate::ir::joined;
use crate::simulate::profile::{Counts, ProfiledLine};

pub fn json(lines: &[ProfiledLine]) -> Value {
    let line = |ProfiledLine { place, ops, counts }: &ProfiledLine| {
        json!({
            "file": place.map(|(file, _)| String::from_utf8_lossy(file.bytes())),
            "line": place.map(|(_, line)| line),
            "ops": ops,
            "global_requests": counts.global_requests,
            "transactions": counts.transactions,
            "ideal_transactions": counts.ideal_transactions,
            "shared_requests": counts.shared_requests,
            "bank_conflicts": counts.bank_conflicts,
            "branches": counts.branches,
            "divergent_branches": counts.divergent_branches,
        })
    };
    lines.iter().map(line).collect()
}

pub fn text(lines: &[ProfiledLine], files: &SourceFiles) -> String {
    let row = |place: String, ops: String, counts: Counts| {
        let pair =
            |count: u64, numbers: [u64; 2]| numbers.map(|it| if count == 0 { "-".into() } else { it.to_string() });
        let [transactions, ideal] = pair(counts.global_requests, [counts.transactions, counts.ideal_transactions]);
        let [shared, conflicts] = pair(counts.shared_requests, [counts.shared_requests, counts.bank_conflicts]);
        let [branches, divergent] = pair(counts.branches, [counts.branches, counts.divergent_branches]);
        [place, ops, transactions, ideal, shared, conflicts, branches, divergent]
    };
    let headings =
        ["line", "op", "transactions", "ideal", "shared requests", "bank conflicts", "branches", "divergent"];
    let (mut rows, mut total) = (vec![headings.map(String::from)], Counts::default());
    for line in lines {
        let place =
            line.place.map(|(file, line)| files.place(Path::new(&*String::from_utf8_lossy(file.bytes())), line));
        rows.push(row(place.unwrap_or_else(|| "unknown".into()), joined(&line.ops, ", "), line.counts));
        total += line.counts;
    }
    rows.push(row("total".into(), String::new(), total));
    table("", [false, false, true, true, true, true, true, true], &rows)
}
