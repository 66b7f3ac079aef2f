//! The memrefs that a program manages itself, where only the buffers of its tensors are freed for it.

use rustc_hash::FxHashSet;

use crate::ir::{Op, OpId, Value, ValueId};
use crate::spec::ops::func;
use crate::transforms::dependence::allocations::{base, is_on_heap};
use crate::transforms::dependence::buffers::{is_buffer, is_fresh, sources};

/// The default has none.
#[derive(Default)]
pub struct Manual {
    results: FxHashSet<ValueId>,
    /// Each by its return and its position.
    returned: FxHashSet<(OpId, usize)>,
}

impl Manual {
    /// All that an op holds now.
    pub fn of(root: Op) -> Manual {
        let results = root.preorder().flat_map(Op::results).filter(is_buffer).map(|value| value.id).collect();
        let returns = root.preorder().filter(|op| op.is(func::RETURN));
        let returned = returns.flat_map(|op| op.operands().enumerate().map(move |(at, value)| (op.id, at, value)));
        let returned = returned.filter(|(_, _, value)| is_buffer(value)).map(|(op, at, _)| (op, at)).collect();
        Manual { results, returned }
    }

    pub fn has(&self, result: ValueId) -> bool {
        self.results.contains(&result)
    }

    /// The positions at which a return must give its caller a buffer to free.
    pub fn handed_over(&self, end: Op) -> Vec<usize> {
        let buffers = end.operands().enumerate().filter(|(_, value)| is_buffer(value));
        buffers.map(|(at, _)| at).filter(|&at| !self.returned.contains(&(end.id, at))).collect()
    }

    /// Whether a value is a new buffer that is to be freed automatically.
    pub fn leaves_open(&self, value: Value) -> bool {
        let is_maker = |op: Op| op.is(func::CALL) || (is_fresh(value) && is_on_heap(op));
        is_buffer(&value) && !self.has(value.id) && value.defining_op().is_some_and(is_maker)
    }

    /// Whether a memref may look into such a buffer.
    pub fn may_leave_open(&self, memref: Value) -> bool {
        let (mut pending, mut seen) = (vec![memref], FxHashSet::default());
        while let Some(value) = pending.pop().map(base) {
            if self.leaves_open(value) {
                return true;
            }
            pending.extend(sources(value).into_iter().flatten().filter(|source| seen.insert(source.id)));
        }
        false
    }
}
