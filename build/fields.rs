//! Reads from the declarations what Rust code must know of each field: its name, and the type of its value.

use crate::notation::{Declaration, split_commas};

/// One entry of a list clause such as `operands` or `attrs`.
pub struct Field<'a> {
    pub clause: &'a str,
    pub name: &'a str,
    /// `?`, `*` or nothing.
    pub repeat: &'a str,
    pub constraint: &'a str,
    pub has_default: bool,
}

/// The items of all of a declaration's clauses with one of these keywords.
pub fn items<'a>(declaration: &'a Declaration, keywords: &[&str]) -> Vec<(&'a str, &'a str)> {
    let clauses = declaration.clauses.iter().filter_map(|(_, text)| text.split_once(' '));
    let chosen = clauses.filter(|(keyword, _)| keywords.contains(keyword));
    chosen.flat_map(|(keyword, list)| split_commas(list).into_iter().map(move |item| (keyword, item))).collect()
}

fn leading_word(text: &str) -> &str {
    let end = text.find(|character: char| !character.is_ascii_alphanumeric() && !"_.#".contains(character));
    &text[..end.unwrap_or(text.len())]
}

pub fn fields(declaration: &Declaration) -> Vec<Field<'_>> {
    let clauses = ["operands", "results", "attrs", "properties", "regions", "successors", "params"];
    let field = |(clause, item)| {
        let (head, constraint) = str::split_once(item, ':').unwrap_or((item, ""));
        let repeat = ["?", "*"].into_iter().find(|&mark| head.contains(mark)).unwrap_or_default();
        let has_default = constraint.split('"').step_by(2).any(|unquoted| unquoted.contains('='));
        Field { clause, name: leading_word(head), repeat, constraint: constraint.trim(), has_default }
    };
    items(declaration, &clauses).into_iter().map(field).collect()
}

pub struct Declarations<'a>(pub &'a [Declaration]);

impl Declarations<'_> {
    fn find(&self, keyword: &str, name: &str, dialect: &str) -> Option<&Declaration> {
        let named = self.0.iter().filter(|found| found.keyword == keyword && name.ends_with(&found.name));
        named.filter(|found| found.full_name() == name).min_by_key(|found| found.dialect != dialect)
    }

    /// The Rust type of an attribute that is there.
    fn attr_type(&self, constraint: &str, dialect: &str) -> String {
        let class = leading_word(constraint.trim_start_matches(['(', ' ']));
        let simple = match class {
            _ if constraint.contains('|') && !constraint.contains('=') => "Attr",
            "unit" | "bool" => "bool",
            "int" => "i64",
            "string" | "symbol_name" => "Name",
            "type" => "Type",
            "array" => "&'static [Attr]",
            "dense_array" if constraint.contains("dense_array(i") => "&'static [i64]",
            _ => "",
        };
        if !simple.is_empty() {
            return simple.into();
        }
        if let Some(named) = self.find("constraint", class, dialect) {
            return self.attr_type(&named.summary, &named.dialect);
        }
        let params = self.find("attr", class, dialect).map(fields).unwrap_or_default();
        let cases = if let [only] = &params[..] { leading_word(only.constraint) } else { class };
        self.find("enum", cases, dialect).map_or("Attr".into(), |cases| format!("cases::{}", cases.name))
    }

    /// The type in which a view gives a field.
    pub fn read_type(&self, field: &Field, dialect: &str) -> String {
        let ty = match (field.clause, field.repeat) {
            ("operands" | "results", "*") => return "Values<'a>".into(),
            ("operands" | "results", _) => "Value<'a>".into(),
            ("regions", _) => return "Region<'a>".into(),
            ("successors", _) => return "Block<'a>".into(),
            _ => self.attr_type(field.constraint, dialect),
        };
        let is_never_absent = field.repeat.is_empty() || field.has_default || ty == "bool" || ty.starts_with('&');
        if is_never_absent { ty } else { format!("Option<{ty}>") }
    }
}
