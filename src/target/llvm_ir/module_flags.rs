//! `llvm.module_flags` and `llvm.linker_options`.

use super::writer::{Metadata, Node, Value};
use super::{Translator, array};
use crate::ir::{Attr, Op, Result, Type};
use crate::spec::attrs::llvm::PROFILE_SUMMARY;
use crate::spec::cases::ProfileSummaryFormatKind;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

/// The key in LLVM and the parameter of each count in a profile summary.
const SUMMARY_COUNTS: [(&str, FieldName); 7] = [
    ("TotalCount", field::total_count),
    ("MaxCount", field::max_count),
    ("MaxInternalCount", field::max_internal_count),
    ("MaxFunctionCount", field::max_function_count),
    ("NumCounts", field::num_counts),
    ("NumFunctions", field::num_functions),
    ("IsPartialProfile", field::is_partial_profile),
];

impl Translator<'_> {
    pub(super) fn convert_linker_options(&mut self, op: Op) {
        let options = array(op, field::options).iter().filter_map(|option| option.as_string());
        let node = self.out.tuple(&options.map(Metadata::String).collect::<Vec<_>>());
        self.out.named_metadata("llvm.linker.options").push(node);
    }

    pub(super) fn convert_module_flags(&mut self, op: Op) -> Result {
        for flag in array(op, field::flags) {
            let key = flag.param(field::key).text().unwrap_or_else(|| "".into());
            let value = flag.param(field::value).attr().and_then(|value| self.flag_value(op, value));
            let value = value.ok_or_else(|| op.error(format!("has a value for '{key}' that LLVM IR cannot hold")))?;
            self.out.add_flag(flag.param(field::behavior).int().unwrap_or(1), key, value);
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
        let [from, to] = [field::from, field::to].map(|end| match self.referenced(op, entry.param(end).attr()) {
            Ok(function) => self.out.inline_metadata(self.out.address(function)),
            Err(_) => Metadata::Null,
        });
        let count = self.out.i64_metadata(entry.param(field::count).int().unwrap_or(0));
        self.out.tuple(&[from, to, count])
    }

    fn profile_summary(&mut self, summary: Attr) -> Node {
        let mut fields = vec![(
            "ProfileFormat",
            Metadata::from(summary.param_case(field::format).map_or("", ProfileSummaryFormatKind::name)),
        )];
        for (key, name) in SUMMARY_COUNTS {
            fields.extend(summary.param(name).int().map(|count| (key, self.out.i64_metadata(count))));
        }
        if let Some(ratio) = summary.param(field::partial_profile_ratio).attr() {
            fields.push((
                "PartialProfileRatio",
                self.out.inline_metadata(Value::scalar(ratio.ty().unwrap_or(Type::F64), ratio)),
            ));
        }
        let details = summary.param(field::detailed_summary).attrs().iter().map(|detail| {
            let counts =
                [field::cut_off, field::min_count, field::num_counts].map(|name| detail.param(name).int().unwrap_or(0));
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
