//! Turns the llvm dialect's debug-info attributes into metadata nodes.

use super::schema::{self, Field, Form};
use crate::dialects::llvm::syntax::dwarf;
use crate::ir::{Attr, Param};
use crate::spec::attrs::llvm::*;
use crate::spec::field;
use crate::spec::prelude::*;
use crate::target::llvm_ir::Translator;
use crate::target::llvm_ir::writer::{Joined, Metadata, Node, Quoted};

const IS_VIRTUAL: i64 = 3;
const IS_DEFINITION: i64 = 8;

fn is_distinct(attr: Attr) -> bool {
    match attr.as_dialect().map(|(kind, _)| kind) {
        Some(DI_COMPILE_UNIT | DI_LEXICAL_BLOCK | DI_LEXICAL_BLOCK_FILE | DI_GLOBAL_VARIABLE) => true,
        Some(DI_SUBPROGRAM) => attr.param(field::subprogramFlags).int().is_some_and(|flags| flags & IS_DEFINITION != 0),
        Some(DI_COMPOSITE_TYPE) => matches!(
            attr.param(field::tag).text().map(|tag| tag.as_str()),
            Some("DW_TAG_class_type" | "DW_TAG_enumeration_type" | "DW_TAG_structure_type" | "DW_TAG_union_type")
        ),
        _ => false,
    }
}

impl Translator<'_> {
    /// `None` for `#llvm.di_null_type`, and for a reference to a recursive node from outside it.
    pub(super) fn debug_node(&mut self, attr: Attr) -> Option<Node> {
        let recursion = attr.param(field::recId).attr();
        if let Some(&(_, node)) = self.debug.open.iter().find(|&&(id, _)| Some(id) == recursion) {
            return Some(node);
        }
        let key = attr.param(field::id).attr().unwrap_or(attr);
        if let Some(&node) = self.nodes.get(&key) {
            return Some(node);
        }
        if attr.param(field::isRecSelf).int() == Some(1) {
            return None;
        }
        let reserved = recursion.map(|_| self.out.reserve_node());
        self.debug.open.extend(recursion.zip(reserved));
        let node = self.fill_debug_node(attr, reserved);
        self.debug.open.pop_if(|_| recursion.is_some());
        let node = node?;
        self.nodes.insert(key, node);
        if attr.is(DI_COMPILE_UNIT) {
            self.out.named_metadata("llvm.dbg.cu").push(node);
        } else if attr.is(DI_LEXICAL_BLOCK) || attr.is(DI_LEXICAL_BLOCK_FILE) {
            let parent = attr.param(field::scope).attr().and_then(|scope| self.debug_node(scope));
            self.debug.parents.extend(parent.map(|parent| (node, parent)));
        }
        Some(node)
    }

    pub(super) fn fill_debug_node(&mut self, attr: Attr, reserved: Option<Node>) -> Option<Node> {
        if attr.is(DI_ANNOTATION) {
            return Some(
                self.out.tuple(
                    &[field::name, field::value]
                        .map(|part| attr.param(part).text().map_or(Metadata::Null, Metadata::String)),
                ),
            );
        }
        let (class, fields) = schema::of(attr.as_dialect()?.0)?;
        let mut operands = Vec::new();
        let fields =
            fields.iter().filter_map(|field| Some((field.0, ": ", self.debug_field(attr, field, &mut operands)?)));
        let fields: Vec<_> = fields.collect();
        operands.sort_by_key(|&(place, _)| place);
        let operands: Vec<Metadata> = operands.into_iter().map(|(_, operand)| operand).collect();
        let text = ("!", class, "(", Joined(&fields), ")");
        if reserved.is_none() && !is_distinct(attr) {
            return Some(self.out.node(text, &operands));
        }
        let node = reserved.unwrap_or_else(|| self.out.reserve_node());
        // LLVM cannot unique a node that is its own operand.
        self.out.fill_node(node, is_distinct(attr) || operands.contains(&node.into()), text, &operands);
        Some(node)
    }

    fn debug_field(
        &mut self,
        attr: Attr,
        &(_, name, form): &Field,
        operands: &mut Vec<(u8, Metadata)>,
    ) -> Option<String> {
        let param = attr.param(name);
        let (text, number) = (param.text().map_or(&[][..], |text| text.bytes()), param.int().unwrap_or(0));
        let (place, operand) = match form {
            Form::Text if text.is_empty() => return None,
            Form::Text | Form::AlwaysText => return Some(self.out.text(Quoted(text))),
            Form::Number | Form::Bool if number == 0 => return None,
            Form::Number | Form::AlwaysNumber => return param.int().map(|number| (number as u64).to_string()),
            Form::Bool | Form::AlwaysBool => return Some((number != 0).to_string()),
            Form::Dwarf(usual) => return param.text().filter(|&name| name != usual).map(|name| name.to_string()),
            Form::Choice(words) => {
                return words.get(number as usize).filter(|word| !word.is_empty()).map(|&word| word.into());
            }
            Form::Flags => return flag_names("DIFlag", number, schema::type_flags()),
            Form::SubprogramFlags => {
                return flag_names("DISPFlag", number, schema::subprogram_flags()).or(Some("0".into()));
            }
            Form::VirtualIndex => return (number & IS_VIRTUAL != 0).then(|| "0".into()),
            Form::Fixed(value) => return Some(value.into()),
            Form::Child(place) => (place, Some(self.debug_operand(param.attr()?)).filter(|&it| it != Metadata::Null)?),
            Form::AlwaysChild(place) => (place, param.attr().map_or(Metadata::Null, |child| self.debug_operand(child))),
            Form::Bound(place) | Form::GenericBound(place) => {
                let constant =
                    if matches!(form, Form::Bound(_)) { param.attr()?.as_i64() } else { signed_constant(param) };
                if let Some(constant) = constant {
                    return Some(constant.to_string());
                }
                (place, Some(self.debug_operand(param.attr()?)).filter(|&it| it != Metadata::Null)?)
            }
            Form::List(_) if param.attrs().is_empty() => return None,
            Form::List(place) | Form::AlwaysList(place) => {
                let items: Vec<Metadata> = param.attrs().iter().map(|&item| self.debug_operand(item)).collect();
                (place, self.out.tuple(&items).into())
            }
            Form::Variables(place) => (place, self.out.tuple(self.debug.unit_variables.get(&attr)?).into()),
        };
        operands.push((place, operand));
        Some(self.out.text(operand))
    }

    fn debug_operand(&mut self, attr: Attr) -> Metadata {
        match attr.is(DI_EXPRESSION) {
            true => self.out.inline_metadata(expression(Some(attr))),
            false => self.debug_node(attr).map_or(Metadata::Null, Metadata::Node),
        }
    }
}

