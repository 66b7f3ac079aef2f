//! Stands in for the library's `hooks`. The build cannot call a hook, so here each is its path.

use crate::bake::{Bake, Statics};

pub trait Hook {
    fn at(path: &'static str) -> Self;
}

macro_rules! roles {
    ($prefix:literal: $($role:ident)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $role(&'static str);

        impl Hook for $role {
            fn at(path: &'static str) -> Self {
                Self(path)
            }
        }

        impl Bake for $role {
            fn bake(&self, _: &mut Statics) -> String {
                format!("{}crate::dialects::{}", $prefix, self.0)
            }
        }
    )*};
}

roles! {
    "": Verify VerifyRegions VerifySymbols Parse Print Infer Names ArgumentNames EffectsOf SpeculatableIf Fold Holds
    Derive TypeIs AttrIs VerifyParams ParseParams PrintParams Materialize VerifyAttribute VerifyArgument VerifyResult
    MovesIf HostsIf Unread BufferType SizesOf ToBuffers
}
roles! { "&": Custom Param }

/// Whether the item exists, and has the role's type, is for rustc to say.
pub fn named<T: Hook>(path: &'static str) -> Result<T, String> {
    Ok(T::at(path))
}

/// The compiler asks only whether a default is admitted, and a unit test asks again with the real hooks.
pub fn passes<T>(_: impl Hook, _: T) -> bool {
    true
}
