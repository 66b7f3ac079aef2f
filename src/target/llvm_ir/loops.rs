//! `#llvm.loop_annotation` as `!llvm.loop` metadata.

use super::Translator;
use super::writer::{Metadata, Node, Value};
use crate::ir::Attr;

/// How a parameter becomes a hint.
#[derive(Clone, Copy)]
enum Form {
    /// The name alone, if true.
    Unit,
    Bool,
    Negated,
    /// The name and `.disable` or `.enable`.
    Switch,
    Number,
    /// The annotation of a loop that the transformation makes.
    Followup,
}

use Form::*;

/// The group of each hint (none for the annotation's own), its parameter, its form and its name after `llvm.`.
const HINTS: [(&str, &str, Form, &str); 36] = [
    ("", "disableNonforced", Unit, "loop.disable_nonforced"),
    ("", "mustProgress", Unit, "loop.mustprogress"),
    ("", "isVectorized", Number, "loop.isvectorized"),
    ("vectorize", "disable", Negated, "loop.vectorize.enable"),
    ("vectorize", "predicateEnable", Bool, "loop.vectorize.predicate.enable"),
    ("vectorize", "scalableEnable", Bool, "loop.vectorize.scalable.enable"),
    ("vectorize", "width", Number, "loop.vectorize.width"),
    ("vectorize", "followupVectorized", Followup, "loop.vectorize.followup_vectorized"),
    ("vectorize", "followupEpilogue", Followup, "loop.vectorize.followup_epilogue"),
    ("vectorize", "followupAll", Followup, "loop.vectorize.followup_all"),
    ("interleave", "count", Number, "loop.interleave.count"),
    ("unroll", "disable", Switch, "loop.unroll"),
    ("unroll", "count", Number, "loop.unroll.count"),
    ("unroll", "runtimeDisable", Bool, "loop.unroll.runtime.disable"),
    ("unroll", "full", Unit, "loop.unroll.full"),
    ("unroll", "followupUnrolled", Followup, "loop.unroll.followup_unrolled"),
    ("unroll", "followupRemainder", Followup, "loop.unroll.followup_remainder"),
    ("unroll", "followupAll", Followup, "loop.unroll.followup_all"),
    ("unrollAndJam", "disable", Switch, "loop.unroll_and_jam"),
    ("unrollAndJam", "count", Number, "loop.unroll_and_jam.count"),
    ("unrollAndJam", "followupOuter", Followup, "loop.unroll_and_jam.followup_outer"),
    ("unrollAndJam", "followupInner", Followup, "loop.unroll_and_jam.followup_inner"),
    ("unrollAndJam", "followupRemainderOuter", Followup, "loop.unroll_and_jam.followup_remainder_outer"),
    ("unrollAndJam", "followupRemainderInner", Followup, "loop.unroll_and_jam.followup_remainder_inner"),
    ("unrollAndJam", "followupAll", Followup, "loop.unroll_and_jam.followup_all"),
    ("licm", "disable", Unit, "licm.disable"),
    ("licm", "versioningDisable", Unit, "loop.licm_versioning.disable"),
    ("distribute", "disable", Negated, "loop.distribute.enable"),
    ("distribute", "followupCoincident", Followup, "loop.distribute.followup_coincident"),
    ("distribute", "followupSequential", Followup, "loop.distribute.followup_sequential"),
    ("distribute", "followupFallback", Followup, "loop.distribute.followup_fallback"),
    ("distribute", "followupAll", Followup, "loop.distribute.followup_all"),
    ("pipeline", "disable", Bool, "loop.pipeline.disable"),
    ("pipeline", "initiationinterval", Number, "loop.pipeline.initiationinterval"),
    ("peeled", "count", Number, "loop.peeled.count"),
    ("unswitch", "partialDisable", Unit, "loop.unswitch.partial.disable"),
];

impl Translator<'_> {
    pub(super) fn loop_node(&mut self, annotation: Attr) -> Node {
        self.node_of(annotation, |t| {
            let ends =
                ["startLoc", "endLoc"].into_iter().filter_map(|end| t.scoped_location(annotation.param(end).attr()?));
            let mut items: Vec<Metadata> = ends.map(Metadata::from).collect();
            for (group, param, form, name) in HINTS {
                let group = if group.is_empty() { Some(annotation) } else { annotation.param(group).attr() };
                let value = group.and_then(|group| group.param(param).attr());
                items.extend(value.and_then(|value| t.loop_hint(name, form, value)).map(Metadata::from));
            }
            if let groups @ [_, ..] = annotation.param("parallelAccesses").attrs() {
                let groups = groups.iter().map(|&group| t.access_group(group).into());
                let hint: Vec<Metadata> = ["llvm.loop.parallel_accesses".into()].into_iter().chain(groups).collect();
                items.push(t.out.tuple(&hint).into());
            }
            t.identified(None, items)
        })
    }

    fn loop_hint(&mut self, name: &str, form: Form, value: Attr) -> Option<Node> {
        let is_set = value.as_bool() == Some(true);
        let (suffix, argument) = match form {
            Unit if !is_set => return None,
            Unit => ("", None),
            Switch => (if is_set { ".disable" } else { ".enable" }, None),
            Bool => ("", Some(self.out.inline_metadata(Value::bool(is_set)))),
            Negated => ("", Some(self.out.inline_metadata(Value::bool(!is_set)))),
            Number => ("", Some(self.out.i32_metadata(value.as_bool().map(i64::from).or(value.as_i64())?))),
            Followup => ("", Some(self.loop_node(value).into())),
        };
        let name = Metadata::from(format!("llvm.{name}{suffix}").as_str());
        Some(self.out.tuple(&[name].into_iter().chain(argument).collect::<Vec<_>>()))
    }
}
