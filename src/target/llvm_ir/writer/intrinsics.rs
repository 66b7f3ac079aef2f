//! The attributes that LLVM gives an intrinsic's declaration, from the table in `intrinsics.txt`.

use std::sync::LazyLock;

use super::{Attributes, GlobalId, Module, Shape, Value};
use crate::ir::Type;
use crate::target::name_pattern::matches_start;

const TABLE: &str = include_str!("intrinsics.txt");

impl Module {
    /// Does nothing for a function that the table lacks: LLVM adds the attributes itself when it reads the module.
    pub(super) fn add_intrinsic_attributes(&mut self, function: GlobalId) {
        let Some(row) = self[function].name.as_str().strip_prefix("llvm.").and_then(row_for) else { return };
        let Shape::Function { result, parameters, .. } = Shape::of(self[function].ty) else { return };
        let mut columns = row.split('|').map(str::trim);
        self[function].attributes = Attributes::parse(&expand_sets(columns.next().unwrap_or_default()));
        self[function].result_attributes = self.value_attributes(columns.next().unwrap_or_default(), result);

        let listed = columns.next().unwrap_or_default();
        let (first, last) = listed.split_once("...").unwrap_or((listed, ""));
        let from_start = parameters.iter().enumerate().zip(first.split_whitespace());
        let from_end = parameters.iter().enumerate().rev().zip(last.split_whitespace().rev());
        for ((index, &ty), attributes) in from_start.chain(from_end) {
            self[function].parameter_attributes[index] = self.value_attributes(attributes, ty);
        }
    }

    fn value_attributes(&self, list: &str, ty: Type) -> Attributes {
        let mut attributes = Attributes::default();
        for word in list.split('+').filter(|word| !matches!(*word, "" | "_")) {
            attributes.add(match word.split_once("..") {
                Some((lower, upper)) => {
                    let [lower, upper] =
                        [lower, upper].map(|bound| Value::int(ty.element_or_self(), bound.parse().unwrap_or(0i64)));
                    self.range_attribute(lower, upper)
                }
                None => word.into(),
            });
        }
        attributes
    }
}

fn row_for(name: &str) -> Option<&'static str> {
    let mut row = "";
    TABLE.lines().find_map(|line| {
        row = line.strip_prefix('=').unwrap_or(row);
        let mut patterns = line.strip_prefix("  ")?.split(' ');
        patterns.any(|pattern| matches_start(pattern, name)).then_some(row)
    })
}

fn expand_sets(list: &str) -> String {
    static SETS: LazyLock<Vec<(&str, &str)>> =
        LazyLock::new(|| TABLE.lines().filter_map(|line| line.split_once(" = ")).collect());
    let expand = |word: &str| {
        let set = SETS.iter().find(|(name, _)| *name == word);
        set.map_or_else(|| word.to_owned(), |(_, members)| expand_sets(members))
    };
    list.split_whitespace().map(expand).collect::<Vec<_>>().join(" ")
}
