//! A constant for the kind of each built-in op, attribute and type, in a module for each dialect, with the ops' views.

/// What the generated modules use.
mod generated {
    pub use crate::ir::{
        Attr, Block, DialectKind, Loc, Name, Op, OpKind, OpState, Region, Type, Value, ValueId, Values,
    };

    pub use crate::spec::{cases, field};
}

include!(concat!(env!("OUT_DIR"), "/kinds.rs"));
