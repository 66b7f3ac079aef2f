//! `--mlir-timing`: wall time by stage, nested pipeline and pass.

use std::time::Instant;

use clap::ArgMatches;

use super::flags::Flags;

pub struct Timing {
    /// When the run started, if it is timed.
    start: Option<Instant>,
    /// In order of first use.
    timers: Vec<Timer>,
    running: Vec<(usize, Instant)>,
}

struct Timer {
    name: String,
    parent: Option<usize>,
    seconds: f64,
}

/// A line of the report: depth, name and seconds.
type Row<'t> = (usize, &'t str, f64);

impl Timing {
    pub fn new(enabled: bool) -> Timing {
        Timing { start: enabled.then(Instant::now), timers: Vec::new(), running: Vec::new() }
    }

    pub fn is_on(&self) -> bool {
        self.start.is_some()
    }

    pub fn start(&mut self, name: impl ToString) {
        if self.start.is_none() {
            return;
        }
        let (name, parent) = (name.to_string(), self.running.last().map(|&(timer, _)| timer));
        let known = self.timers.iter().position(|timer| timer.parent == parent && timer.name == name);
        self.running.push((known.unwrap_or(self.timers.len()), Instant::now()));
        self.timers.extend(known.is_none().then_some(Timer { name, parent, seconds: 0.0 }));
    }

    pub fn stop(&mut self) {
        if let Some((timer, start)) = self.running.pop() {
            self.timers[timer].seconds += start.elapsed().as_secs_f64();
        }
    }

    pub fn measure<T>(&mut self, name: &str, work: impl FnOnce() -> T) -> T {
        self.start(name);
        let result = work();
        self.stop();
        result
    }

    fn add_tree<'t>(&'t self, parent: Option<usize>, depth: usize, rows: &mut Vec<Row<'t>>) {
        for (index, timer) in self.timers.iter().enumerate().filter(|(_, timer)| timer.parent == parent) {
            rows.push((depth, &timer.name, timer.seconds));
            self.add_tree(Some(index), depth + 1, rows);
        }
    }

    /// One row for each name, slowest first.
    fn add_list<'t>(&'t self, rows: &mut Vec<Row<'t>>) {
        for timer in &self.timers {
            match rows.iter_mut().find(|(_, name, _)| *name == timer.name) {
                Some((.., seconds)) => *seconds += timer.seconds,
                None => rows.push((0, &timer.name, timer.seconds)),
            }
        }
        rows.sort_by(|a, b| b.2.total_cmp(&a.2));
    }

    /// Empty unless the run is timed.
    pub fn report(&self, flags: &ArgMatches) -> String {
        let Some(total) = self.start.map(|start| start.elapsed().as_secs_f64()) else { return String::new() };
        let mut rows = Vec::new();
        match flags.text("mlir-timing-display") {
            Some("list") => self.add_list(&mut rows),
            _ => self.add_tree(None, 0, &mut rows),
        }
        let timed: f64 = self.timers.iter().filter(|timer| timer.parent.is_none()).map(|timer| timer.seconds).sum();
        rows.extend([(0, "Rest", total - timed), (0, "Total", total)]);
        match flags.text("mlir-output-format") {
            Some("json") => format!("[\n{}\n]\n", as_json(&rows, total)),
            _ => as_text(&rows, total),
        }
    }
}

fn as_text(rows: &[Row], total: f64) -> String {
    let rule = format!("==={:-<73}===", "");
    let mut out = format!(
        "{rule}\n{:25}... Execution time report ...\n{rule}\n  Total Execution Time: {total:.4} seconds\n\n  \
         ----Wall Time----  ----Name----\n",
        ""
    );
    for &(depth, name, seconds) in rows {
        out +=
            &format!("{seconds:10.4} ({:5.1}%)  {:indent$}{name}\n", 100.0 * seconds / total, "", indent = 2 * depth);
    }
    out
}

/// Names come from the registry and the op definitions, so none needs escaping.
fn as_json(rows: &[Row], total: f64) -> String {
    let entries = rows.chunk_by(|_, next| next.0 > rows[0].0).map(|family| {
        let (_, name, seconds) = family[0];
        let wall = format!(r#"{{"duration": {seconds:8.4}, "percentage": {:5.1}}}"#, 100.0 * seconds / total);
        match &family[1..] {
            [] => format!(r#"{{"wall": {wall}, "name": "{name}"}}"#),
            inner => format!("{{\"wall\": {wall}, \"name\": \"{name}\", \"passes\": [\n{}]}}", as_json(inner, total)),
        }
    });
    entries.collect::<Vec<_>>().join(",\n")
}
