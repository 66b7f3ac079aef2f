//! Each part of a definition as Rust. A field or a variant that is missing from these lists does not compile.

use super::{Bake, Statics, as_debug, commas, rules};
use crate::spec::definition::bufferize::{Bufferize, Operands, Role, Sizes};
use crate::spec::definition::constraint::Subject;
use crate::spec::definition::index::Declaration;
use crate::spec::definition::*;

/// The text of a struct or a variant, whose fields are bound to their names.
macro_rules! fields {
    ($to:ident) => { "" };
    ($to:ident ($($field:ident)*)) => { format!("({})", [$($field.bake($to)),*].join(", ")) };
    ($to:ident {$($field:ident)*}) => {
        format!(" {{ {} }}", [$(format!("{}: {}", stringify!($field), $field.bake($to))),*].join(", "))
    };
}

macro_rules! pattern {
    ($($path:ident)::+;) => { $($path)::+ };
    ($($path:ident)::+; ($($field:ident)*)) => { $($path)::+($($field),*) };
    ($($path:ident)::+; {$($field:ident)*}) => { $($path)::+ { $($field),* } };
}

macro_rules! structs {
    ($($name:ident $(<$subject:ident>)?: $fields:tt)*) => {
        rules! {$([$($subject: Subject<Test: Bake>)?] $name $(<$subject>)?: |pattern!($name; $fields), to| {
            format!("{}{}", stringify!($name), fields!(to $fields))
        };)*}
    };
}

macro_rules! enums {
    ($($name:ident $(<$subject:ident>)? {$($variant:ident $(: $fields:tt)?),* $(,)?})*) => {
        rules! {$([$($subject: Subject<Test: Bake>)?] $name $(<$subject>)?: |value, to| match value {
            $(pattern!($name::$variant; $($fields)?) => {
                format!("{}::{}{}", stringify!($name), stringify!($variant), fields!(to $($fields)?))
            })*
        };)*}
    };
}

as_debug!("Field::" Field, "Repeat::" Repeat, "Trait::" Trait, "EffectKind::" EffectKind, "Role::" Role);

structs! {
    Declaration: { name dialect text }
    DialectDef: {
        name allows_unknown_ops is_replaceable is_movable moves_if hosts_inlining hosts_if materialize verify_attribute
        verify_argument verify_result
    }
    EnumDef: { summary class width separator groups_first cases }
    Constraint<T>: { test wording class lazy_builds }
    Class<T>: { test name form }
    ParamDef: { kind dialect mnemonic class params syntax alias traits verify parse print }
    ParamField: { name kind optional default wording }
    OpDef: {
        kind name dialect unregistered operands results attrs slot_names sorted_slots required_slots filled_in
        operand_segments result_segments regions successors traits parents implicit_terminator default_dialect
        requirements checks counts has_sizes format result_sources hints effects interfaces inlined_as bufferize
        intrinsic data verify_regions verify_symbols parse print infer names argument_names effects_of speculatable_if
        fold
    }
    AttrField: { name interned_name constraint required lazy_default filled_in hidden }
    RegionField: { name variadic blocks }
    SuccessorField: { name variadic operands }
    SlotNames: { keys starts }
    Requirement: { rule wording }
    Intrinsic: { name overloads arguments }
    Format: {
        elements derived infers_results unshown has_prop_dict shows_all_operands shows_all_operand_types
        shows_all_result_types
    }
    OptionalGroup: { then otherwise anchors inverted }
    Clauses: { loops call viewed flows }
    Port: (field skipped)
    Operands: (groups)
    Bufferize: {
        role sources reads writes pins read_only unless undefined inserts elementwise exposes shares unread sizes
        buffer_type becomes to_buffers
    }
}

enums! {
    Test<T> { Any, Not: (a), Either: (a b), Both: (a b), Dialect: (a b), HasTrait: (a), Own: (a) }
    TypeTest {
        Class: (a), Exactly: (a), Signless, Scalable: (a), NonzeroRank, StaticShape, Elements: (a), Like: (a),
        Parts: (a), Length: (a), Rank: (a), Width: (a), Hook: (a),
    }
    AttrTest {
        Class: (a), Float, Typed: (a), Holds: (a), Items: (a), DenseArray: (a), Case: (a), Between: (a b), OneOf: (a),
        PowerOfTwo, Count: (a b), Hook: (a),
    }
    Form { Plain, Unit, String, SymbolName, SymbolRef, Array, DenseArray: (a), Enum: (a), Dialect: (a) }
    ParamKind { Int: { signed width }, Bool, Text, Enum: (a), Type: (a), Attr: (a), List: (a), Custom: (a) }
    ParamElement {
        Literal: (a), Space, Param: { index qualified }, Params: (a), Struct: (a), Optional: { then otherwise anchors },
    }
    Extent { At: (a), FromEnd: (a), Between: (a b), Shared }
    Rule {
        SameType: (a), SameElementType: (a), SameShape: (a), SameRank: (a), Derived: { target source how }, Holds: (a),
    }
    Derivation { Same, Element, BoolLike, Hook: (a) }
    TypeSource { Fixed: (a), Derived: (a b) }
    Check { Trait: (a), Hook: (a) }
    Element {
        Literal: (a), Space, Newline, Field: { field qualified }, Type: { field qualified }, FunctionalType: (a b),
        AttrDict: { keyword }, PropDict, Presence: (a), Optional: (a), AnyOrder: (a), Custom: (a b),
    }
    Argument { Field: (a), Type: (a), AttrDict }
    Sizes { Given: (a), Like: (a), Hook: (a) }
    Term {
        Word: (a), Int: (a), Text: (a), Call: (a b), Reference: (a b), Hook: (a b c), List: (a), Either: (a b),
        Both: (a b), Worded: (a b),
    }
}

/// An expression that is written already.
struct Written(String);

rules! {
    [] Written: |Written(text), _| text.clone();
    [] [Port; 2]: |ports, to| format!("[{}]", commas(ports, to));
    [] [(usize, bool); 4]: |counts, to| format!("[{}]", commas(counts, to));
    [] ValueField: |ValueField { name, repeat, constraint, split_by, extent, admitted: _ }, to| {
        // Fields with one test share what is known of it.
        let (test, empty) = (constraint.test.bake(to), "[const { AtomicU64::new(0) }; 2]");
        let admitted = Written(format!("&{}", to.item("static", "[AtomicU64; 2]".into(), &test, empty)));
        format!("ValueField{}", fields!(to { name repeat constraint split_by extent admitted }))
    };
}
