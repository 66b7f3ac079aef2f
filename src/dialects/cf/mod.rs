//! The cf dialect: branches between blocks.

pub mod switch;
