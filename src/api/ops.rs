//! A typed builder for each op of the built-in dialects.
//!
//! Each takes the op's operands, required attributes and successors, and gives a [`NewOp`], on which result types and
//! optional attributes can be set. A `.` in a name is a `_`.
//!
//! ```
//! use gpuir::ops::{arith, cases, func};
//! use gpuir::{Module, Place, Type};
//!
//! let mut module = Module::parse("")?;
//! let mut editor = module.edit();
//! let function = editor.create(func::func("is_small", &Type::function(&[Type::I32], &[Type::I1])?))?;
//! let (body, arguments) = editor.add_block(function, 0, &[Type::I32])?;
//! editor.go_to(Place::End(body))?;
//! let ten = editor.value(arith::constant(10).result(Type::I32))?;
//! let is_small = editor.value(arith::cmpi(arguments[0], ten, cases::CmpIPredicate::Slt))?;
//! editor.create(func::r#return(&[is_small]))?;
//! assert!(module.to_string().contains("arith.cmpi slt, %arg0, %c10_i32 : i32"));
//! # Ok::<(), gpuir::Error>(())
//! ```
#![allow(unused_imports, clippy::too_many_arguments, rustdoc::broken_intra_doc_links, rustdoc::invalid_html_tags)]

use super::{BlockId, Literal, NewOp, Type, ValueId};

include!(concat!(env!("OUT_DIR"), "/builders.rs"));
