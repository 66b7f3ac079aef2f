//! The binary forms of attributes, but for those that hold numbers.

use smallvec::SmallVec;

use super::Reader;
use crate::bytecode::bytes::{Cursor, fault, look_up};
use crate::bytecode::format::attr;
use crate::bytecode::records::{self, Part};
use crate::ir::{Attr, AttrKind, Location, Name, NamedAttr, Param, Result};
use crate::spec::{ParamDef, ParamField, ParamKind};

/// Whether the text could give a parameter, or an item of it, this value.
fn admits(kind: &ParamKind, param: Param) -> bool {
    match (kind, param) {
        (ParamKind::Attr(constraint), Param::Attr(attr)) => constraint.admits(attr),
        (ParamKind::List(item), _) => param.attrs().iter().all(|&attr| admits(item, Param::Attr(attr))),
        (ParamKind::Enum(cases), Param::Int(value)) => cases.admits(value),
        (&ParamKind::Int { width: 32, .. }, Param::Int(value)) => u32::try_from(value).is_ok(),
        _ => true,
    }
}

impl Reader<'_> {
    pub(super) fn builtin_attr(&mut self, code: u64, cursor: &mut Cursor) -> Result<Option<Attr>> {
        Ok(Some(match code {
            // Lines and columns wrap, as in MLIR.
            attr::FILE_POINT => {
                Attr::file_location(self.name(cursor)?, cursor.varint()? as u32, cursor.varint()? as u32)
            }
            attr::FILE_RANGE => self.file_range(cursor)?,
            attr::UNKNOWN_LOCATION => Attr::location(Location::Unknown),
            attr::NAMED_LOCATION => {
                Attr::location(Location::Named { name: self.name(cursor)?, child: self.location(cursor)? })
            }
            attr::CALL_SITE => {
                Attr::location(Location::CallSite { callee: self.location(cursor)?, caller: self.location(cursor)? })
            }
            attr::FUSED | attr::FUSED_WITH_METADATA => {
                let locations: SmallVec<[Attr; 8]> = cursor.list(|cursor| self.location(cursor))?;
                let metadata = (code == attr::FUSED_WITH_METADATA).then(|| self.attr(cursor)).transpose()?;
                // The writer has flattened them. Doing so here would copy a shared part for each of its users.
                match locations.is_empty() {
                    true => Attr::fused_location(&[], metadata),
                    false => Attr::location(Location::Fused { locations: &locations, metadata }),
                }
            }
            attr::UNIT => Attr::UNIT,
            attr::STRING => Attr::string(self.string(cursor)?),
            attr::TYPED_STRING => Attr::new(AttrKind::String(self.string(cursor)?, self.ty(cursor)?)),
            attr::TYPE => Attr::of_type(self.ty(cursor)?),
            attr::ARRAY => Attr::array(&cursor.list::<_, SmallVec<[_; 8]>>(|cursor| self.attr(cursor))?),
            attr::DICTIONARY => self.dictionary(cursor)?,
            attr::FLAT_SYMBOL_REF => Attr::symbol_ref(self.name(cursor)?),
            attr::SYMBOL_REF => {
                let mut path = vec![self.name(cursor)?];
                for _ in 0..cursor.count()? {
                    path.push(self.attr_as(cursor, "a flat symbol reference", Attr::as_flat_symbol_ref)?);
                }
                Attr::new(AttrKind::SymbolRef(&path))
            }
            attr::DISTINCT => Attr::distinct(self.attr(cursor)?),
            attr::DENSE_RESOURCE => match self.ty(cursor)? {
                ty if ty.is_shaped() => Attr::new(AttrKind::DenseResource(
                    ty,
                    *look_up(&self.handles, cursor.varint()?, "resource handle")?,
                )),
                _ => return Err(fault("`dense_resource` expected a shaped type")),
            },
            attr::INTEGER => self.integer(cursor)?,
            attr::FLOAT => self.float(cursor)?,
            attr::DENSE_ARRAY => self.dense_array(cursor)?,
            attr::DENSE => self.dense(cursor)?,
            attr::DENSE_STRINGS => self.dense_strings(cursor)?,
            attr::SPARSE => self.sparse(cursor)?,
            _ => return Ok(None),
        }))
    }

    fn file_range(&mut self, cursor: &mut Cursor) -> Result<Attr> {
        let file = self.name(cursor)?;
        let numbers: SmallVec<[u32; 4]> = cursor.list(|cursor| Ok(cursor.varint()? as u32))?;
        let [line, column, end_line, end_column] = match numbers[..] {
            [] => [0; 4],
            [line] => [line, 0, line, 0],
            [line, column] => [line, column, line, column],
            [line, column, end_column] => [line, column, line, end_column],
            [line, column, end_line, end_column] => [line, column, end_line, end_column],
            _ => return Err(fault("a range in a file has at most 4 numbers")),
        };
        Ok(Attr::location(Location::File { file, line, column, end_line, end_column }))
    }

    fn dictionary(&mut self, cursor: &mut Cursor) -> Result<Attr> {
        let mut entries: SmallVec<[NamedAttr; 8]> =
            cursor.list(|cursor| Ok(NamedAttr { name: self.name(cursor)?, value: self.attr(cursor)? }))?;
        entries.sort_by_key(|entry| entry.name);
        if entries.first().is_some_and(|entry| entry.name.bytes().is_empty()) {
            return Err(fault("expected valid attribute name"));
        }
        match entries.windows(2).find(|pair| pair[0].name == pair[1].name) {
            Some(pair) => Err(fault(format!("duplicate key '{}' in dictionary attribute", pair[0].name))),
            None => Ok(Attr::dictionary(&entries)),
        }
    }

    /// An attribute of another dialect.
    pub(super) fn record(&mut self, dialect: Name, code: u64, cursor: &mut Cursor) -> Result<Option<Attr>> {
        let Some(def) = records::by_code(dialect.as_str(), code) else { return Ok(None) };
        let mut params = Vec::with_capacity(def.params.len());
        for field in def.params.iter() {
            let param = self.param(def, field, cursor)?.filter(|&param| admits(&field.kind, param));
            let invalid = || fault(format!("invalid parameter '{}' of #{dialect}.{}", field.name, def.mnemonic));
            params.push(param.ok_or_else(invalid)?);
        }
        def.verify.map_or(Ok(()), |verify| verify(&mut params, self.ir.settings)).map_err(fault)?;
        Ok(Some(Attr::dialect(def.kind, &params)))
    }

    /// `None` for a number that names nothing, or a hole in a list.
    fn param(&mut self, def: &ParamDef, field: &ParamField, cursor: &mut Cursor) -> Result<Option<Param>> {
        let part = records::part(def, field);
        let is_empty_list = matches!(part, Part::Attrs | Part::Numbers) && !cursor.bool()?;
        Ok(Some(match part {
            Part::Attr => Param::Attr(self.attr(cursor)?),
            Part::OptionalAttr => self.optional_attr(cursor)?.map_or(Param::Absent, Param::Attr),
            Part::String => Param::Attr(Attr::string(self.string(cursor)?)),
            Part::Bool => Param::Int(cursor.bool()?.into()),
            Part::Number => Param::Int(cursor.varint()? as i64),
            Part::OptionalNumber => match cursor.flagged()? {
                (number, true) => Param::Int(number as i64),
                _ => Param::Absent,
            },
            Part::Constant(names) => match cursor.varint()? {
                0 if field.optional => Param::Absent,
                number => return Ok(names.name(number).map(|name| Param::Text(Name::new(name)))),
            },
            Part::Lost => field.default.get(),
            Part::Attrs if is_empty_list => field.default.get(),
            Part::Numbers if is_empty_list => Param::from_ints(&[]),
            Part::Attrs => {
                let items: Option<Vec<Attr>> = cursor.list(|cursor| self.optional_attr(cursor))?;
                return Ok(items.map(|items| Param::from_attrs(&items)));
            }
            Part::Numbers => Param::from_ints(&cursor.list::<_, Vec<_>>(|cursor| Ok(cursor.varint()? as i64))?),
        }))
    }
}
