//! Reading types, attributes and locations.

/// What the parser remembers between values.
#[derive(Default)]
pub struct ValueState<'s> {
    pub aliases: rustc_hash::FxHashMap<&'s [u8], crate::ir::Attr>,
}
