//! `#llvm.loop_annotation` as `!llvm.loop` metadata.

use super::Translator;
use super::writer::{Metadata, Node, Value};
use crate::ir::Attr;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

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
const HINTS: [(Option<FieldName>, FieldName, Form, &str); 36] = [
    (None, field::disableNonforced, Unit, "loop.disable_nonforced"),
    (None, field::mustProgress, Unit, "loop.mustprogress"),
    (None, field::isVectorized, Number, "loop.isvectorized"),
    (Some(field::vectorize), field::disable, Negated, "loop.vectorize.enable"),
    (Some(field::vectorize), field::predicateEnable, Bool, "loop.vectorize.predicate.enable"),
    (Some(field::vectorize), field::scalableEnable, Bool, "loop.vectorize.scalable.enable"),
    (Some(field::vectorize), field::width, Number, "loop.vectorize.width"),
    (Some(field::vectorize), field::followupVectorized, Followup, "loop.vectorize.followup_vectorized"),
    (Some(field::vectorize), field::followupEpilogue, Followup, "loop.vectorize.followup_epilogue"),
    (Some(field::vectorize), field::followupAll, Followup, "loop.vectorize.followup_all"),
    (Some(field::interleave), field::count, Number, "loop.interleave.count"),
    (Some(field::unroll), field::disable, Switch, "loop.unroll"),
    (Some(field::unroll), field::count, Number, "loop.unroll.count"),
    (Some(field::unroll), field::runtimeDisable, Bool, "loop.unroll.runtime.disable"),
    (Some(field::unroll), field::full, Unit, "loop.unroll.full"),
    (Some(field::unroll), field::followupUnrolled, Followup, "loop.unroll.followup_unrolled"),
    (Some(field::unroll), field::followupRemainder, Followup, "loop.unroll.followup_remainder"),
    (Some(field::unroll), field::followupAll, Followup, "loop.unroll.followup_all"),
    (Some(field::unrollAndJam), field::disable, Switch, "loop.unroll_and_jam"),
    (Some(field::unrollAndJam), field::count, Number, "loop.unroll_and_jam.count"),
    (Some(field::unrollAndJam), field::followupOuter, Followup, "loop.unroll_and_jam.followup_outer"),
    (Some(field::unrollAndJam), field::followupInner, Followup, "loop.unroll_and_jam.followup_inner"),
    (
        Some(field::unrollAndJam),
        field::followupRemainderOuter,
        Followup,
        "loop.unroll_and_jam.followup_remainder_outer",
    ),
    (
        Some(field::unrollAndJam),
        field::followupRemainderInner,
        Followup,
        "loop.unroll_and_jam.followup_remainder_inner",
    ),
    (Some(field::unrollAndJam), field::followupAll, Followup, "loop.unroll_and_jam.followup_all"),
    (Some(field::licm), field::disable, Unit, "licm.disable"),
    (Some(field::licm), field::versioningDisable, Unit, "loop.licm_versioning.disable"),
    (Some(field::distribute), field::disable, Negated, "loop.distribute.enable"),
    (Some(field::distribute), field::followupCoincident, Followup, "loop.distribute.followup_coincident"),
    (Some(field::distribute), field::followupSequential, Followup, "loop.distribute.followup_sequential"),
    (Some(field::distribute), field::followupFallback, Followup, "loop.distribute.followup_fallback"),
    (Some(field::distribute), field::followupAll, Followup, "loop.distribute.followup_all"),
    (Some(field::pipeline), field::disable, Bool, "loop.pipeline.disable"),
    (Some(field::pipeline), field::initiationinterval, Number, "loop.pipeline.initiationinterval"),
    (Some(field::peeled), field::count, Number, "loop.peeled.count"),
    (Some(field::unswitch), field::partialDisable, Unit, "loop.unswitch.partial.disable"),
];

impl Translator<'_> {
    pub(super) fn loop_node(&mut self, annotation: Attr) -> Node {
        self.node_of(annotation, |t| {
            let ends = [field::startLoc, field::endLoc]
                .into_iter()
                .filter_map(|end| t.scoped_location(annotation.param(end).attr()?));
            let mut items: Vec<Metadata> = ends.map(Metadata::from).collect();
            for (group, param, form, name) in HINTS {
                let group = group.map_or(Some(annotation), |group| annotation.param(group).attr());
                let value = group.and_then(|group| group.param(param).attr());
                items.extend(value.and_then(|value| t.loop_hint(name, form, value)).map(Metadata::from));
            }
            if let groups @ [_, ..] = annotation.param(field::parallelAccesses).attrs() {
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