fn flag_names(prefix: &str, mut flags: i64, known: impl Iterator<Item = (i64, i64, &'static str)>) -> Option<String> {
    let mut names = Vec::new();
    for (mask, value, name) in known {
        if flags & mask == value {
            flags &= !mask;
            names.push(format!("{prefix}{name}"));
        }
    }
    (!names.is_empty()).then(|| names.join(" | "))
}

fn operations(expression: Option<Attr>) -> impl Iterator<Item = (&'static str, &'static [i64])> {
    let operations = expression.map_or(&[][..], |expression| expression.param(field::operations).attrs());
    operations.iter().filter_map(|operation| {
        Some((operation.param(field::opcode).text()?.as_str(), operation.param(field::arguments).ints()))
    })
}

fn signed_constant(expression: Param) -> Option<i64> {
    match operations(expression.attr()).collect::<Vec<_>>()[..] {
        [("DW_OP_consts", &[constant])] | [("DW_OP_consts", &[constant]), ("DW_OP_stack_value", _)] => Some(constant),
        _ => None,
    }
}

pub fn expression(attr: Option<Attr>) -> String {
    const FRAGMENT: &str = "DW_OP_LLVM_fragment";
    let mut merged: Vec<(&str, Vec<i64>)> = Vec::new();
    for (opcode, arguments) in operations(attr) {
        match (merged.last_mut(), opcode, arguments) {
            // LLVM takes one fragment, so a fragment of a fragment is made one.
            (Some((FRAGMENT, inner)), FRAGMENT, [offset, _]) if inner.len() == 2 => {
                inner[0] = inner[0].wrapping_add(*offset)
            }
            _ => merged.push((opcode, arguments.to_vec())),
        }
    }
    let words = merged.iter().flat_map(|(opcode, arguments)| {
        let spell = move |(index, &argument): (usize, &i64)| {
            let encoding =
                dwarf::encoding_name(argument as u64).filter(|_| *opcode == "DW_OP_LLVM_convert" && index == 1);
            encoding.map_or_else(|| (argument as u64).to_string(), |name| format!("DW_ATE_{name}"))
        };
        [opcode.to_string()].into_iter().chain(arguments.iter().enumerate().map(spell))
    });
    format!("!DIExpression({})", words.collect::<Vec<_>>().join(", "))
}
