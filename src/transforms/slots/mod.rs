//! Stack memory that only loads and stores use: `mem2reg` turns it into values, and `sroa` splits it into its members.

mod access;
mod bits;
pub mod promote;
pub mod split;
mod ssa;
