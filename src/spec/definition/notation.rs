//! The text layer of the definition notation: declarations, clauses, families and braces in names.

/// A line, counted from 1, and what is wrong there.
pub type Error = (usize, String);

const LONGEST_CLAUSE: usize = 8 << 10;
const MOST_NAMES: usize = 1 << 12;
const DEEPEST_FAMILY: usize = 32;
/// The bytes that pasting families may produce in all.
const MOST_BYTES: usize = 16 << 20;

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
    clauses: Vec<(usize, String)>,
}

/// One op, attribute, type, enum, constraint or dialect, with its families' clauses pasted in.
#[derive(Clone)]
pub struct Declaration {
    pub dialect: String,
    pub keyword: String,
    pub name: String,
    /// In quotes, as written; for a constraint, its expression.
    pub summary: String,
    pub line: usize,
    /// Each with its line, or that of the declaration if it comes from another file.
    pub clauses: Vec<(usize, String)>,
}

impl Declaration {
    /// With its dialect and sigil, where the text of the IR has them.
    pub fn full_name(&self) -> String {
        let Declaration { dialect, name, .. } = self;
        match self.keyword.as_str() {
            "op" => format!("{dialect}.{name}"),
            "attr" => format!("#{dialect}.{name}"),
            "type" => format!("!{dialect}.{name}"),
            _ => name.clone(),
        }
    }

