//! `llvm.module_flags` and `llvm.linker_options`.

use super::writer::{Metadata, Node, Value};
use super::{Translator, array};
use crate::ir::{Attr, Op, Result, Type};
use crate::spec::attrs::llvm::PROFILE_SUMMARY;

/// The key in LLVM and the parameter of each count in a profile summary.
const SUMMARY_COUNTS: [(&str, &str); 7] = [
    ("TotalCount", "total_count"),
    ("MaxCount", "max_count"),
    ("MaxInternalCount", "max_internal_count"),
    ("MaxFunctionCount", "max_function_count"),
    ("NumCounts", "num_counts"),
    ("NumFunctions", "num_functions"),
    ("IsPartialProfile", "is_partial_profile"),
];

impl Translator<'_> {
    pub(super) fn convert_linker_options(&mut self, op: Op) {
        let options = array(op, "options").iter().filter_map(|option| option.as_string());
        let node = self.out.tuple(&options.map(Metadata::String).collect::<Vec<_>>());
        self.out.named_metadata("llvm.linker.options").push(node);
    }

    pub(super) fn convert_module_flags(&mut self, op: Op) -> Result {
        for flag in array(op, "flags") {
            let key = flag.param("key").text().unwrap_or_else(|| "".into());
            let value = flag.param("value").attr().and_then(|value| self.flag_value(op, value));
            let value = value.ok_or_else(|| op.error(format!("has a value for '{key}' that LLVM IR cannot hold")))?;
            self.out.add_flag(flag.param("behavior").int().unwrap_or(1), key, value);
        }
        Ok(())
    }

    fn flag_value(&mut self, op: Op, value: Attr) -> Option<Metadata> {
        if let Some(entries) = value.as_array() {
            let edges = entries.iter().map(|&entry| self.call_graph_edge(op, entry).into()).collect();
            Some(self.out.distinct_tuple(|_| edges).into())
        } else if value.is(PROFILE_SUMMARY) {
            Some(self.profile_summary(value).into())
        } else {
            value.as_string().map(Metadata::String).or_else(|| Some(self.out.i32_metadata(value.as_i64()?)))
        }
    }

    fn call_graph_edge(&mut self, op: Op, entry: Attr) -> Node {
        let [from, to] = ["from", "to"].map(|end| match self.referenced(op, entry.param(end).attr()) {
            Ok(function) => self.out.inline_metadata(self.out.address(function)),
            Err(_) => Metadata::Null,
        });
        let count = self.out.i64_metadata(entry.param("count").int().unwrap_or(0));
        self.out.tuple(&[from, to, count])
    }

    fn profile_summary(&mut self, summary: Attr) -> Node {
        let mut fields = vec![("ProfileFormat", Metadata::from(summary.param_case("format").unwrap_or_default()))];
        for (key, name) in SUMMARY_COUNTS {
            fields.extend(summary.param(name).int().map(|count| (key, self.out.i64_metadata(count))));
        }
        if let Some(ratio) = summary.param("partial_profile_ratio").attr() {
            fields.push((
                "PartialProfileRatio",
                self.out.inline_metadata(Value::scalar(ratio.ty().unwrap_or(Type::F64), ratio)),
            ));
        }
        let details = summary.param("detailed_summary").attrs().iter().map(|detail| {
            let counts = ["cut_off", "min_count", "num_counts"].map(|name| detail.param(name).int().unwrap_or(0));
            let counts = counts.map(|count| self.out.i64_metadata(count));
            self.out.tuple(&counts).into()
        });
        let details: Vec<Metadata> = details.collect();
        fields.push(("DetailedSummary", self.out.tuple(&details).into()));
        let fields: Vec<Metadata> =
            fields.into_iter().map(|(key, value)| self.out.tuple(&[key.into(), value]).into()).collect();
        self.out.tuple(&fields)
    }
}
