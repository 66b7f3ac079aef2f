//! The settings that single patterns read, each set by the pass that has the option.

#[derive(Default, Clone)]
pub struct PatternOptions {
    /// Memrefs are passed to functions as one pointer, not as the fields of a descriptor.
    pub bare_pointers: bool,
}