    /// A line for the summary, then one for each clause.
    pub fn text(&self) -> String {
        self.clauses.iter().fold(self.summary.clone(), |text, (_, clause)| text + "\n" + clause)
    }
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

pub fn split_commas(text: &str) -> Vec<&str> {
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

/// Splits a text into declarations, each a list of lines with their continuations joined on.
fn paragraphs(text: &str) -> Result<Vec<Vec<(usize, String)>>, Error> {
    let mut paragraphs: Vec<Vec<(usize, String)>> = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let content = line.trim().replace('\t', " ");
        if content.is_empty() || content.starts_with("//") {
            continue;
        }
        let indentation = line[..line.len() - line.trim_start().len()].replace('\t', "  ");
        match (indentation.len(), paragraphs.last_mut()) {
            (0, _) => paragraphs.push(vec![(number, content)]),
            (2, Some(lines)) => lines.push((number, content)),
            (3.., Some(lines)) => lines.last_mut().into_iter().for_each(|(_, last)| last.extend([" ", &content])),
            _ => {
                return Err((
                    number,
                    "a declaration starts in column 0, and a clause is indented by two spaces".into(),
                ));
            }
        }
    }
    Ok(paragraphs)
}

pub fn read(text: &str) -> Result<Vec<Written>, Error> {
    let mut dialect = None;
    let written = paragraphs(text)?.into_iter().map(|lines| {
        let (line, first) = (lines[0].0, &lines[0].1);
        let (keyword, header) = first.split_once(' ').unwrap_or((first, ""));
        if !KEYWORDS.contains(&keyword) {
            return Err((line, format!("expected one of {}, found '{keyword}'", KEYWORDS.join(", "))));
        }
        let (call, rest) = split_before(header.trim(), |character| " :=".contains(character));
        let (name, parameters) = split_call(call);
        if keyword == "dialect" {
            dialect = Some(name.to_owned());
        }
        Ok(Written {
            dialect: dialect.clone().ok_or((line, "expected 'dialect NAME' before any other declaration".into()))?,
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

/// Every name that `a.{x,y}` stands for, with the choices made; `None` if there are too many.
fn choose(pattern: &str) -> Option<Vec<(String, Vec<String>)>> {
    let (mut names, mut rest) = (vec![(String::new(), Vec::new())], pattern);
    while let Some((before, (choices, after))) =
        rest.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    {
        let extend = |(name, made): &(String, Vec<String>), choice: &str| {
            (format!("{name}{before}{choice}"), [&made[..], &[choice.to_owned()]].concat())
        };
        let longer = names.iter().flat_map(|name| choices.split(',').map(move |choice| extend(name, choice.trim())));
        names = Some(longer.take(MOST_NAMES + 1).collect::<Vec<_>>())
            .filter(|all| all.len() <= MOST_NAMES && pattern.len() <= 1024)?;
        rest = after;
    }
    Some(names.into_iter().map(|(name, made)| (name + rest, made)).collect())
}

type Variables = Vec<(String, String)>;

fn substitute(text: &str, variables: &Variables) -> String {
    let mut pieces = text.split('$');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if result.len() > LONGEST_CLAUSE {
            break;
        }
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

struct Expansion<'a> {
    families: &'a [&'a Written],
    bytes_left: usize,
}

impl Expansion<'_> {
    fn substitute(&mut self, line: usize, text: &str, variables: &Variables) -> Result<String, Error> {
        let result = substitute(text, variables);
        let left = self.bytes_left.checked_sub(result.len() + 16).filter(|_| result.len() <= LONGEST_CLAUSE);
        self.bytes_left = left.ok_or((line, "this is too large once its families are pasted in".into()))?;
        Ok(result)
    }

    fn paste(
        &mut self,
        from: &Written,
        variables: &Variables,
        depth: usize,
        into: &mut Declaration,
    ) -> Result<(), Error> {
        let (is_own, own_line) = (from.dialect == into.dialect, into.line);
        let line_of = |line| if is_own { line } else { own_line };
        let line = line_of(from.line);
        let rest = self.substitute(line, &from.rest, variables)?;
        let (families, summary) = split_before(&rest, |character| character == '"');
        let is_summary = summary.is_empty() || (summary.len() > 1 && summary.ends_with('"'));
        if !is_summary || !(families.is_empty() || families.starts_with(':')) {
            return Err((line, "expected ': families' and a summary in quotes after the name".into()));
        }
        for call in families.strip_prefix(':').map(split_commas).unwrap_or_default() {
            let (name, arguments) = split_call(call);
            let candidates = self.families.iter().filter(|other| other.name == name);
            let nearest = candidates.min_by_key(|other| (other.dialect != from.dialect, other.dialect != "builtin"));
            let family = nearest.ok_or_else(|| (line, format!("there is no family '{name}'")))?;
            if family.parameters.len() != arguments.len() {
                return Err((line, format!("family '{name}' takes {} arguments", family.parameters.len())));
            }
            if depth == DEEPEST_FAMILY {
                return Err((line, format!("family '{name}' names itself")));
            }
            let bound = family.parameters.iter().cloned().zip(arguments.into_iter().map(String::from));
            self.paste(family, &variables.iter().cloned().chain(bound).collect(), depth + 1, into)?;
        }
        if !summary.is_empty() {
            into.summary = summary.into();
        }
        for (line, clause) in &from.clauses {
            into.clauses.push((line_of(*line), self.substitute(line_of(*line), clause, variables)?));
        }
        Ok(())
    }
}

/// `known` has the families that the declarations may name.
pub fn expand(declarations: &[Written], known: &[&Written]) -> Result<Vec<Declaration>, Error> {
    let families: Vec<_> = known.iter().copied().filter(|written| written.keyword == "family").collect();
    let (mut expansion, mut expanded) = (Expansion { families: &families, bytes_left: MOST_BYTES }, Vec::new());
    for written in declarations.iter().filter(|written| written.keyword != "family") {
        let line = written.line;
        for (name, choices) in choose(&written.name).ok_or((line, "this stands for too many names".into()))? {
            let numbered = choices.into_iter().zip(1..).map(|(choice, number)| (number.to_string(), choice));
            let variables = numbered.chain([("name".into(), name.clone())]).collect();
            let (dialect, keyword, summary) = (written.dialect.clone(), written.keyword.clone(), String::new());
            let mut declaration = Declaration { dialect, keyword, name, summary, line, clauses: Vec::new() };
            match written.rest.strip_prefix('=').filter(|_| written.keyword == "constraint") {
                Some(expression) => {
                    let whole = written.clauses.iter().fold(expression.to_owned(), |text, (_, more)| text + " " + more);
                    declaration.summary = expansion.substitute(line, &whole, &variables)?;
                }
                None => expansion.paste(written, &variables, 0, &mut declaration)?,
            }
            expanded.push(declaration);
        }
    }
    Ok(expanded)
}

/// Where in a table of so many places, a power of two, the search for a name starts. The build fills such tables.
pub fn first_place(name: &str, places: usize) -> usize {
    let hash = name.bytes().fold(0u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x9E37_79B1));
    (hash >> 16) as usize & (places - 1)
}
