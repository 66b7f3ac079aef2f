//! The attributes of functions, calls and their parameters.

use super::writer::{Attributes, Value};
use super::{Translator, array, attribute, string};
use crate::ir::{Attr, AttrKind, Op, Result};
use crate::spec::attrs::llvm::CONSTANT_RANGE;
use crate::spec::cases::{CConv, UWTableKind};
use crate::spec::ops::llvm::Func;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

/// Unit attributes of functions and calls, with LLVM's names.
const FLAGS: [(FieldName, &str); 7] = [
    (field::no_inline, "noinline"),
    (field::always_inline, "alwaysinline"),
    (field::inline_hint, "inlinehint"),
    (field::optimize_none, "optnone"),
    (field::convergent, "convergent"),
    (field::no_unwind, "nounwind"),
    (field::will_return, "willreturn"),
];

/// Of each group, the first that is set counts.
const ARM_MODES: [&[(FieldName, &str)]; 2] = [
    &[
        (field::arm_streaming, "aarch64_pstate_sm_enabled"),
        (field::arm_locally_streaming, "aarch64_pstate_sm_body"),
        (field::arm_streaming_compatible, "aarch64_pstate_sm_compatible"),
    ],
    &[
        (field::arm_new_za, "aarch64_new_za"),
        (field::arm_in_za, "aarch64_in_za"),
        (field::arm_out_za, "aarch64_out_za"),
        (field::arm_inout_za, "aarch64_inout_za"),
        (field::arm_preserves_za, "aarch64_preserves_za"),
    ],
];

/// Strings and booleans that LLVM names alike, with dashes.
const SETTINGS: [FieldName; 12] = [
    field::target_cpu,
    field::tune_cpu,
    field::reciprocal_estimates,
    field::prefer_vector_width,
    field::no_infs_fp_math,
    field::no_nans_fp_math,
    field::no_signed_zeros_fp_math,
    field::denormal_fp_math,
    field::denormal_fp_math_f32,
    field::fp_contract,
    field::instrument_function_entry,
    field::instrument_function_exit,
];

/// The attributes of parameters and results that translate, without `llvm.`.
const OF_PARAMETERS: &str = "align alignstack allocalign allocptr byref byval dereferenceable dereferenceable_or_null \
    elementtype inalloca inreg nest noalias nocapture nofree nonnull noundef preallocated range readnone readonly \
    returned signext sret writeonly zeroext";

/// The conventions that LLVM spells unlike MLIR, besides those of GPUs, which lack the `cc`.
const CONVENTIONS: [(CConv, &str); 9] = [
    (CConv::Cc10, "ghccc"),
    (CConv::Cc11, "cc11"),
    (CConv::AvrIntrcc, "avr_intrcc "),
    (CConv::AvrBuiltincc, "cc86"),
    (CConv::Msp430Builtincc, "cc94"),
    (CConv::Aarch64Vectorcallcc, "aarch64_vector_pcs"),
    (CConv::Aarch64SveVectorcallcc, "aarch64_sve_vector_pcs"),
    (CConv::WasmEmscriptenInvokecc, "cc99"),
    (CConv::M68kIntrcc, "cc101"),
];

pub fn calling_convention(op: Op) -> Option<&'static str> {
    let name = op.case::<CConv>(field::CConv).filter(|&name| name != CConv::Ccc)?;
    if ["ptx_", "spir_", "amdgpu_"].iter().any(|vendor| name.name().starts_with(vendor)) {
        return name.name().strip_suffix("cc");
    }
    Some(CONVENTIONS.iter().find(|(own, _)| *own == name).map_or(name.name(), |(_, spelling)| spelling))
}

/// What a function and a call can both say.
pub fn of_call(op: Op) -> Attributes {
    let mut attributes = Attributes::default();
    FLAGS.iter().filter(|&&(name, _)| attribute(op, name).is_some()).for_each(|(_, flag)| attributes.add(*flag));
    if let Some(effects) = attribute(op, field::memory_effects) {
        let locations = [
            field::argMem,
            field::inaccessibleMem,
            field::errnoMem,
            field::other,
            field::targetMem0,
            field::targetMem1,
        ];
        let bits = locations.iter().rfold(0, |bits, &name| bits << 2 | effects.param(name).int().unwrap_or(0) as u64);
        attributes.add_numbered("memory", bits);
    }
    attributes
}

