//! A module, together with the IR that its binaries were compiled from.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::coder::Setting;
use super::machine::grid::Device;
use super::meaning::MEANINGS;
use crate::dialects::gpu::object::selected;
use crate::ir::{Ir, Name, Op, OpId, Result, Source, Span};
use crate::spec::field;
use crate::spec::ops::gpu;
use crate::spec::prelude::*;
use crate::syntax::parse_file;
use crate::target::binary::CARRIED_MODULE;
use crate::verify::verify;

pub struct Program<'a> {
    pub root: Op<'a>,
    /// Each `gpu.binary` whose selected object carries its module, with that module.
    carried: Vec<(OpId, Ir, OpId)>,
    /// Where the modules of the other binaries can be found by name.
    uncompiled: Option<Op<'a>>,
}

impl<'a> Program<'a> {
    pub fn new(root: Op<'a>) -> Result<Program<'a>> {
        let text = |binary: Op| {
            let properties = selected(binary, binary.array(field::objects))?.param(field::properties).attr()?;
            properties.get(CARRIED_MODULE)?.as_string()
        };
        let read = |(binary, text): (Op, Name)| {
            let mut ir = Ir::new(Arc::new(Source::new(CARRIED_MODULE, text.bytes().to_vec())), root.ir.settings);
            let module = parse_file(&mut ir, Span::new(0, text.bytes().len()), false)
                .and_then(|module| verify(ir.op(module)).map(|()| module))
                .map_err(|error| binary.error(format!("carries IR that is not valid: {}", error.message)))?;
            Ok((binary.id, ir, module))
        };
        let binaries = root.preorder().filter(|op| op.is(gpu::BINARY));
        let carried = binaries.filter_map(|binary| Some((binary, text(binary)?))).map(read).collect::<Result<_>>()?;
        Ok(Program { root, carried, uncompiled: None })
    }

    /// Lets each binary stand for the module of its name in an earlier form of the program.
    pub fn compiled_from(self, uncompiled: Option<Op<'a>>) -> Program<'a> {
        Program { uncompiled, ..self }
    }

    /// The module of each binary that has one.
    pub(super) fn modules(&self) -> FxHashMap<OpId, Op<'_>> {
        let earlier = self.uncompiled.into_iter().flat_map(Op::preorder).filter(|op| op.is(gpu::MODULE));
        let by_name: FxHashMap<_, _> = earlier.map(|module| (module.symbol_name(), module)).collect();
        let binaries = self.root.preorder().take_while(|_| !by_name.is_empty()).filter(|op| op.is(gpu::BINARY));
        let named = binaries.filter_map(|binary| Some((binary.id, *by_name.get(&binary.symbol_name())?)));
        named.chain(self.carried.iter().map(|(binary, ir, module)| (*binary, ir.op(*module)))).collect()
    }

    pub(super) fn setting(&self, device: Option<Device>, goes_on_after_assertion: bool) -> Setting<'_> {
        Setting { meanings: MEANINGS, device, carried: self.modules(), goes_on_after_assertion, is_strict: false }
    }
}
