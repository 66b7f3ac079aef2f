//! Translates a module of the llvm, rocdl and nvvm dialects to LLVM IR text, byte for byte as `mlir-translate` does.
//!
//! An op with an `intrinsic` clause needs no code here. For the others, each dialect has a [`Dialect`].

mod access;
mod attributes;
mod calls;
mod constant;
mod data_layout;
mod debug;
mod function;
mod globals;
mod host;
mod instructions;
mod intrinsic;
mod loops;
mod module;
mod module_flags;
mod nvvm;
mod rocdl;
mod writer;

pub use self::debug::subprogram;
pub use self::host::selected_object;

use rustc_hash::FxHashMap;

use self::writer::{GlobalId, Label, Mark, Module, Node, Value};
use crate::conversion::leftover;
use crate::ir::{self, Attr, BlockId, Diagnostic, Ir, Name, NamedAttr, Op, OpId, Result, Type, ValueId};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field, ops};

pub struct Translated {
    pub text: String,
    pub warnings: Vec<Diagnostic>,
}

/// Takes a verified `builtin.module` or `gpu.module`, and may add blocks to its functions. A worker is started only for
/// `llvm.call_intrinsic`, which may name any of LLVM's intrinsics.
pub fn translate(ir: &mut Ir, module: OpId) -> Result<Translated> {
    function::separate_repeated_successors(ir, module);
    let mut translator = Translator::new(ir.op(module));
    translator.convert_module()?;
    Ok(Translated { text: translator.out.print(), warnings: translator.warnings })
}

/// How one dialect's ops and attributes translate.
struct Dialect {
    /// Called for each op of the dialect.
    convert: fn(&mut Translator, Op) -> Result,
    /// Called for each discardable attribute with the dialect's prefix, once its op is converted.
    amend: fn(&mut Translator, Op, NamedAttr) -> Result,
    /// The same for an attribute of a function's parameter.
    amend_parameter: fn(&mut Translator, Op, usize, NamedAttr) -> Result,
}

impl Dialect {
    const PLAIN: Dialect = Dialect {
        convert: |t, op| t.convert_declared(op),
        amend: |_, _, _| Ok(()),
        amend_parameter: |_, _, _, _| Ok(()),
    };

    const BUILTIN: Dialect = Dialect { convert: |_, _| Ok(()), ..Dialect::PLAIN };

    fn of(op: Op) -> Option<&'static Dialect> {
        Dialect::named(op.name().split_once('.')?.0).filter(|_| !op.is(ops::builtin::UNREALIZED_CONVERSION_CAST))
    }

    fn named(name: &str) -> Option<&'static Dialect> {
        match name {
            "llvm" => Some(&instructions::TRANSLATION),
            "rocdl" => Some(&rocdl::TRANSLATION),
            "nvvm" => Some(&nvvm::TRANSLATION),
            "gpu" => Some(&host::TRANSLATION),
            "builtin" => Some(&Dialect::BUILTIN),
            _ => None,
        }
    }
}

struct Translator<'a> {
    out: Module,
    module: Op<'a>,
    warnings: Vec<Diagnostic>,
    /// The ops directly in the module that have a name.
    symbols: FxHashMap<Name, OpId>,
    globals: FxHashMap<OpId, GlobalId>,
    /// The metadata of each alias scope, access group, loop annotation and the like.
    nodes: FxHashMap<Attr, Node>,
    debug: debug::State,
    /// The declaration for each name and function type with which `llvm.call_intrinsic` was used.
    named_intrinsics: FxHashMap<(Name, Type), GlobalId>,
    values: FxHashMap<ValueId, Value>,
    labels: FxHashMap<BlockId, Label>,
    /// Where the instructions of the current op start.
    op_start: Mark,
}

impl<'a> Translator<'a> {
    fn new(module: Op<'a>) -> Self {
        let out = Module::default();
        Self {
            op_start: out.mark(),
            out,
            module,
            warnings: Vec::new(),
            symbols: module.children().filter_map(|op| Some((op.symbol_name()?, op.id))).collect(),
            globals: FxHashMap::default(),
            nodes: FxHashMap::default(),
            debug: debug::State::default(),
            named_intrinsics: FxHashMap::default(),
            values: FxHashMap::default(),
            labels: FxHashMap::default(),
        }
    }

    fn convert(&mut self, op: Op) -> Result {
        let dialect = Dialect::of(op).ok_or_else(|| refusal(op, self.module))?;
        self.op_start = self.out.mark();
        (dialect.convert)(self, op).map_err(|error| match failed(op) {
            last if last.message == error.message => error,
            last => error.then(last),
        })?;
        self.amend(op)
    }

    /// Applies the op's discardable attributes.
    fn amend(&mut self, op: Op) -> Result {
        for &attribute in op.discardable_attrs() {
            if let Some(dialect) = attribute.name.dialect().and_then(Dialect::named) {
                (dialect.amend)(self, op, attribute)?;
            }
        }
        self.check_types(op)
    }

