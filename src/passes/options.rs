//! A pass's options: their declarations, and the values that a pipeline gives them.

use std::fmt;

use crate::spec::cases::Case;

type Check = fn(&str) -> Result<(), String>;

/// Its values are read as a `T`.
pub struct Typed<T>(pub PassOption, fn(&Options, usize) -> T);

#[derive(Clone, Copy)]
pub struct PassOption {
    pub name: &'static str,
    pub help: &'static str,
    kind: Kind,
    check: Option<Check>,
    /// Leaving it out means something else than any value.
    is_optional: bool,
}

#[derive(Clone, Copy)]
enum Kind {
    Flag(bool),
    Int(i64),
    Unsigned(u32),
    Text(&'static str),
    Choice(fn() -> Vec<&'static str>),
    List,
}

#[derive(Clone)]
enum OptionValue {
    Flag(bool),
    Int(i64),
    Text(String),
    List(Vec<String>),
}

const fn typed<T>(name: &'static str, kind: Kind, help: &'static str, read: fn(&Options, usize) -> T) -> Typed<T> {
    Typed(PassOption { name, help, kind, check: None, is_optional: false }, read)
}

pub const fn flag(name: &'static str, default: bool, help: &'static str) -> Typed<bool> {
    typed(name, Kind::Flag(default), help, Options::flag)
}

/// A flag that has a meaning of its own when it is left out. `shown` is only what a printed pipeline then has.
pub const fn optional_flag(name: &'static str, shown: bool, help: &'static str) -> Typed<Option<bool>> {
    let flag = typed(name, Kind::Flag(shown), help, |options, index| options.given[index].then(|| options.flag(index)));
    Typed(PassOption { is_optional: true, ..flag.0 }, flag.1)
}

pub const fn int(name: &'static str, default: i64, help: &'static str) -> Typed<i64> {
    typed(name, Kind::Int(default), help, Options::int)
}

pub const fn unsigned(name: &'static str, default: u32, help: &'static str) -> Typed<i64> {
    typed(name, Kind::Unsigned(default), help, Options::int)
}

pub const fn text(name: &'static str, default: &'static str, help: &'static str) -> Typed<String> {
    typed(name, Kind::Text(default), help, |options, index| options.text(index).to_owned())
}

/// The first case is the default.
pub const fn choice<E: Case>(name: &'static str, help: &'static str) -> Typed<E> {
    let kind = Kind::Choice(|| E::CASES.iter().map(|case| case.1).collect());
    typed(name, kind, help, |options, index| E::from_name(options.text(index)).unwrap_or(E::CASES[0].0))
}

/// A choice that has a meaning of its own when it is left out. A printed pipeline then has the first case.
pub const fn optional_choice<E: Case>(name: &'static str, help: &'static str) -> Typed<Option<E>> {
    let option = PassOption { is_optional: true, ..choice::<E>(name, help).0 };
    Typed(option, |options, index| E::from_name(options.text(index)).filter(|_| options.given[index]))
}

/// Texts separated by commas. Giving it again appends.
pub const fn list(name: &'static str, help: &'static str) -> Typed<Vec<String>> {
    typed(name, Kind::List, help, |options, index| match &options.values[index] {
        OptionValue::List(items) => items.clone(),
        _ => Vec::new(),
    })
}

/// A list of integers.
pub const fn integers(name: &'static str, help: &'static str) -> Typed<Vec<i64>> {
    let list = typed(name, Kind::List, help, |options, index| match &options.values[index] {
        OptionValue::List(items) => items.iter().filter_map(|item| item.parse().ok()).collect(),
        _ => Vec::new(),
    });
    list.checked(|text| text.parse::<i64>().map(drop).map_err(|_| format!("'{text}' value invalid for long argument!")))
}

impl<T> Typed<T> {
    /// Refuses a value, or an item of a list, while the pipeline is read, so that the error points at it.
    pub const fn checked(self, check: Check) -> Typed<T> {
        Typed(PassOption { check: Some(check), ..self.0 }, self.1)
    }

    /// For [`with_options`] alone, which declares each option that it reads.
    pub(super) fn read(self, options: &Options) -> T {
        self.1(options, options.position(self.0.name).expect("the option is declared"))
    }
}

/// Declares a pass's options and binds their values for its body: `with_options!(cx, [all = flag(...)], strip(cx, all))`.
macro_rules! with_options {
    ($cx:ident, [$($value:tt = $option:expr),* $(,)?], $body:expr) => {
        $crate::passes::pass::Configured {
            options: const { &[$($option.0),*] },
            body: |$cx| {
                $(let $value = $option.read($cx.options);)*
                $body
            },
        }
    };
}
pub(super) use with_options;

impl PassOption {
    pub(super) fn is_list(&self) -> bool {
        matches!(self.kind, Kind::List)
    }

    pub(super) fn choices(&self) -> Vec<&'static str> {
        if let Kind::Choice(choices) = self.kind { choices() } else { Vec::new() }
    }

    /// What a value looks like, for help.
    pub fn value_name(&self) -> String {
        match self.kind {
            Kind::Flag(_) => "bool".into(),
            Kind::Int(_) => "int".into(),
            Kind::Unsigned(_) => "uint".into(),
            Kind::Text(_) => "string".into(),
            Kind::Choice(choices) => choices().join("|"),
            Kind::List => "list".into(),
        }
    }

    pub fn default_text(&self) -> String {
        self.default().to_string()
    }

    /// Without the quotes that a pipeline may need.
    pub(super) fn default_plain(&self) -> String {
        if let Kind::Text(text) = self.kind { text.into() } else { self.default_text() }
    }

    fn default(&self) -> OptionValue {
        match self.kind {
            Kind::Flag(value) => OptionValue::Flag(value),
            Kind::Int(value) => OptionValue::Int(value),
            Kind::Unsigned(value) => OptionValue::Int(value.into()),
            Kind::Text(text) => OptionValue::Text(text.into()),
            Kind::Choice(choices) => OptionValue::Text(choices()[0].into()),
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
            Kind::Choice(choices) if !choices().contains(&text) => {
                return Err(format!("Cannot find option named '{text}'! It must be one of {}", choices().join(", ")));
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

/// The value of each option of one pass.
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

    /// For code that reads a pipeline. A pass has its options' values by type.
    pub(super) fn given_text(&self, name: &str) -> Option<&str> {
        self.position(name).filter(|&index| self.given[index]).map(|index| self.text(index))
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.declared.iter().position(|option| option.name == name)
    }

    fn flag(&self, index: usize) -> bool {
        matches!(self.values[index], OptionValue::Flag(true))
    }

    fn int(&self, index: usize) -> i64 {
        if let OptionValue::Int(value) = self.values[index] { value } else { 0 }
    }

    fn text(&self, index: usize) -> &str {
        if let OptionValue::Text(text) = &self.values[index] { text } else { "" }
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
impl Options {
    /// Only those that pass a test, which is told whether leaving one out, or else stating it, would change its meaning.
    pub(super) fn text_of(&self, is_shown: fn(Option<bool>) -> bool) -> String {
        let must_show = |index: usize| match &self.declared[index] {
            option if option.is_optional => Some(self.given[index]),
            option => (option.default_text() != self.values[index].to_string()).then_some(true),
        };
        let all = self.declared.iter().zip(&self.values).enumerate();
        let mut options: Vec<_> = all.filter(|&(index, _)| is_shown(must_show(index))).map(|(_, it)| it).collect();
        options.sort_by_key(|(option, _)| option.name);
        let entry = |(option, value): &(&PassOption, &OptionValue)| match value {
            OptionValue::List(items) if items.is_empty() => String::new(),
            _ => format!("{}={value}", option.name),
        };
        match options.is_empty() {
            true => String::new(),
            false => format!("{{{}}}", options.iter().map(entry).collect::<Vec<_>>().join(" ")),
        }
    }
}
