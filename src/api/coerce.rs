//! From a [`Literal`] to the attribute that a type or an op's definition asks for.

use super::guard::retain;
use super::{Attribute, Error, Literal, Type};
use crate::ir::{self, Attr, AttrKind, DialectSet, Name, NamedAttr, Param, Signedness, TypeKind, joined};
use crate::spec::{Constraint, EnumDef, FieldName, Form, OpDef, ParamDef};

impl Attribute {
    /// The attribute that a value stands for where no definition says otherwise.
    pub fn new(value: impl Into<Literal>) -> Result<Attribute, Error> {
        let value = value.into();
        Attribute::make(|| Ok(plain(&value)?))
    }

    /// A number of this type. For a vector or a tensor, a dense constant of a list, or of one number for all.
    pub fn typed(value: impl Into<Literal>, ty: &Type) -> Result<Attribute, Error> {
        let value = value.into();
        Attribute::make(|| Ok(typed(&value, ty.ty)?))
    }
}

/// Whether an integer type or `index` can hold a number. A signless one takes it as signed or as unsigned.
pub fn holds(ty: ir::Type, number: i128) -> bool {
    let signedness = if let TypeKind::Integer(_, own) = ty.kind() { own } else { Signedness::Signless };
    let magnitude_bits = i128::BITS - if number < 0 { !number } else { number }.leading_zeros();
    let has_sign_bit = number < 0 || (signedness == Signedness::Signed && number != 0);
    magnitude_bits + u32::from(has_sign_bit) <= ty.storage_width() && !(number < 0 && ty.is_unsigned())
}

fn plain(literal: &Literal) -> Result<Attr, String> {
    Ok(match literal {
        Literal::Bool(truth) => Attr::bool(*truth),
        Literal::Int(_) => typed(literal, ir::Type::I64)?,
        Literal::Float(_) => typed(literal, ir::Type::F64)?,
        Literal::Text(text) => Attr::string(text.as_str()),
        Literal::Type(ty) => Attr::of_type(ty.ty),
        Literal::List(items) => Attr::array(&items.iter().map(plain).collect::<Result<Vec<_>, _>>()?),
        Literal::Dictionary(entries) => {
            let entry = |(name, value): &(String, _)| plain(value).map(|value| NamedAttr::new(name.as_str(), value));
            let mut entries = entries.iter().map(entry).collect::<Result<Vec<_>, _>>()?;
            entries.sort_by_key(|entry| entry.name);
            if entries.iter().any(|it| it.name == "") || entries.windows(2).any(|pair| pair[0].name == pair[1].name) {
                return Err("the names in a dictionary must differ, and none may be empty".into());
            }
            Attr::dictionary(&entries)
        }
        Literal::Attribute(attribute) => attribute.attr,
    })
}

fn typed(literal: &Literal, ty: ir::Type) -> Result<Attr, String> {
    let is_dense = (ty.is_vector() || ty.is_tensor()) && ty.has_static_shape();
    match *literal {
        Literal::Attribute(ref attribute) if attribute.attr.ty() == Some(ty) => Ok(attribute.attr),
        Literal::List(ref items) if is_dense && ty.element_count() == Some(items.len() as i64) => {
            let values = items.iter().map(|item| number(item, ty.element_or_self()));
            Ok(Attr::dense(ty, values.collect::<Result<Vec<_>, _>>()?))
        }
        Literal::List(ref items) if is_dense => {
            Err(format!("{} elements are no constant of the type {ty}", items.len()))
        }
        _ if is_dense => Ok(Attr::splat(ty, number(literal, ty.element_or_self())?)),
        _ => number(literal, ty),
    }
}

pub fn number(literal: &Literal, ty: ir::Type) -> Result<Attr, String> {
    match (literal, ty.as_float()) {
        (&Literal::Bool(truth), _) if ty.is_integer() => Ok(Attr::int(ty, u8::from(truth))),
        (&Literal::Int(number), Some(kind)) => Ok(ir::Float::from_int(kind, &number.into()).to_attr()),
        (&Literal::Int(number), _) if ty.is_integer_or_index() && holds(ty, number) => Ok(Attr::int(ty, number)),
        (&Literal::Float(number), Some(_)) => Ok(Attr::float(ty, number)),
        (Literal::Int(number), _) => Err(format!("{number} is no value of the type {ty}")),
        _ => Err(format!("{} is no value of the type {ty}", plain(literal)?)),
    }
}

