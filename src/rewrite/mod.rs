//! Changing IR by folds and patterns.
//!
//! Patterns are small functions over one [`Rewriter`], kept in tables. The greedy driver applies them until nothing
//! changes; the conversion driver applies them to each op that is not legal. Both work in MLIR's order, because the
//! order of ops in the output depends on it.

mod blocks;
mod casts;
mod conversion;
mod deferred;
mod fold;
mod greedy;
mod merge;
mod op_set;
mod pattern;
mod rewriter;
mod simplify;
mod symbols;

pub use casts::reconcile_casts;
pub use conversion::{Conversion, ConversionPattern, Legality, Match, TypeConverter};
pub use fold::{ConstantOp, ConstantValue};
pub use fold::{Fold, Folded, Folder, fold_assuming};
pub use greedy::{Greedy, RegionSimplification, constants_home};
pub use pattern::{Matched, Pattern, Patterns};
pub use rewriter::Rewriter;
pub use simplify::{erase_arguments, has_known_branches};
