//! Constant folding as LLVM's instruction builder does it. Each function gives `None` where LLVM emits an instruction.

mod aggregate;
mod arithmetic;
mod cast;
mod compare;
mod float;
mod pointer;

pub use self::arithmetic::BinaryOp;
pub use self::cast::CastOp;
pub use self::pointer::GepFlags;
use super::{Compound, Module, Value};
use crate::ir::Type;

/// Declares an enum of instructions with their keywords.
macro_rules! opcodes {
    ($name:ident { $($variant:ident $keyword:literal)* }) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),* }

        impl $name {
            pub fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword { $($keyword => Some(Self::$variant),)* _ => None }
            }

            pub fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $keyword),* }
            }
        }
    };
}
use opcodes;

impl Module {
    pub(super) fn is_expression(&self, value: Value) -> bool {
        use Compound::{Binary, Cast, Gep, InsertElement};
        self.compound_of(value)
            .is_some_and(|it| matches!(*it, Cast(..) | Binary(..) | Gep { .. } | InsertElement { .. }))
    }

    /// Folds vectors lane by lane into a vector of type `ty`.
    fn fold_lanes<const N: usize>(
        &mut self,
        ty: Type,
        vectors: [Value; N],
        mut fold: impl FnMut(&mut Self, [Value; N]) -> Option<Value>,
    ) -> Option<Value> {
        let splats = vectors.map(|vector| self.splat_element(vector));
        if splats.iter().all(Option::is_some) {
            let element = fold(self, std::array::from_fn(|index| splats[index].unwrap_or(vectors[index])))?;
            return Some(self.splat(ty, element));
        }
        let lanes: Vec<Vec<Value>> = vectors.iter().map(|&vector| self.elements(vector)).collect::<Option<_>>()?;
        let length = lanes.iter().map(Vec::len).min()?;
        let folded = (0..length)
            .map(|lane| fold(self, std::array::from_fn(|index| lanes[index][lane])))
            .collect::<Option<_>>()?;
        Some(self.aggregate(ty, folded))
    }
}

fn are_constants(values: &[Value]) -> Option<()> {
    values.iter().all(|value| value.is_constant()).then_some(())
}
