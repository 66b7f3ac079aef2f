//! What a definition is, and the compiler from the notation of `.ops` files.
//!
//! The build script includes this folder and runs it on `grammar/`; at run time it compiles only users' files. So a
//! definition is plain data, and this folder uses nothing but `lease`, `hooks` and the types and attributes of `ir`.

pub mod bufferize;
mod clause;
pub mod constraint;
mod dialect;
mod enums;
mod field_name;
mod format;
pub mod index;
mod interfaces;
mod lazy;
pub mod notation;
mod op;
mod op_compiler;
mod param;
pub mod set;
mod slots;
mod term;
mod traits;
mod type_source;

pub use clause::names_a_hook;
pub use constraint::{AttrTest, Class, Constraint, Form, Test, TypeTest};
pub use dialect::{DialectDef, FindDefinitions};
pub use enums::EnumDef;
pub use field_name::FieldName;
pub use format::{Argument, Element, Format, OptionalGroup};
pub use interfaces::{Clauses, Port};
pub use lazy::{Later, Lazy};
pub use op::{
    AttrField, Check, EffectKind, Extent, Field, Intrinsic, KindDefinition, OpDef, RegionField, Requirement, Rule,
    SuccessorField, ValueField, is_same_text,
};
pub use param::{ParamDef, ParamElement, ParamField, ParamKind, Parametric};
pub use slots::SlotNames;
pub use term::{Repeat, Term};
pub use traits::Trait;
pub use type_source::{Derivation, TypeSource};

/// What is wrong with a definition.
type Fault = String;

/// It grows while a definition is compiled, and a built-in one borrows it from static data.
pub type List<T> = std::borrow::Cow<'static, [T]>;
