//! The text layer of the definition notation: declarations, clauses, families and braces in names.

/// A declaration as its file has it.
pub struct Written {
    dialect: String,
    line: usize,
    keyword: String,
    name: String,
    /// A family's parameters.
    parameters: Vec<String>,
    /// What follows the name: families and a summary, or a constraint's expression.
    rest: String,
    clauses: Vec<String>,
}

/// One op, attribute, type, enum, constraint or dialect, with its families' clauses pasted in.
pub struct Declaration {
    pub dialect: String,
    pub keyword: String,
    pub name: String,
    /// In quotes, as written; for a constraint, its expression.
    pub summary: String,
    pub clauses: Vec<String>,
}

const KEYWORDS: [&str; 7] = ["dialect", "op", "family", "constraint", "enum", "attr", "type"];

/// Each character that stands outside brackets and quotes, an opening bracket or quote included.
fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut quote, mut escaped) = (0, None, false);
    text.char_indices().filter(move |&(_, character)| {
        let outside = depth == 0 && quote.is_none();
        match (quote, character) {
            _ if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(open), _) => quote = quote.filter(|_| open != character),
            (None, '"' | '\'') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        outside
    })
}

fn split_before(text: &str, ends: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(outermost(text).find(|&(_, character)| ends(character)).map_or(text.len(), |(at, _)| at))
}

fn split_commas(text: &str) -> Vec<&str> {
    let commas = outermost(text).filter(|&(_, character)| character == ',').map(|(at, _)| at);
    let mut start = 0;
    commas.chain([text.len()]).map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim()).collect()
}

/// The name and arguments of `name(a, b)` or `name`.
fn split_call(text: &str) -> (&str, Vec<&str>) {
    match text.strip_suffix(')').and_then(|call| call.split_once('(')) {
        Some((name, arguments)) => (name, split_commas(arguments)),
        None => (text, Vec::new()),
    }
}

pub fn read(dialect: &str, text: &str) -> Result<Vec<Written>, String> {
    let mut paragraphs: Vec<(usize, Vec<String>)> = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let content = line.trim();
        if content.is_empty() || content.starts_with("//") {
            continue;
        }
        match (line.len() - line.trim_start().len(), paragraphs.last_mut().map(|(_, lines)| lines)) {
            (0, _) => paragraphs.push((number, vec![content.into()])),
            (2, Some(lines)) => lines.push(content.into()),
            (3.., Some(lines)) => lines.last_mut().into_iter().for_each(|last| last.extend([" ", content])),
            _ => return Err(format!("grammar/{dialect}.ops:{number}: a clause is indented by two spaces")),
        }
    }
    let written = paragraphs.into_iter().map(|(line, lines)| {
        let (keyword, header) = lines[0].split_once(' ').unwrap_or((&lines[0], ""));
        if !KEYWORDS.contains(&keyword) {
            return Err(format!("grammar/{dialect}.ops:{line}: '{keyword}' starts no declaration"));
        }
        let (call, rest) = split_before(header.trim(), |character| " :=".contains(character));
        let (name, parameters) = split_call(call);
        Ok(Written {
            dialect: dialect.into(),
            line,
            keyword: keyword.into(),
            name: name.into(),
            parameters: parameters.into_iter().map(String::from).collect(),
            rest: rest.trim().into(),
            clauses: lines[1..].to_vec(),
        })
    });
    written.collect()
}

/// Every name that `a.{x,y}` stands for, with the choices made.
fn choose(pattern: &str) -> Vec<(String, Vec<String>)> {
    let Some((before, (choices, after))) =
        pattern.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    else {
        return vec![(pattern.into(), Vec::new())];
    };
    let with_choice = |choice: &str| {
        let choice = choice.trim().to_owned();
        choose(after).into_iter().map(move |(name, later)| {
            (format!("{before}{choice}{name}"), std::iter::once(choice.clone()).chain(later).collect())
        })
    };
    choices.split(',').flat_map(with_choice).collect()
}

type Variables = Vec<(String, String)>;

fn substitute(text: &str, variables: &Variables) -> String {
    let mut pieces = text.split('$');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let numbered = piece.starts_with(|first: char| first.is_ascii_digit());
        let ends = |c: char| if numbered { !c.is_ascii_digit() } else { !c.is_ascii_alphanumeric() && c != '_' };
        let braced = piece.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let (name, after) = braced.unwrap_or_else(|| piece.split_at(piece.find(ends).unwrap_or(piece.len())));
        match variables.iter().rev().find(|(known, _)| known == name) {
            Some((_, value)) => result.extend([value, after]),
            None => result.extend(["$", piece]),
        }
    }
    result
}

fn paste(all: &[Written], from: &Written, variables: &Variables, into: &mut Declaration) -> Result<(), String> {
    let fault = |message: String| format!("grammar/{}.ops:{}: {message}", from.dialect, from.line);
    let rest = substitute(&from.rest, variables);
    let (families, summary) = split_before(&rest, |character| character == '"');
    for call in families.strip_prefix(':').map(split_commas).unwrap_or_default() {
        let (name, arguments) = split_call(call);
        let candidates = all.iter().filter(|other| other.keyword == "family" && other.name == name);
        let nearest = candidates.min_by_key(|other| (other.dialect != from.dialect, other.dialect != "builtin"));
        let family = nearest.ok_or_else(|| fault(format!("there is no family '{name}'")))?;
        if family.parameters.len() != arguments.len() {
            return Err(fault(format!("family '{name}' takes {} arguments", family.parameters.len())));
        }
        let bound = family.parameters.iter().cloned().zip(arguments.into_iter().map(String::from));
        paste(all, family, &variables.iter().cloned().chain(bound).collect(), into)?;
    }
    if !summary.is_empty() {
        into.summary = summary.into();
    }
    into.clauses.extend(from.clauses.iter().map(|clause| substitute(clause, variables)));
    Ok(())
}

pub fn expand(all: &[Written]) -> Result<Vec<Declaration>, String> {
    let mut declarations = Vec::new();
    for written in all.iter().filter(|written| written.keyword != "family") {
        for (name, choices) in choose(&written.name) {
            let numbered = choices.into_iter().zip(1..).map(|(choice, number)| (number.to_string(), choice));
            let variables = numbered.chain([("name".into(), name.clone())]).collect();
            let (dialect, keyword) = (written.dialect.clone(), written.keyword.clone());
            let mut declaration = Declaration { dialect, keyword, name, summary: String::new(), clauses: Vec::new() };
            match written.rest.strip_prefix('=') {
                Some(expression) => {
                    let lines = std::iter::once(expression).chain(written.clauses.iter().map(String::as_str));
                    declaration.summary = substitute(&lines.collect::<Vec<_>>().join(" "), &variables);
                }
                None => paste(all, written, &variables, &mut declaration)?,
            }
            declarations.push(declaration);
        }
    }
    Ok(declarations)
}