pub fn enum_of(constraint: &Constraint<Attr>) -> Option<&'static EnumDef> {
    match constraint.form() {
        Form::Enum(cases) => Some(cases),
        Form::Dialect(kind) => ParamDef::of(kind).enum_def(),
        _ => None,
    }
}

/// What else than its plain attribute a literal may mean under a constraint, the likeliest first.
fn readings(literal: &Literal, constraint: &Constraint<Attr>) -> Vec<Attr> {
    const INTEGERS: [ir::Type; 6] =
        [ir::Type::I64, ir::Type::I32, ir::Type::INDEX, ir::Type::I16, ir::Type::I8, ir::Type::I1];
    let case = |cases: &EnumDef, value: i64| match constraint.form() {
        Form::Dialect(kind) => Attr::dialect(kind, &[Param::Int(value)]),
        _ => Attr::int(constraint.builds().unwrap_or_else(|| ir::Type::int(cases.width)), value),
    };
    match (literal, enum_of(constraint)) {
        (Literal::Text(text), Some(cases)) => Vec::from_iter(cases.value(text).map(|value| case(cases, value))),
        (&Literal::Int(value), Some(cases)) => {
            Vec::from_iter(value.try_into().ok().filter(|&value| cases.admits(value)).map(|value| case(cases, value)))
        }
        (Literal::Text(text), None) => {
            let path: Vec<Name> = text.split("::").map(Name::from).collect();
            vec![Attr::new(AttrKind::SymbolRef(&path)), Attr::symbol_ref(text.as_str())]
        }
        (Literal::Bool(true), _) => vec![Attr::UNIT],
        (Literal::List(items), _) => {
            let lists = |ty: ir::Type| {
                let values = items.iter().map(|item| number(item, ty).ok()).collect::<Option<Vec<_>>>()?;
                let mask = if ty == ir::Type::I1 { 1 } else { -1 };
                let numbers = values.iter().map(|it| Some(it.as_i64()? & mask)).collect::<Option<Vec<_>>>()?;
                let dense = Attr::dense(ir::Type::tensor(&[items.len() as i64], ty), values.iter().copied());
                Some([Attr::new(AttrKind::IntArray(ty, &numbers)), Attr::array(&values), dense])
            };
            INTEGERS.into_iter().filter_map(lists).flatten().collect()
        }
        _ => INTEGERS.into_iter().chain([ir::Type::F32]).flat_map(|ty| number(literal, ty)).collect(),
    }
}

/// The value for an attribute of an op, which the current lease then keeps; `None` leaves the attribute out.
/// `constant` is the type of the op's result, if the op is a constant.
pub fn for_op(
    (def, name): (&OpDef, &str),
    literal: &Literal,
    constant: Option<ir::Type>,
    dialects: DialectSet,
) -> Result<Option<Attr>, Error> {
    let attr = match def.slot(FieldName::new(name)) {
        None if name.is_empty() => return Err("an attribute needs a name".into()),
        None => plain(literal)?,
        Some(slot) => {
            let constraint = &def.attrs[slot].constraint;
            if matches!((constraint.form(), literal), (Form::Unit, Literal::Bool(false))) {
                return Ok(None);
            }
            let is_number =
                matches!(literal, Literal::Bool(_) | Literal::Int(_) | Literal::Float(_) | Literal::List(_));
            let stated = constraint.builds().or(constant.filter(|_| name == "value"));
            let stated =
                stated.filter(|ty| ty.element_or_self().is_integer_or_index() || ty.element_or_self().is_float());
            let first = stated.filter(|_| is_number).map_or_else(|| plain(literal), |ty| typed(literal, ty))?;
            let fits = |&attr: &Attr| {
                let count = def.segment_count(slot);
                constraint.admits(attr) && count.is_none_or(|count| attr.as_ints().is_some_and(|it| it.len() == count))
            };
            let found = Some(first).filter(fits).or_else(|| readings(literal, constraint).into_iter().find(fits));
            found.ok_or_else(|| {
                let cases = enum_of(constraint).map(|cases| format!("one of {}", joined(cases.names(), ", ")));
                let wanted = cases.unwrap_or(constraint.wording.into());
                format!("'{}' op attribute '{name}' cannot be {first}; expected {wanted}", def.name)
            })?
        }
    };
    retain(Some(dialects), |it| it.attr(attr)).map(|()| Some(attr))
}
