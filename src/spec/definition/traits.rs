//! The properties that an op's `traits` clause can name.

macro_rules! traits {
    ($($variant:ident $name:literal),* $(,)?) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Trait { $($variant),* }

        impl Trait {
            pub(super) fn from_name(name: &str) -> Option<Trait> {
                match name {
                    $($name => Some(Trait::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

traits! {
    OperandSegments "operand_segments",
    ResultSegments "result_segments",
    SingleBlock "single_block",
    Terminator "terminator",
    NoRegionArguments "no_region_arguments",
    Symbol "symbol",
    OptionalSymbol "optional_symbol",
    SymbolTable "symbol_table",
    Isolated "isolated",
    SameTypeOperands "same_type_operands",
    SameOperandsAndResultType "same_operands_and_result_type",
    SameOperandsShape "same_operands_shape",
    SameOperandsAndResultShape "same_operands_and_result_shape",
    SameOperandsElementType "same_operands_element_type",
    SameOperandsAndResultElementType "same_operands_and_result_element_type",
    Elementwise "elementwise",
    NoEffects "no_effects",
    Speculatable "speculatable",
    RecursiveEffects "recursive_effects",
    RecursivelySpeculatable "recursively_speculatable",
    Constant "constant",
    Commutative "commutative",
    Idempotent "idempotent",
    ReturnLike "return_like",
    NoTerminator "no_terminator",
    GraphRegion "graph_region",
    Function "function",
    AffineScope "affine_scope",
    AllocationScope "allocation_scope",
    StackAllocation "stack_allocation",
    StaysInFunction "stays_in_function",
    NeedsHost "needs_host",
}

impl Trait {
    pub(super) fn bit(self) -> u64 {
        1 << self as u32
    }

    pub fn concerns_only_types(self) -> bool {
        (Trait::SameTypeOperands as u32..=Trait::Elementwise as u32).contains(&(self as u32))
    }

    /// Whether the verifier checks it in the order written.
    pub(super) fn is_checked(self) -> bool {
        (Trait::Terminator as u32..=Trait::Elementwise as u32).contains(&(self as u32))
    }
}
