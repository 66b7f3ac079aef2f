//! Changing IR by folds and patterns.
//!
//! Patterns are small functions over one [`Rewriter`], kept in tables. The greedy driver applies them until nothing
//! changes; the conversion driver applies them to each op that is not legal. Both work in MLIR's order, because the
//! order of ops in the output depends on it.

mod blocks;
mod branches;
mod casts;
mod chains;
mod conversion;
mod deferred;
mod effort;
mod fold;
mod greedy;
mod merge;
mod pattern;
mod rewriter;
mod simplify;
mod symbols;

pub use branches::BranchEdits;
pub use casts::reconcile_casts;
pub use chains::{Chains, MOST_LOOKS};
pub use conversion::{Conversion, ConversionPattern, Legality, Match, TypeConverter};
pub use effort::{MOST_PIECES, excess, uses_by};
pub use fold::{ConstantOp, ConstantValue};
pub use fold::{Fold, Folded, Folder, Memo, fold_assuming};
pub use greedy::{Greedy, RegionSimplification, constants_home};
pub use pattern::{Matched, Pattern, Patterns};
pub use rewriter::Rewriter;
pub use simplify::has_known_branches;
