//! Changing IR by folds and patterns.

mod fold;

pub use fold::{Fold, Folded, Folder};
