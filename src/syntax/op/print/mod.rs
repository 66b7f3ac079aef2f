//! Writing ops, regions and blocks.

mod declared;
mod names;
mod pieces;

pub use declared::Shown;
pub(super) use pieces::is_keyword;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use crate::ir::{Block, Name, Op, OpId, Region, Value};
use crate::parallel;
use crate::spec::Trait;
use crate::spec::prelude::*;
use crate::syntax::value::into_text;
use crate::syntax::{Piece, PrintOptions, Printer};
use names::Names;

/// A [`Printer`] that also knows the names of values and blocks.
pub struct OpPrinter {
    printer: Printer,
    names: Arc<Names>,
    /// What is inside the next op has no names yet.
    is_unnamed: bool,
    indent: usize,
    default_dialect: &'static str,
}

impl Deref for OpPrinter {
    type Target = Printer;

    fn deref(&self) -> &Printer {
        &self.printer
    }
}

impl DerefMut for OpPrinter {
    fn deref_mut(&mut self) -> &mut Printer {
        &mut self.printer
    }
}

/// What of a region is shown.
#[derive(Clone, Copy)]
pub struct RegionStyle {
    pub entry_arguments: bool,
    /// The entry block's terminator.
    pub terminator: bool,
    /// The label of an entry block that has no ops.
    pub empty_block: bool,
}

impl RegionStyle {
    pub const FULL: RegionStyle = RegionStyle { entry_arguments: true, terminator: true, empty_block: false };
    /// For an op whose own syntax shows the entry block's arguments.
    pub const BODY: RegionStyle = RegionStyle { entry_arguments: false, ..RegionStyle::FULL };

    pub fn with_terminator(self, terminator: bool) -> RegionStyle {
        RegionStyle { terminator, ..self }
    }
}

/// An op's text. Unless the generic form is asked for, the op must be valid. One with no parent comes with its
/// aliases, its resources and a final line break, except in local scope.
pub fn print_op(op: Op, options: PrintOptions) -> String {
    NameCache::default().print(op, options)
}

/// [`print_op`], for a caller that only writes the text out.
pub fn print_in_parts(op: Op, options: PrintOptions) -> Vec<Vec<u8>> {
    NameCache::default().print_in_parts(op, options)
}

/// Keeps the names of the last scope, for printing many ops of one function. The IR must not change meanwhile.
#[derive(Default)]
pub struct NameCache([Option<(OpId, Arc<Names>)>; 2]);

impl NameCache {
    /// Only `generic` may differ between the options of two calls.
    pub fn print(&mut self, op: Op, options: PrintOptions) -> String {
        into_text(self.print_in_parts(op, options).concat())
    }

    fn print_in_parts(&mut self, op: Op, options: PrintOptions) -> Vec<Vec<u8>> {
        let ends_scope = |op: &Op| op.parent().is_none() || (options.local_scope && op.has(Trait::Isolated));
        let scope = op.self_and_ancestors().find(ends_scope).unwrap_or(op);
        let unnamed = || Names::empty(if scope.parent().is_none() { op.ir.value_bound() } else { 0 }, options);
        let is_unnamed = op.parent().is_none();
        let names = match &mut self.0[usize::from(options.generic)] {
            _ if is_unnamed => Arc::new(unnamed()),
            Some((known, names)) if *known == scope.id => names.clone(),
            kept => {
                let mut names = unnamed();
                names.name_all(scope);
                kept.insert((scope.id, Arc::new(names))).1.clone()
            }
        };
        let (printer, default_dialect) = (Printer::new(options), "builtin");
        let mut printer = OpPrinter { printer, names, is_unnamed, indent: 0, default_dialect };
        if op.parent().is_none() && !options.local_scope {
            return printer.file(op);
        }
        printer.operation(op);
        vec![printer.printer.out]
    }
}

/// An op as a diagnostic shows it: on a line of its own if it takes several. It need not be valid if `generic`.
pub fn quote_op(op: Op, generic: bool) -> String {
    let text =
        print_op(op, PrintOptions { generic, local_scope: true, elide_elements_above: Some(16), ..Default::default() });
    if text.contains('\n') { format!("\n{text}") } else { text }
}

