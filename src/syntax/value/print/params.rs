//! Printing the parameters of a dialect's attribute or type by its definition.

use super::Printer;
use crate::ir::{DialectKind, Param};
use crate::spec::{Form, ParamDef, ParamElement, ParamKind};

/// Whether a parameter is printed: it is required, or it differs from its default.
fn is_shown(def: &ParamDef, params: &[Param], index: usize) -> bool {
    let (field, param) = (&def.params[index], params[index]);
    let is_empty_list = matches!(field.kind, ParamKind::List(_))
        && param.ints().is_empty()
        && param.types().is_empty()
        && param.attrs().is_empty();
    !field.optional || (param != field.default.get() && !is_empty_list)
}

impl Printer {
    /// What follows the mnemonic.
    pub fn params(&mut self, kind: DialectKind, params: &[Param]) {
        let def = ParamDef::of(kind);
        match def.print {
            Some(print) => print(self, params),
            None => self.param_elements(def, def.syntax.unwrap_or_default(), params),
        }
    }

    fn param_elements(&mut self, def: &ParamDef, elements: &[ParamElement], params: &[Param]) {
        let shown = |index| is_shown(def, params, index);
        let field =
            |p: &mut Printer, index: usize, qualified| p.param(def, &def.params[index].kind, params[index], qualified);
        for (position, element) in elements.iter().enumerate() {
            match element {
                ParamElement::Space => match elements.get(position + 1) {
                    Some(&ParamElement::Param { index, .. }) if !shown(index) => {}
                    _ => self.text(" "),
                },
                ParamElement::Literal(text) => self.text(text),
                &ParamElement::Param { index, qualified } if shown(index) => field(self, index, qualified),
                ParamElement::Param { .. } => {}
                ParamElement::Params(indices) => {
                    self.comma_separated(indices.iter().filter(|&&index| shown(index)), |p, &index| {
                        field(p, index, false)
                    });
                }
                ParamElement::Struct(fields) => {
                    self.comma_separated(
                        fields.iter().filter(|&&(index, _)| shown(index)),
                        |p, &(index, qualified)| {
                            p.text(def.params[index].name);
                            p.text(" = ");
                            field(p, index, qualified);
                        },
                    );
                }
                ParamElement::Optional { then, otherwise, anchors } => {
                    self.param_elements(def, if anchors.iter().copied().any(shown) { then } else { otherwise }, params);
                }
            }
        }
    }

    fn param(&mut self, def: &ParamDef, kind: &ParamKind, param: Param, qualified: bool) {
        match (kind, param) {
            (ParamKind::Custom(syntax), _) => (syntax.print)(self, param),
            (ParamKind::List(element), _) => {
                let ints = param.ints().iter().copied().map(Param::Int);
                let types = param.types().iter().copied().map(Param::Type);
                let attrs = param.attrs().iter().copied().map(Param::Attr);
                self.comma_separated(ints.chain(types).chain(attrs), |p, item| p.param(def, element, item, qualified));
            }
            (ParamKind::Enum(cases), Param::Int(value)) => match cases.spell(value) {
                text if def.has_plain_enums() => self.keyword_or_string((*text).into()),
                text => self.text(&text),
            },
            (ParamKind::Bool, Param::Int(value)) => self.bool(value != 0),
            (ParamKind::Int { signed: false, .. }, Param::Int(value)) => self.display(value as u64),
            (_, Param::Int(value)) => self.int(value),
            (_, Param::Text(text)) => self.string(text),
            (ParamKind::Type(class), Param::Type(ty)) if !qualified && !matches!(class.form(), Form::Plain) => {
                self.stripped_type(ty);
            }
            (ParamKind::Attr(class), Param::Attr(attr)) if !qualified && !matches!(class.form(), Form::Plain) => {
                self.stripped_attr(attr);
            }
            (_, Param::Type(ty)) => self.ty(ty),
            (_, Param::Attr(attr)) => self.attr(attr),
            _ => {}
        }
    }
}
