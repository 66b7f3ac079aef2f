//! Calls of functions, intrinsics and inline assembly.

use super::attributes::Group;
use super::text::Piece;
use super::{Attributes, Bare, FastMath, Joined, Label, Module, Quoted, Shape, Value, types};
use crate::ir::{Name, Type};

/// All that a call can say besides its callee and arguments.
#[derive(Default)]
pub struct CallSite {
    /// `"tail"`, `"musttail"` or `"notail"`.
    pub tail: Option<&'static str>,
    pub math: FastMath,
    pub calling_convention: Option<&'static str>,
    pub result_attributes: Attributes,
    /// For as many of the first arguments as have any.
    pub argument_attributes: Vec<Attributes>,
    pub attributes: Attributes,
    pub bundles: Vec<(Name, Vec<Value>)>,
    /// The callee's function type, if that is variadic.
    pub variadic_type: Option<Type>,
    /// The normal and the unwind destination, which make this an `invoke`.
    pub destinations: Option<(Label, Label)>,
}

impl CallSite {
    pub fn argument_attributes(&mut self, index: usize) -> &mut Attributes {
        self.argument_attributes.resize(self.argument_attributes.len().max(index + 1), Attributes::default());
        &mut self.argument_attributes[index]
    }
}

#[derive(Default)]
pub struct InlineAsm<'a> {
    pub code: &'a [u8],
    pub constraints: &'a [u8],
    pub has_side_effects: bool,
    pub aligns_stack: bool,
    pub is_intel: bool,
}

impl Module {
    /// `result` may be void.
    pub fn call(&mut self, result: Type, callee: Value, arguments: &[Value], site: &CallSite) -> Value {
        let space = if let Shape::Pointer(space) = Shape::of(callee.ty) { space } else { 0 };
        self.emit_call(result, space, Bare(callee), arguments, site)
    }

    pub fn call_inline_asm(&mut self, result: Type, asm: &InlineAsm, arguments: &[Value], site: &CallSite) -> Value {
        let flags =
            [(asm.has_side_effects, "sideeffect "), (asm.aligns_stack, "alignstack "), (asm.is_intel, "inteldialect ")];
        let [effects, stack, dialect] = flags.map(|(is_set, flag)| is_set.then_some(flag));
        let callee = ("asm ", effects, stack, dialect, Quoted(asm.code), ", ", Quoted(asm.constraints));
        self.emit_call(result, 0, callee, arguments, site)
    }

    /// Calls a function, which is declared with the types of this call if it is new.
    pub fn call_named(&mut self, result: Type, name: Name, arguments: &[Value], site: &CallSite) -> Value {
        let function = self.global_named(name).unwrap_or_else(|| {
            let parameters: Vec<Type> = arguments.iter().map(|argument| argument.ty).collect();
            self.declare_function(
                name,
                site.variadic_type.unwrap_or_else(|| types::function(result, &parameters, false)),
            )
        });
        self.call(result, self.address(function), arguments, site)
    }

    /// Calls the intrinsic whose name is `name`, such as `"llvm.sqrt"`, followed by the mangled `overloads`.
    pub fn call_intrinsic(
        &mut self,
        result: Type,
        name: &str,
        overloads: &[Type],
        arguments: &[Value],
        site: &CallSite,
    ) -> Value {
        self.call_named(result, Name::new(self.mangled(name, overloads)), arguments, site)
    }

    fn emit_call(
        &mut self,
        result: Type,
        space: u32,
        callee: impl Piece,
        arguments: &[Value],
        site: &CallSite,
    ) -> Value {
        let math = site.math.for_result(result, self);
        let keyword =
            (site.tail.map(|tail| (tail, " ")), if site.destinations.is_some() { "invoke" } else { "call" }, math);
        let space = (space != 0 || self.layout.program_address_space != 0).then_some((" addrspace(", space, ")"));
        let qualifiers = (site.calling_convention.map(|convention| (" ", convention)), &site.result_attributes, space);
        let arguments = arguments.iter().enumerate();
        let arguments =
            arguments.map(|(index, &value)| (value.ty, site.argument_attributes.get(index), " ", Bare(value)));
        let bundles = site.bundles.iter().map(|(tag, values)| (Quoted(tag.bytes()), "(", Joined(values), ")"));
        let bundles = (!site.bundles.is_empty()).then_some((" [ ", Joined(bundles), " ]"));
        let destinations =
            site.destinations.map(|(normal, unwind)| ("\n          to label ", normal, " unwind label ", unwind));
        let target = (" ", site.variadic_type.unwrap_or(result), " ", callee, "(", Joined(arguments), ")");
        self.emit(result, (keyword, qualifiers, target, Group(&site.attributes), bundles, destinations))
    }
}
