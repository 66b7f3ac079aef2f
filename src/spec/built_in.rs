//! The definitions of `grammar/*.ops` as static data, which `build/bake` writes. Parts that are alike stand once.

use std::sync::atomic::AtomicU64;

use super::definition::bufferize::{Bufferize, Operands, Role, Sizes};
use super::definition::index::{BuiltIn, Declaration};
use super::definition::*;
use crate::hooks::VerifyRegions;
use crate::ir::{Attr, AttrKind, DialectKind, FloatKind, Name, OpKind, Param, Signedness, Type, TypeKind};

include!(concat!(env!("OUT_DIR"), "/built_in.rs"));
