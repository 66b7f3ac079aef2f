//! Ids, which name a part of a module across changes to it, and are checked at each use.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{Block, Error, Operation, Value};
use crate::ir::{self, Op};
use crate::lease::Lease;

/// What the views of one module share, from one pipeline to the next or during one run of a pass.
pub struct Origin {
    /// Never the same for two.
    pub stamp: u64,
    /// The op around all others.
    pub top: ir::OpId,
    pub lease: Option<Lease>,
}

impl Origin {
    pub fn new(top: ir::OpId, lease: Option<Lease>) -> Origin {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Origin { stamp: NEXT.fetch_add(1, Ordering::Relaxed), top, lease }
    }

    fn is_alive(&self, op: Op) -> bool {
        !op.is_erased() && op.self_and_ancestors().last().is_some_and(|outermost| outermost.id == self.top)
    }
}

/// An [`OpId`], a [`ValueId`] or a [`BlockId`].
///
/// An id is good until what it names is erased, a pipeline runs on its module, or the pass that took it ends. After
/// that, and in any other module, using it is an error.
pub trait Id: Copy {
    /// What it gives for reading.
    type View<'m>;

    #[doc(hidden)]
    fn view(self, root: Operation<'_>) -> Result<Self::View<'_>, Error>;
}

macro_rules! id {
    ($id:ident, $view:ident, $part:ident, $noun:literal, $holder:expr) => {
        #[doc = concat!("Names one ", $noun, " while its module is changed; see [`Id`].")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $id {
            stamp: u64,
            id: ir::$id,
        }

        impl $view<'_> {
            /// What names it while the module is changed.
            pub fn id(self) -> $id {
                $id { stamp: self.origin.stamp, id: self.$part.id }
            }
        }

        impl Id for $id {
            type View<'m> = $view<'m>;

            fn view(self, Operation { op, origin }: Operation<'_>) -> Result<$view<'_>, Error> {
                if self.stamp != origin.stamp {
                    return Err(concat!("the ", $noun, " is of another module, or from before a pass ran").into());
                }
                let $part = op.ir.$part(self.id);
                match $holder($part).is_some_and(|holder| origin.is_alive(holder)) {
                    true => Ok($view { $part, origin }),
                    false => Err(concat!("the ", $noun, " has been erased").into()),
                }
            }
        }

        impl PartialEq for $view<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.id() == other.id()
            }
        }

        impl Eq for $view<'_> {}
    };
}

fn holder_of(value: ir::Value<'_>) -> Option<Op<'_>> {
    value.defining_op().or_else(|| value.argument_of()?.parent_op())
}

id!(OpId, Operation, op, "op", Some);
id!(ValueId, Value, value, "value", holder_of);
id!(BlockId, Block, block, "block", ir::Block::parent_op);

/// A position between ops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Right before an op.
    Before(OpId),
    /// Right after an op.
    After(OpId),
    /// Before all ops of a block.
    Start(BlockId),
    /// After all ops of a block.
    End(BlockId),
}