    /// Fails if a type that LLVM lacks has been written.
    fn check_types(&self, op: Op) -> Result {
        self.out.foreign_type().map_or(Ok(()), |ty| Err(op.error(format!("uses the type '{ty}', which LLVM IR lacks"))))
    }

    /// Only unreachable code can use a value that is not translated yet.
    fn value(&self, value: ir::Value) -> Value {
        self.values.get(&value.id).copied().unwrap_or_else(|| Value::poison(value.ty()))
    }

    fn values(&self, values: ir::Values) -> Vec<Value> {
        values.map(|value| self.value(value)).collect()
    }

    fn operand(&self, op: Op, name: FieldName) -> Value {
        self.value(op.operand_named(name))
    }

    fn optional_operand(&self, op: Op, name: FieldName) -> Option<Value> {
        op.optional(name).map(|value| self.value(value))
    }

    fn group(&self, op: Op, name: FieldName) -> Vec<Value> {
        self.values(op.group(name))
    }

    fn operands(&self, op: Op) -> Vec<Value> {
        self.values(op.operands())
    }

    /// Binds the op's result, if it has one.
    fn define(&mut self, op: Op, value: Value) {
        self.values.extend(op.results().first().map(|result| (result.id, value)));
    }

    /// What a function, variable, alias or ifunc of this module became.
    fn global_of(&self, op: Op) -> GlobalId {
        self.globals[&op.id]
    }

    fn symbol(&self, name: Name) -> Option<Op<'a>> {
        self.symbols.get(&name).map(|&id| self.module.ir.op(id))
    }

    /// The global that `user` means by a flat symbol reference.
    fn referenced(&self, user: Op, reference: Option<Attr>) -> Result<GlobalId> {
        let name = reference.and_then(Attr::as_flat_symbol_ref);
        name.and_then(|name| self.globals.get(self.symbols.get(&name)?).copied()).ok_or_else(|| {
            user.error(format!("refers to '{}', which is no LLVM global of this module", name.map_or("", Name::as_str)))
        })
    }

    /// Attaches metadata to each instruction that the current op made.
    fn attach_to_op(&mut self, kind: &'static str, node: Node) {
        self.out.attach_since(self.op_start, kind, node);
    }
}

/// The type of the op's result, or void.
fn result_type(op: Op) -> Type {
    op.results().first().map_or_else(writer::void, ir::Value::ty)
}

/// For an op that no dialect translates.
fn refusal(op: Op, module: Op) -> Diagnostic {
    let is_host_op = |op: &Op| matches!(op.kind(), ops::gpu::LAUNCH_FUNC | ops::gpu::BINARY | ops::gpu::MODULE);
    let op = leftover::culprit(op, module, |op| Dialect::of(*op).is_none() || op.dialect() == "gpu" && !is_host_op(op));
    let cause = "missing `LLVMTranslationDialectInterface` registration for dialect for op";
    let error = match Dialect::named(op.dialect()) {
        None => op.plain_error(format!("cannot be converted to LLVM IR: {cause}: {}", op.name())),
        Some(_) => failed(op),
    };
    leftover::with_advice(error, op)
}

fn failed(op: Op) -> Diagnostic {
    op.plain_error(format!("LLVM Translation failed for operation: {}", op.name()))
}

/// An inherent attribute. Code that serves many ops must not mistake a discardable attribute for another op's field.
fn attribute(op: Op, name: FieldName) -> Option<Attr> {
    op.properties()[op.def().slot(name)?]
}

/// An integer attribute's bits, or 0.
fn unsigned(op: Op, name: FieldName) -> u64 {
    attribute(op, name).and_then(Attr::as_u64).unwrap_or(0)
}

fn string(op: Op, name: FieldName) -> Option<Name> {
    attribute(op, name)?.as_string()
}

fn array(op: Op, name: FieldName) -> &'static [Attr] {
    attribute(op, name).and_then(Attr::as_array).unwrap_or_default()
}

fn ints(op: Op, name: FieldName) -> &'static [i64] {
    attribute(op, name).and_then(Attr::as_ints).unwrap_or_default()
}

/// The type that a type attribute holds, or void.
fn type_attr(op: Op, name: FieldName) -> Type {
    attribute(op, name).and_then(Attr::as_type).unwrap_or_else(writer::void)
}

/// `word` if the op has the unit attribute.
fn flag(op: Op, name: FieldName, word: &'static str) -> &'static str {
    if attribute(op, name).is_some() { word } else { "" }
}

/// The value of the attribute `alignment`, unless that is absent or 0.
fn alignment(op: Op) -> Result<Option<u64>> {
    match unsigned(op, field::alignment) {
        0 => Ok(None),
        bytes if bytes.is_power_of_two() && bytes <= 1 << 32 => Ok(Some(bytes)),
        bytes => Err(op.error(format!("has the alignment {bytes}, which is not a power of two up to 2^32"))),
    }
}
