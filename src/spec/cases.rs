//! A Rust type for each enum of the built-in definitions.
#![allow(non_camel_case_types, dead_code, missing_docs, clippy::enum_variant_names, clippy::identity_op)]

use std::ops;

pub trait Case: Copy + PartialEq + 'static {
    /// Each case with its spelling and its value.
    const CASES: &[(Self, &str, i64)];

    fn value(self) -> i64;

    fn from_value(value: i64) -> Option<Self> {
        Self::CASES.iter().find(|row| row.2 == value).map(|row| row.0)
    }

    fn from_name(name: &str) -> Option<Self> {
        Self::CASES.iter().find(|row| row.1 == name).map(|row| row.0)
    }
}

/// Declares an enum of cases that have spellings. Pass options use it too.
macro_rules! choice {
    ($name:ident $($variant:ident $text:literal),*) => {
        $crate::spec::cases::choice!($name $($variant $text $name::$variant as i64,)*);
    };
    ($name:ident $($variant:ident $text:literal $value:expr,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum $name { $($variant),* }

        impl $name {
            pub fn name(self) -> &'static str {
                <Self as $crate::spec::cases::Case>::CASES[self as usize].1
            }
        }

        impl $crate::spec::cases::Case for $name {
            const CASES: &[(Self, &str, i64)] = &[$((Self::$variant, $text, $value)),*];

            fn value(self) -> i64 {
                Self::CASES[self as usize].2
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}
pub(crate) use choice;

macro_rules! bit_set {
    ($name:ident $($constant:ident $text:literal $value:expr,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
        pub struct $name(pub i64);

        impl $name {
            $(pub const $constant: Self = Self($value);)*

            pub fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }
        }

        impl Case for $name {
            const CASES: &[(Self, &str, i64)] = &[$((Self::$constant, $text, $value)),*];

            fn value(self) -> i64 {
                self.0
            }

            fn from_value(value: i64) -> Option<Self> {
                Some(Self(value))
            }
        }

        impl ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));