pub fn of_function(op: Op) -> Result<Attributes> {
    let mut attributes = of_call(op);
    if let Some(features) = attribute(op, field::target_features) {
        let features = features.param(field::features).attrs().iter().filter_map(|feature| feature.as_str());
        attributes.add_string("target-features", features.collect::<Vec<_>>().join(",").as_str());
    }
    if let Some(kind) = op.enum_case(field::frame_pointer) {
        attributes.add_string("frame-pointer", kind);
    }
    match Func(op).uwtable_kind() {
        Some(UWTableKind::Sync) => attributes.add("uwtable(sync)"),
        Some(UWTableKind::Async) => attributes.add("uwtable"),
        _ => {}
    }
    attributes.extend(passed_through(op, field::passthrough)?);
    Ok(attributes)
}

/// What only a function with a body gets.
pub fn of_definition(op: Op) -> Attributes {
    let mut attributes = Attributes::default();
    for (_, mode) in ARM_MODES.iter().filter_map(|modes| modes.iter().find(|&&(name, _)| attribute(op, name).is_some()))
    {
        attributes.add_string(*mode, "");
    }
    for name in SETTINGS {
        let truth = || Some(if attribute(op, name)?.as_bool()? { "true" } else { "false" }.into());
        if let Some(value) = string(op, name).or_else(truth) {
            attributes.add_string(name.text().replace('_', "-").as_str(), value);
        }
    }
    if let Some(range) = attribute(op, field::vscale_range) {
        let [least, most] =
            [field::minRange, field::maxRange].map(|name| range.param(name).attr().and_then(Attr::as_u64).unwrap_or(0));
        attributes.add_numbered("vscale_range", least << 32 | most & 0xFFFF_FFFF);
    }
    attributes
}

/// Reads a list of `"name"` and `["name", "value"]`.
pub fn passed_through(op: Op, field: FieldName) -> Result<Attributes> {
    let mut attributes = Attributes::default();
    for entry in array(op, field) {
        let (key, value) = match (entry.as_string(), entry.as_array()) {
            (Some(key), _) => (key, "".into()),
            (_, Some([key, value])) => key
                .as_string()
                .zip(value.as_string())
                .ok_or_else(|| op.plain_error(format!("expected arrays within '{field}' to contain two strings")))?,
            _ => return Err(op.plain_error(format!("expected '{field}' to contain string or array attributes"))),
        };
        let wrong = |problem: &str| Err(op.plain_error(format!("LLVM attribute '{key}' {problem}")));
        match (key.as_str(), value.as_str()) {
            (name, "") if Attributes::is_flag(name) => attributes.add(name),
            (name, value) if Attributes::is_flag(name) => {
                return wrong(&format!("does not expect a value, found '{value}'"));
            }
            (name, "") if Attributes::is_valued(name) => return wrong("expects a value"),
            (name, text) => {
                if !parse_integer(text).is_some_and(|number| attributes.add_numbered(name, number as u64)) {
                    attributes.add_string(key, value);
                }
            }
        }
    }
    Ok(attributes)
}

fn parse_integer(text: &str) -> Option<i64> {
    let prefixes = [("0x", 16), ("0X", 16), ("0b", 2), ("0B", 2), ("0o", 8), ("0", 8)];
    let prefixed =
        prefixes.iter().find_map(|&(prefix, radix)| i64::from_str_radix(text.strip_prefix(prefix)?, radix).ok());
    prefixed.or_else(|| text.parse().ok())
}

impl Translator<'_> {
    /// Reads the dictionary of one parameter or result.
    pub(super) fn parameter_attributes(&self, op: Op, dictionary: Attr) -> Result<Attributes> {
        let mut attributes = Attributes::default();
        for entry in dictionary.as_dictionary().unwrap_or_default() {
            let name = entry.name.as_str().strip_prefix("llvm.");
            let Some(name) = name.filter(|&name| OF_PARAMETERS.split(' ').any(|known| known == name)) else { continue };
            match entry.value.kind() {
                AttrKind::Unit if name == "nocapture" => attributes.add("captures(none)"),
                AttrKind::Unit if Attributes::is_flag(name) => attributes.add(name),
                AttrKind::Type(ty) => attributes.add(self.out.text((name, "(", ty, ")"))),
                _ if entry.value.is(CONSTANT_RANGE) => self.add_range(entry.value, &mut attributes),
                _ if entry.value.as_u64().is_some_and(|number| attributes.add_numbered(name, number)) => {}
                _ => return Err(op.plain_error("unsupported parameter attribute type")),
            }
        }
        Ok(attributes)
    }

    /// A range of all values says nothing, and is left out.
    pub(super) fn add_range(&self, range: Attr, attributes: &mut Attributes) {
        let bound = |name| range.param(name).attr().and_then(|bound| Some(Value::scalar(bound.ty()?, bound)));
        let (Some(lower), Some(upper)) = (bound(field::lower), bound(field::upper)) else { return };
        if lower != upper || lower.is_null() {
            attributes.add(self.out.range_attribute(lower, upper));
        }
    }
}
