//! `vector.print` of a scalar, a string or a mark, as calls into MLIR's runner library.

use crate::conversion::llvm::{Index, Match};
use crate::dialects::llvm::types::{array, function, ptr, void};
use crate::ir::{Attr, FloatKind, Name, OpId, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{arith, builtin, llvm};

/// The number by which the library knows a small float format.
fn format_number(kind: FloatKind) -> Option<i64> {
    use FloatKind::*;
    let in_order = [F8E5M2, F8E5M2FNUZ, F8E4M3, F8E4M3FN, F8E4M3FNUZ, F8E4M3B11FNUZ, F8E3M4, TF32];
    let formats = in_order.into_iter().chain([F8E8M0FNU, F6E3M2FN, F6E2M3FN, F4E2M1FN]);
    formats.zip(7..).find(|&(known, _)| known == kind).map(|(_, number)| number)
}

/// The module that gets the declarations and strings, and the place for them.
#[derive(Clone, Copy)]
struct Library(OpId, Place);

impl Library {
    fn call(self, rewriter: &mut Rewriter, name: &str, arguments: &[ValueId]) -> Matched {
        let types: Vec<Type> = arguments.iter().map(|&argument| rewriter.ty(argument)).collect();
        let callee = rewriter.llvm_function(self.0, self.1, name, function(void(), &types, false))?;
        rewriter.llvm_call(callee, arguments);
        Some(())
    }

    /// `ty` is the scalar's type before it was converted.
    fn print_scalar(self, rewriter: &mut Rewriter, value: ValueId, ty: Type) -> Matched {
        let (name, arguments) = match ty.as_float() {
            Some(FloatKind::F32) => ("printF32", vec![value]),
            Some(FloatKind::F64) => ("printF64", vec![value]),
            Some(FloatKind::F16) => ("printF16", vec![rewriter.apply_as(llvm::BITCAST, &[value], Type::I16)]),
            Some(FloatKind::BF16) => ("printBF16", vec![rewriter.apply_as(llvm::BITCAST, &[value], Type::I16)]),
            Some(small) => {
                let format = rewriter.llvm_int(Type::I32, format_number(small)?);
                ("printApFloat", vec![format, rewriter.apply_as(llvm::ZEXT, &[value], Type::I64)])
            }
            None => {
                let width = rewriter.ty(value).width().filter(|&width| width <= 64)?;
                let is_unsigned = ty.is_unsigned() || ty.is_index();
                let extension = if is_unsigned || width == 1 { arith::EXTUI } else { arith::EXTSI };
                let wide = if width < 64 { rewriter.apply_as(extension, &[value], Type::I64) } else { value };
                (if is_unsigned { "printU64" } else { "printI64" }, vec![wide])
            }
        };
        self.call(rewriter, name, &arguments)
    }

    fn print_string(self, rewriter: &mut Rewriter, text: Name) -> Matched {
        const STEM: &str = "vector_print_str";
        let symbols = rewriter.op(self.0).children().filter_map(|op| op.symbol_name());
        let taken: rustc_hash::FxHashSet<&str> = symbols.map(Name::as_str).filter(|name| name.starts_with(STEM)).collect();
        let mut names = std::iter::once(STEM.to_string()).chain((0..).map(|number| format!("{STEM}_{number}")));
        let name = names.find(|name| !taken.contains(name.as_str()))?;

        let bytes = [text.bytes(), &[0]].concat();
        let (ty, value) = (array(Type::I8, bytes.len() as u64), Type::tensor(&[bytes.len() as i64], Type::I8));
        let global = rewriter.build(llvm::MLIR_GLOBAL).attr("sym_name", Attr::string(name.as_str())).flag("constant", true);
        let global = global.case("linkage", "private").attr("global_type", Attr::of_type(ty));
        rewriter.at(self.1, |rewriter| rewriter.create(global.attr("value", Attr::dense_from_bytes(value, &bytes))));

        let address = rewriter.build(llvm::MLIR_ADDRESSOF).attr("global_name", Attr::symbol_ref(name.as_str()));
        let address = rewriter.emit(address.result(ptr(0)));
        let start = rewriter.llvm_gep(address, ty, &[Index::Constant(0)]);
        self.call(rewriter, "printString", &[start])
    }
}

pub fn lower(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let module = op.enclosing(builtin::MODULE)?;
    let library = Library(module.id, Place::Start(module.body()?.id));
    let (text, punctuation) = (op.string("stringLiteral"), op.enum_case("punctuation")?);
    if let Some(ty) = op.operands().types().next() {
        (!ty.is_vector()).then(|| library.print_scalar(rewriter, matched.operands[0], ty))??;
    }
    match (text, punctuation) {
        (Some(text), _) => library.print_string(rewriter, text)?,
        (_, "newline") => library.call(rewriter, "printNewline", &[])?,
        (_, "comma") => library.call(rewriter, "printComma", &[])?,
        (_, "open") => library.call(rewriter, "printOpen", &[])?,
        (_, "close") => library.call(rewriter, "printClose", &[])?,
        _ => {}
    }
    rewriter.erase(matched.op)
}
