//! A pass's options: their declarations, and the values that a pipeline gives them.

use std::fmt;

type Check = fn(&str) -> Result<(), String>;

pub struct PassOption {
    pub name: &'static str,
    pub help: &'static str,
    kind: Kind,
    check: Option<Check>,
}

#[derive(Clone, Copy)]
enum Kind {
    Flag(bool),
    Int(i64),
    Unsigned(u32),
    Text(&'static str),
    Choice(&'static [&'static str]),
    List,
}

#[derive(Clone)]
enum OptionValue {
    Flag(bool),
    Int(i64),
    Text(String),
    List(Vec<String>),
}

impl PassOption {
    const fn new(name: &'static str, kind: Kind, help: &'static str) -> PassOption {
        PassOption { name, help, kind, check: None }
    }

    pub const fn flag(name: &'static str, default: bool, help: &'static str) -> PassOption {
        PassOption::new(name, Kind::Flag(default), help)
    }

    pub const fn int(name: &'static str, default: i64, help: &'static str) -> PassOption {
        PassOption::new(name, Kind::Int(default), help)
    }

    pub const fn unsigned(name: &'static str, default: u32, help: &'static str) -> PassOption {
        PassOption::new(name, Kind::Unsigned(default), help)
    }

    pub const fn text(name: &'static str, default: &'static str, help: &'static str) -> PassOption {
        PassOption::new(name, Kind::Text(default), help)
    }

    /// One of some words, of which the first is the default.
    pub const fn choice(name: &'static str, choices: &'static [&'static str], help: &'static str) -> PassOption {
        PassOption::new(name, Kind::Choice(choices), help)
    }

    /// Texts separated by commas. Giving it again appends.
    pub const fn list(name: &'static str, help: &'static str) -> PassOption {
        PassOption::new(name, Kind::List, help)
    }

    /// Refuses a value, or an item of a list, while the pipeline is read, so that the error points at it.
    pub const fn checked(self, check: Check) -> PassOption {
        PassOption { check: Some(check), ..self }
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self.kind, Kind::List)
    }

    pub(super) fn choices(&self) -> &'static [&'static str] {
        if let Kind::Choice(choices) = self.kind { choices } else { &[] }
    }

    /// What a value looks like, for help.
    pub fn value_name(&self) -> String {
        match self.kind {
            Kind::Flag(_) => "bool".into(),
            Kind::Int(_) => "int".into(),
            Kind::Unsigned(_) => "uint".into(),
            Kind::Text(_) => "string".into(),
            Kind::Choice(choices) => choices.join("|"),
            Kind::List => "list".into(),
        }
    }

    pub fn default_text(&self) -> String {
        self.default().to_string()
    }

    fn default(&self) -> OptionValue {
        match self.kind {
            Kind::Flag(value) => OptionValue::Flag(value),
            Kind::Int(value) => OptionValue::Int(value),
            Kind::Unsigned(value) => OptionValue::Int(value.into()),
            Kind::Text(text) => OptionValue::Text(text.into()),
            Kind::Choice(choices) => OptionValue::Text(choices[0].into()),
            Kind::List => OptionValue::List(Vec::new()),
        }
    }

    fn read(&self, text: &str) -> Result<OptionValue, String> {
        let integer = || text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| i64::from_str_radix(hex, 16)).ok();
        let value = match self.kind {
            Kind::Flag(_) => OptionValue::Flag(parse_flag(text)?),
            Kind::Int(_) => OptionValue::Int(integer().ok_or(format!("'{text}' value invalid for integer argument!"))?),
            Kind::Unsigned(_) => {
                let value = integer().filter(|&value| u32::try_from(value).is_ok());
                OptionValue::Int(value.ok_or(format!("'{text}' value invalid for uint argument!"))?)
            }
            Kind::Choice(choices) if !choices.contains(&text) => {
                return Err(format!("Cannot find option named '{text}'! It must be one of {}", choices.join(", ")));
            }
            Kind::Text(_) | Kind::Choice(_) => OptionValue::Text(text.into()),
            Kind::List => OptionValue::List(vec![text.into()]),
        };
        self.check.map_or(Ok(()), |check| check(text))?;
        Ok(value)
    }
}

