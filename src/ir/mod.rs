//! The IR: interned names, types and attributes, and flat tables of ops, values, blocks and regions.
//!
//! An [`Ir`] is changed through ids (`OpId`) and read through views that borrow it (`Op`). This layer knows an op's
//! kind only as a number; `spec` adds access by field name.

pub mod affine;
mod attribute;
mod diagnostic;
mod edit;
mod elements;
mod float;
mod float_kind;
mod fork;
mod id_set;
pub mod intern;
mod kinds;
mod location;
mod name;
mod param;
mod retain;
mod settings;
mod source;
mod storage;
mod types;
mod view;

pub use affine::{AffineExpr, AffineExprKind, AffineMap, AffineOp, IntegerSet};
pub use attribute::{Attr, AttrKind, NamedAttr};
pub use diagnostic::{Diagnostic, Result, Rewrite, Severity, Subject, joined};
pub use edit::{Mapping, OpState, Place};
pub use elements::DenseElements;
pub use float::{Float, Round};
pub use float_kind::FloatKind;
pub use fork::Copier;
pub use id_set::IdSet;
pub use kinds::{DialectKind, DialectSet, OpKind};
pub use location::{Loc, Location, Span};
pub use name::Name;
pub use param::Param;
pub use retain::Retainer;
pub use settings::{Compat, MlirFault, Settings};
pub use source::{Source, explain_io};
pub use storage::{BlockId, Ir, OpId, RegionId, Resource, Symbols, ValueId};
pub use types::{DYNAMIC, Signedness, Type, TypeKind};
pub use view::{Block, Op, Region, Use, Value, Values};
