//! Turns output into FileCheck's patterns, with a variable for each value.

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

/// A function and what follows it, or what precedes the first.
pub struct Section {
    pub name: Option<String>,
    /// Each directive's suffix, such as `-NEXT`, and its pattern.
    pub checks: Vec<(&'static str, String)>,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

static HEADER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^\s*(?:[\w.]+\.func|define)\s[^@%]*@("[^"]*"|[\w$.-]+)\s*\(?"#));
static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(?:[^"\\]|\\.)*"|%[\w$.-]+"#));
static RESULTS: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^(?:%[\w$.:-]+,? )+= "?([\w.]*)"#));

/// Of the function that a line of MLIR or LLVM IR starts.
pub fn function_name(line: &str) -> Option<&str> {
    Some(HEADER.captures(line)?.get(1)?.as_str())
}

/// The variables of one function.
#[derive(Default)]
struct Variables {
    /// By the value's name: the variable, and the least indentation at which it is in scope.
    live: FxHashMap<String, (String, usize)>,
    /// How often each stem has been used.
    counts: FxHashMap<String, usize>,
    deepest: usize,
}

impl Variables {
    /// No variable is named like a prefix, which FileCheck would take for a directive.
    fn new(prefixes: &[&str]) -> Variables {
        let reserved = prefixes.iter().chain(&["RUN", "COM"]).map(|&prefix| (prefix.into(), 0));
        Variables { counts: reserved.collect(), ..Variables::default() }
    }

    fn capture(&mut self, line: &str, indent: usize) -> String {
        if !line.starts_with('^') && indent < self.deepest {
            self.live.retain(|_, (_, least)| *least <= indent);
            self.deepest = indent;
        }
        let results = RESULTS.captures(line);
        let (results_end, op) = results.and_then(|it| it.get(1)).map_or((0, "VALUE"), |op| (op.start(), op.as_str()));
        let replace = |found: &Captures| {
            let (token, is_result) = (&found[0], found.get_match().start() < results_end);
            let Some(name) = token.strip_prefix('%') else { return token.into() };
            if let Some((variable, _)) = self.live.get(name).filter(|_| !is_result) {
                return format!("%{OPEN}{variable}{CLOSE}");
            }
            let is_number = name.starts_with(|first: char| !first.is_ascii_alphabetic());
            let stem = if is_number {
                op.rsplit('.').next().filter(|it| is_result && !it.is_empty()).unwrap_or("value")
            } else {
                name
            };
            let stem = stem.to_uppercase().replace(|it: char| !it.is_ascii_alphanumeric(), "_");
            let mut variable = stem.clone();
            while let Some(count) = self.counts.get_mut(&variable) {
                *count += 1;
                variable = format!("{variable}_{count}");
            }
            self.counts.insert(variable.clone(), 0);
            // An argument belongs to the region that its line opens.
            let least = indent + usize::from(!is_result);
            self.deepest = self.deepest.max(least);
            self.live.insert(name.into(), (variable.clone(), least));
            format!("%{OPEN}{variable}:.*{CLOSE}")
        };
        TOKEN.replace_all(line, replace).into_owned()
    }
}

/// Stand for `[[`, `]]` and "any text" until the rest is escaped.
const OPEN: char = '\u{1}';
const CLOSE: char = '\u{2}';
const ANY: &str = "\u{3}";

fn escaped(text: &str, directives: &Regex) -> String {
    static SPECIAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[\[+|\{\{+|\{\x03"));
    let text = SPECIAL.replace_all(text, |found: &Captures| match &found[0] {
        "{\u{3}" => "{{[{].*}}".into(),
        run => format!("{{{{{}}}}}", if run.starts_with('[') { r"\[" } else { "[{]" }.repeat(run.len())),
    });
    let text = directives.replace_all(&text, "$1{{:}}");
    text.replace(OPEN, "[[").replace(CLOSE, "]]").replace(ANY, "{{.*}}")
}

pub fn sections(output: &str, path: &Path, prefixes: &[&str]) -> Vec<Section> {
    let own_place = format!(r#"{}"?(?::\d+)*"#, regex::escape(&path.to_string_lossy()));
    // What changes from run to run, or with the lines that are added to the file.
    let unstable = pattern(&format!(r#"{own_place}|(TimeInMs = )\d+|(base@ = )0x\w+|(")[^" ]{{400}}(?:[^"\\]|\\.)*"#));
    let names = prefixes.iter().map(|prefix| regex::escape(prefix)).collect::<Vec<_>>().join("|");
    let directives = pattern(&format!(r"\b((?:{names})(?:-[A-Z0-9-]+)?|RUN|COM|REQUIRES|XFAIL|UNSUPPORTED):"));
    let (mut sections, mut variables, mut is_adjacent) = (Vec::<Section>::new(), Variables::new(prefixes), false);
    for line in output.lines() {
        let stable = line.replace(|it: char| it.is_control() && it != '\t', ANY);
        let stable = unstable.replace_all(&stable, format!("${{1}}${{2}}${{3}}{ANY}"));
        let (text, indent) = (stable.trim(), stable.len() - stable.trim_start().len());
        if text.is_empty() {
            is_adjacent = false;
            continue;
        }
        let (mut suffix, mut rest) = (if is_adjacent { "-NEXT" } else { "" }, text);
        if let Some(header) = HEADER.captures(text) {
            let checks = vec![("-LABEL", escaped(&header[0], &directives))];
            sections.push(Section { name: Some(header[1].into()), checks });
            (variables, suffix, rest) = (Variables::new(prefixes), "-SAME", text[header[0].len()..].trim_start());
        } else if sections.is_empty() {
            sections.push(Section { name: None, checks: Vec::new() });
        }
        let check = (!rest.is_empty()).then(|| (suffix, escaped(&variables.capture(rest, indent), &directives)));
        sections.last_mut().into_iter().for_each(|section| section.checks.extend(check.clone()));
        is_adjacent = true;
    }
    sections
}