/// A boolean as LLVM's command lines spell it.
pub fn parse_flag(text: &str) -> Result<bool, String> {
    match text {
        "" | "1" | "true" | "True" | "TRUE" => Ok(true),
        "0" | "false" | "False" | "FALSE" => Ok(false),
        _ => Err(format!("'{text}' is invalid value for boolean argument! Try 0 or 1")),
    }
}

/// The value of each option of one pass. Reading an option that the pass does not declare so is a bug, and panics.
#[derive(Clone)]
pub struct Options {
    declared: &'static [PassOption],
    values: Vec<OptionValue>,
    given: Vec<bool>,
}

impl Options {
    pub(super) fn new(declared: &'static [PassOption]) -> Options {
        Options {
            declared,
            values: declared.iter().map(PassOption::default).collect(),
            given: vec![false; declared.len()],
        }
    }

    /// Sets an option, or appends to a list.
    pub(super) fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        let index = self.position(name).ok_or_else(|| format!("no such option {name}"))?;
        let value = self.declared[index].read(text).map_err(|why| format!("for the --{name} option: {why}"))?;
        match (&mut self.values[index], value) {
            (OptionValue::List(items), OptionValue::List(more)) => items.extend(more),
            (slot, value) => *slot = value,
        }
        self.given[index] = true;
        Ok(())
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.declared.iter().position(|option| option.name == name)
    }

    fn value(&self, name: &str) -> Option<&OptionValue> {
        self.position(name).map(|index| &self.values[index])
    }

    pub fn flag(&self, name: &str) -> bool {
        let Some(&OptionValue::Flag(value)) = self.value(name) else { panic!("no flag option '{name}'") };
        value
    }

    /// A flag that has a meaning of its own when it is left out.
    pub fn given_flag(&self, name: &str) -> Option<bool> {
        self.position(name).filter(|&index| self.given[index]).map(|_| self.flag(name))
    }

    /// An `int` or `unsigned` option.
    pub fn int(&self, name: &str) -> i64 {
        let Some(&OptionValue::Int(value)) = self.value(name) else { panic!("no integer option '{name}'") };
        value
    }

    /// A `text` or `choice` option.
    pub fn text(&self, name: &str) -> &str {
        let Some(OptionValue::Text(text)) = self.value(name) else { panic!("no text option '{name}'") };
        text
    }

    pub fn list(&self, name: &str) -> &[String] {
        let Some(OptionValue::List(items)) = self.value(name) else { panic!("no list option '{name}'") };
        items
    }
}

/// Writes a text so that it reads back as one value.
fn write_protected(f: &mut fmt::Formatter, text: &str) -> fmt::Result {
    match text.contains([' ', ',', '"', '\'']) {
        true if !text.contains('"') => write!(f, "\"{text}\""),
        true => write!(f, "{{{text}}}"),
        false => f.write_str(text),
    }
}

impl fmt::Display for OptionValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            OptionValue::Flag(value) => value.fmt(f),
            OptionValue::Int(value) => value.fmt(f),
            OptionValue::Text(text) => write_protected(f, text),
            OptionValue::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    f.write_str(if index == 0 { "{" } else { "," })?;
                    write_protected(f, item)?;
                }
                f.write_str(if items.is_empty() { "" } else { "}" })
            }
        }
    }
}

/// Sorted and in braces, as a pipeline has them. An empty list leaves only its separator, as in MLIR.
impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut options: Vec<_> = self.declared.iter().zip(&self.values).collect();
        options.sort_by_key(|(option, _)| option.name);
        let entry = |(option, value): &(&PassOption, &OptionValue)| match value {
            OptionValue::List(items) if items.is_empty() => String::new(),
            _ => format!("{}={value}", option.name),
        };
        match options.is_empty() {
            true => Ok(()),
            false => write!(f, "{{{}}}", options.iter().map(entry).collect::<Vec<_>>().join(" ")),
        }
    }
}
