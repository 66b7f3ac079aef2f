//! Writes values as the Rust expressions of static data.

mod definitions;
mod values;

use std::any::type_name;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::spec::definition::List;

pub trait Bake {
    /// An expression that is equal to `self`. What it refers to is added to `statics`.
    fn bake(&self, statics: &mut Statics) -> String;
}

#[derive(Default)]
pub struct Statics {
    pub text: String,
    /// The name of each item, by its type and its key.
    names: HashMap<(String, String), String>,
}

/// Without paths and lifetimes: the module that includes the text imports each name.
fn spelling<T: ?Sized>() -> String {
    let pieces = type_name::<T>().split_inclusive(|character| "<>[](),&; ".contains(character));
    pieces.filter_map(|piece| piece.rsplit("::").next()).collect::<String>().replace("'_, ", "")
}

impl Statics {
    /// Items of one type and key are one item.
    fn item(&mut self, keyword: &str, ty: String, key: &str, value: &str) -> String {
        let next = format!("S{}", self.names.len());
        let name = self.names.entry((ty, key.into())).or_insert_with_key(|(ty, _)| {
            self.text += &format!("{keyword} {next}: {ty} = {value};\n");
            next
        });
        name.clone()
    }

    fn reference(&mut self, ty: String, value: &str) -> String {
        format!("&{}", self.item("static", ty, value, value))
    }

    /// rustc checks many small items much sooner than one large one.
    pub fn constant<T: Bake>(&mut self, value: &T) -> String {
        let value = value.bake(self);
        self.item("const", spelling::<T>(), &format!("const {value}"), &value)
    }

    pub fn public<T>(&mut self, name: &str, value: &str) {
        self.text += &format!("pub static {name}: {} = {value};\n", spelling::<T>());
    }
}

fn commas<T: Bake>(items: &[T], statics: &mut Statics) -> String {
    items.iter().map(|item| item.bake(statics)).collect::<Vec<_>>().join(", ")
}

fn slice<T: Bake>(items: &[T], statics: &mut Statics) -> String {
    if items.is_empty() {
        return "&[]".into();
    }
    let value = format!("[{}]", commas(items, statics));
    statics.reference(format!("[{}; {}]", spelling::<T>(), items.len()), &value)
}

/// Each rule is a type, and the text for a value of it.
macro_rules! rules {
    ($([$($generics:tt)*] $ty:ty: |$value:pat_param, $statics:pat_param| $text:expr;)*) => {$(
        impl<$($generics)*> Bake for $ty {
            fn bake(&self, $statics: &mut Statics) -> String {
                let $value = self;
                $text
            }
        }
    )*};
}
use rules;

/// For types whose `Debug` is a literal, or is one after a prefix.
macro_rules! as_debug {
    ($($($prefix:literal)? $ty:ident),* $(,)?) => {
        rules! {$([] $ty: |value, _| format!(concat!($($prefix,)? "{:?}"), value);)*}
    };
}
use as_debug;

as_debug!(bool, u32, i64, u64, u128);

rules! {
    // The target's may be narrower than the host's.
    [] usize: |&number, _| if number == usize::MAX { "usize::MAX".into() } else { number.to_string() };
    [] &str: |text, _| format!("{text:?}");
    [const N: usize] [u8; N]: |bytes, _| format!("*b\"{}\"", bytes.escape_ascii());
    [] RangeInclusive<usize>: |range, to| format!("{}..={}", range.start().bake(to), range.end().bake(to));
    [A: Bake, B: Bake] (A, B): |(a, b), to| format!("({}, {})", a.bake(to), b.bake(to));
    [T: Bake] Option<T>: |value, to| value.as_ref().map_or("None".into(), |value| format!("Some({})", value.bake(to)));
    [T: Bake] &[T]: |items, to| slice(items, to);
    [T: Bake + Clone] List<T>: |items, to| format!("List::Borrowed({})", slice(items, to));
    [T: Bake] &T: |&value, to| {
        let value = value.bake(to);
        to.reference(spelling::<T>(), &value)
    };
}
