//! The type of each role in which a definition names a Rust item, with `ROLE @path`.
//!
//! The engines reach the dialects only through these. The build script has a module of this name in which a hook is
//! its path, and writes that path into the built-in definitions.

use crate::dialects::bufferization::buffers::Buffers;
use crate::ir::{self, Attr, Loc, NamedAttr, Op, OpId, OpState, Result, Settings, Type, Value, ValueId};
use crate::rewrite::{Folded, Folder, Rewriter};
use crate::spec::{EffectList, Inference};
use crate::syntax::{Directive, OpParser, OpPrinter, ParamSyntax, Parser, Printer};
use crate::verify::SymbolTables;

pub type Verify = fn(Op) -> Result;
pub type VerifyRegions = Verify;
pub type VerifySymbols = fn(Op, &mut SymbolTables) -> Result;
pub type Parse = fn(&mut OpParser, &mut OpState) -> Result;
pub type Print = fn(&mut OpPrinter, Op);
pub type Infer = fn(&Inference) -> Result<Vec<Type>, String>;
pub type Names = fn(Op, &mut dyn FnMut(Value, &str));
pub type ArgumentNames = Names;
pub type EffectsOf = fn(Op, &mut EffectList);
pub type SpeculatableIf = fn(Op) -> bool;
pub type Fold = fn(&mut Folder) -> Folded;
pub type Custom = &'static Directive;
pub type Holds = fn(Op) -> bool;
pub type Derive = fn(Type) -> Option<Type>;
pub type TypeIs = fn(Type) -> bool;
pub type AttrIs = fn(Attr) -> bool;
pub type VerifyParams = fn(&mut [ir::Param], Settings) -> Result<(), String>;
pub type ParseParams = fn(&mut Parser) -> Result<Vec<ir::Param>>;
pub type PrintParams = fn(&mut Printer, &[ir::Param]);
pub type Param = &'static ParamSyntax;
pub type Materialize = fn(Attr, Type, Loc) -> Option<OpState>;
pub type VerifyAttribute = fn(Op, NamedAttr) -> Result;
pub type VerifyArgument = fn(Op, usize, NamedAttr) -> Result;
pub type VerifyResult = VerifyArgument;

/// Takes an op of a callee, and the call.
pub type MovesIf = fn(Op, Op) -> bool;
pub type HostsIf = MovesIf;

/// Takes the position of an operand.
pub type Unread = fn(Op, usize) -> bool;
/// Takes the type of the buffer that the result views.
pub type BufferType = fn(Op, Type) -> Option<Type>;
/// Gives the dynamic sizes of the result at a position.
pub type SizesOf = fn(&mut Rewriter, OpId, usize) -> Option<Vec<ValueId>>;
pub type ToBuffers = fn(&mut Rewriter, &mut Buffers, OpId) -> Result;

/// The type of any role.
pub trait Hook {}

impl<T> Hook for T {}

pub const ONLY_BUILT_IN: &str = "only a built-in dialect can name a Rust hook";

/// What is compiled at run time is a user's file.
pub fn named<T: Hook>(_path: &str) -> Result<T, String> {
    Err(ONLY_BUILT_IN.into())
}

/// Calls a [`TypeIs`] or an [`AttrIs`].
#[inline]
pub fn passes<T>(test: fn(T) -> bool, value: T) -> bool {
    test(value)
}