/// Gives the names that the values inside an op have where it is printed on its own.
pub fn operand_namer(root: Op) -> impl Fn(Value) -> String + use<> {
    let mut names = Names::empty(root.ir.value_bound(), PrintOptions::default());
    names.name_all(root);
    move |value| Printer::text_of(|printer| names.write_operand(printer, value))
}

impl OpPrinter {
    fn file(mut self, root: Op) -> Vec<Vec<u8>> {
        self.start_draft();
        self.operation(root);
        let mut parts = self.finish_draft();
        self.text("\n");
        self.alias_definitions(true);
        self.resources(&root.ir.resources);
        parts.push(self.printer.out);
        parts
    }

    fn indentation(&mut self) {
        const SPACES: [u8; 32] = [b' '; _];
        let (indent, out) = (self.indent, &mut self.printer.out);
        if indent > SPACES.len() {
            return out.resize(out.len() + indent, b' ');
        }
        self.text_within(&SPACES, 0..indent);
    }

    /// A line break, and the indentation of the op that is being printed.
    pub fn newline(&mut self) {
        self.text("\n");
        self.indentation();
    }

    /// Lines that `print` starts are indented by one more level.
    pub fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.indent += 2;
        print(self);
        self.indent -= 2;
    }

    fn operation(&mut self, op: Op) {
        if self.is_unnamed && !Names::can_wait_for_children(op, self.options) {
            Arc::make_mut(&mut self.names).name_all(op);
            self.is_unnamed = false;
            self.operation(op);
            self.is_unnamed = true;
            return;
        }
        let loc = self.options.debug_info.then(|| op.loc().to_attr(&op.ir.source));
        loc.inspect(|&loc| self.visit(Piece::Location(loc)));
        self.indentation();
        self.result_names(op);
        self.op_without_results(op);
        if let Some(loc) = loc {
            self.text(" ");
            self.location(loc);
        }
    }

    /// An op inside another's syntax: from its name on. As in MLIR, its location gets an alias but is not shown.
    pub fn embedded_op(&mut self, op: Op) {
        if self.options.debug_info {
            self.visit(Piece::Location(op.loc().to_attr(&op.ir.source)));
        }
        self.op_without_results(op);
    }

    fn op_without_results(&mut self, op: Op) {
        let def = op.def();
        if self.options.generic || (def.print.is_none() && def.format.is_none()) {
            return self.generic(op);
        }
        let is_default = crate::spec::is_same_text(def.dialect, self.default_dialect);
        let short = if is_default { def.name.get(def.dialect.len() + 1..) } else { None };
        self.text(short.filter(|name| !name.bytes().any(|byte| byte == b'.')).unwrap_or(def.name));
        match (def.print, &def.format) {
            (Some(print), _) => print(self, op),
            (None, Some(format)) => self.declared(op, format, format.elements),
            (None, None) => {}
        }
    }

    fn result_names(&mut self, op: Op) {
        let (mut position, count) = (0, op.results().len());
        if count == 1 {
            self.label(op.result(0));
            return self.text(" = ");
        }
        while position < count {
            let group = self.names.group_of(op, position);
            self.label(op.result(position));
            if group.len() > 1 {
                self.text(":");
                self.int(group.len() as i64);
            }
            position = group.end;
            self.text(if position < count { ", " } else { " = " });
        }
    }

    fn label(&mut self, value: Value) {
        self.names.write_label(&mut self.printer, value);
    }

    #[inline(never)]
    pub fn operand(&mut self, value: Value) {
        self.names.write_operand(&mut self.printer, value);
    }

    pub fn successor(&mut self, block: Block) {
        let Some(number) = self.names.block(block) else { return self.text("INVALIDBLOCK") };
        self.text("^bb");
        self.small_int(number);
    }

    #[inline(never)]
    fn generic(&mut self, op: Op) {
        let def = op.def();
        self.string(def.unregistered.unwrap_or_else(|| Name::new(def.name)));
        self.text("(");
        self.operands(op.operands());
        self.text(")");
        self.bracketed("[", op.successors(), "]", OpPrinter::successor);
        self.mute(true);
        self.bracketed(" <{", op.inherent_attrs(), "}>", |printer, entry| printer.named_attr(entry));
        let opaque_properties = op.properties().iter().flatten().filter(|_| !def.is_registered());
        self.bracketed(" <", opaque_properties, ">", |printer, &properties| printer.attr(properties));
        self.mute(false);
        let style = RegionStyle { empty_block: true, ..RegionStyle::FULL };
        self.bracketed(" (", op.regions(), ")", |printer, region| printer.region(region, style));
        self.mute(true);
        self.dictionary(op.discardable_attrs().iter().copied());
        self.mute(false);
        self.text(" : ");
        self.functional_type(op.operands().types(), op.results().types());
        // MLIR numbers the aliases of attributes after those of regions and types.
        op.all_attrs().into_iter().for_each(|entry| self.visit(Piece::Attr(entry.value)));
    }

    pub fn region(&mut self, region: Region, style: RegionStyle) {
        if self.options.skip_regions {
            return self.text("{...}");
        }
        self.text("{\n");
        let inner = region.parent_op().map_or("", |op| op.def().default_dialect);
        let outer = std::mem::replace(&mut self.default_dialect, inner);
        for block in region.blocks() {
            let shows_arguments = style.entry_arguments && !block.arguments().is_empty();
            if !block.is_entry() || shows_arguments || (style.empty_block && block.is_empty()) {
                self.block_header(block);
            }
            let hidden =
                block.last_op().filter(|op| !style.terminator && block.is_entry() && op.has(Trait::Terminator));
            self.indent += 2;
            self.lines(block, block.ops().filter(|&op| Some(op) != hidden));
            self.indent -= 2;
        }
        self.default_dialect = outer;
        self.indentation();
        self.text("}");
    }

    fn line(&mut self, op: Op) {
        self.operation(op);
        self.text("\n");
    }

    /// The ops of a block. Those of a module are shared among threads.
    fn lines<'a>(&mut self, block: Block<'a>, ops: impl Iterator<Item = Op<'a>> + Clone) {
        const FEWEST_SHARED: usize = 8;
        let threads = block.ir.worthwhile_threads();
        let is_module = self.is_drafting() && block.parent_op().is_some_and(|op| op.has(Trait::SymbolTable));
        if !is_module || ops.clone().nth(FEWEST_SHARED).is_none() || parallel::count(threads) == 1 {
            return ops.for_each(|op| self.line(op));
        }
        let ops: Vec<_> = ops.collect();
        let parts = parallel::share(threads, &parallel::runs(threads, &ops), |claims| {
            let own_names = || Arc::new(Names::empty(block.ir.value_bound(), self.options));
            let names = if self.is_unnamed { own_names() } else { self.names.clone() };
            let mut part = OpPrinter { printer: Printer::new(self.options), names, ..*self };
            part.start_draft();
            let print = |(position, run): (usize, &&[Op])| {
                run.iter().for_each(|&op| part.line(op));
                (position, part.take_parts())
            };
            claims.map(print).collect()
        });
        self.append_parts(parallel::in_order(parts).flatten());
    }

    #[inline(never)]
    fn block_header(&mut self, block: Block) {
        self.indentation();
        self.successor(block);
        self.bracketed("(", block.arguments(), ")", |printer, argument| printer.argument(argument, &[]));
        self.text(":");
        let mut predecessors: smallvec::SmallVec<[_; 4]> = block.predecessors().collect();
        predecessors.sort_by_key(|&predecessor| self.names.block(predecessor));
        match predecessors.len() {
            0 if block.is_entry() => {}
            0 => self.text("  // no predecessors"),
            1 => self.text("  // pred: "),
            count => self.display(format_args!("  // {count} preds: ")),
        }
        self.commas(predecessors, OpPrinter::successor);
        self.text("\n");
    }
}
