//! Encoding attributes and locations.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Writer;
use super::tables::{BUILTIN, Numbered};
use crate::bytecode::bytes::Emit;
use crate::bytecode::format::attr;
use crate::bytecode::records::{self, Part};
use crate::ir::{Attr, AttrKind, DenseElements, Loc, Location, Name, Param, Type};
use crate::spec::ParamDef;
use crate::syntax::Printer;

/// A file, line and column.
type Point = (Name, u32, u32);

const RECENT_POINTS: usize = 1024;

#[derive(Default)]
pub struct Known {
    attrs: FxHashMap<Attr, u64>,
    /// Strings without a type, which need no attribute made for them.
    strings: FxHashMap<Name, u64>,
    /// The latest places in files. Few are used again, and one that has dropped out only costs a second entry.
    recent_points: Vec<Option<(Point, u64)>>,
    source_name: Option<Name>,
    /// The keys of the resources that are referred to.
    pub handles: Numbered<Name>,
}

impl Writer<'_> {
    #[inline]
    pub(super) fn attr(&mut self, attr: Attr) -> u64 {
        self.attrs.attrs.get(&attr).copied().unwrap_or_else(|| self.new_attr(attr))
    }

    #[inline]
    pub(super) fn loc(&mut self, loc: Loc) -> u64 {
        let source = &self.ir.source;
        let point = match loc {
            Loc::Point(file, line, column) => (file, line, column.into()),
            Loc::Source(span) => {
                let (line, column) = source.line_and_column(span.start);
                (*self.attrs.source_name.get_or_insert_with(|| source.name().into()), line, column)
            }
            _ => match loc.to_attr(source) {
                attr if let Some(Location::File { file, line, column, end_line, end_column }) = attr.as_location()
                    && (line, column) == (end_line, end_column) =>
                {
                    (file, line, column)
                }
                attr => return self.attr(attr),
            },
        };
        self.point(point)
    }

    #[inline]
    fn point(&mut self, point @ (file, line, column): Point) -> u64 {
        let place = (line as usize * 7 + column as usize) % RECENT_POINTS;
        self.attrs.recent_points.resize(RECENT_POINTS, None);
        if let Some((_, number)) = self.attrs.recent_points[place].filter(|&(recent, _)| recent == point) {
            return number;
        }
        let start = self.open().len();
        self.put(attr::FILE_POINT).put_name(file).put(line.into()).put(column.into());
        let number = self.tables.attrs.close(start, BUILTIN, true);
        self.attrs.recent_points[place] = Some((point, number));
        number
    }

    /// Notes the resources that the text refers to.
    pub(super) fn text_of(&mut self, print: impl FnOnce(&mut Printer)) -> String {
        Printer::text_of(|printer| {
            print(printer);
            printer.used_resources.iter().for_each(|&key| _ = self.attrs.handles.number(key));
        })
    }

    fn new_attr(&mut self, attr: Attr) -> u64 {
        let start = self.open().len();
        let number = match attr.kind() {
            AttrKind::String(text, ty) if ty == Type::NONE => self.string_attr(text),
            AttrKind::Dialect(kind, params) => {
                let def = ParamDef::of(kind);
                let dialect = self.tables.dialect(def.dialect);
                match self.record(def, params) {
                    true => self.tables.attrs.close(start, dialect, true),
                    false => self.as_text(dialect, attr),
                }
            }
            AttrKind::Opaque { dialect, .. } => {
                let dialect = self.tables.dialect(dialect.bytes());
                self.as_text(dialect, attr)
            }
            _ if self.builtin(attr) => self.tables.attrs.close(start, BUILTIN, true),
            _ => self.as_text(BUILTIN, attr),
        };
        self.attrs.attrs.insert(attr, number);
        number
    }

    fn as_text(&mut self, dialect: u64, attr: Attr) -> u64 {
        let text = self.text_of(|printer| printer.attr(attr));
        self.tables.attrs.add_text(dialect, &text)
    }

    fn string_attr(&mut self, text: Name) -> u64 {
        let tables = &mut self.tables;
        *self.attrs.strings.entry(text).or_insert_with(|| {
            let start = tables.attrs.open.len();
            tables.attrs.open.varint(attr::STRING);
            tables.attrs.open.varint(tables.strings.number(text));
            tables.attrs.close(start, BUILTIN, true)
        })
    }

    /// Whether it has a binary form.
    fn builtin(&mut self, whole: Attr) -> bool {
        match whole.kind() {
            AttrKind::Unit => self.put(attr::UNIT),
            AttrKind::Integer(ty, _) => self.put(attr::INTEGER).put_bits(ty, &whole.as_unsigned().unwrap_or_default()),
            AttrKind::Float(ty, bits) => self.put(attr::FLOAT).put_bits(ty, &bits.into()),
            AttrKind::String(text, ty) => self.put(attr::TYPED_STRING).put_string(text).put_type(ty),
            AttrKind::Type(ty) => self.put(attr::TYPE).put_type(ty),
            AttrKind::Array(items) => self.put(attr::ARRAY).put_list(items, Self::put_attr),
            AttrKind::Dictionary(entries) => self
                .put(attr::DICTIONARY)
                .put_list(entries, |this, entry| this.put_name(entry.name).put_attr(entry.value)),
            AttrKind::SymbolRef(&[root]) => self.put(attr::FLAT_SYMBOL_REF).put_name(root),
            AttrKind::SymbolRef([root, nested @ ..]) => self
                .put(attr::SYMBOL_REF)
                .put_name(*root)
                .put_list(nested, |this, name| this.put_attr(Attr::symbol_ref(name))),
            AttrKind::IntArray(element, values) => {
                let size = DenseElements::element_size(element);
                let data: Vec<u8> =
                    values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(size)).collect();
                self.put(attr::DENSE_ARRAY).put_type(element).put(values.len() as u64).put_blob(&data)
            }
            AttrKind::ScalarArray(element, values) => {
                let data = DenseElements::bytes_of(values.iter().copied());
                self.put(attr::DENSE_ARRAY).put_type(element).put(values.len() as u64).put_blob(&data)
            }
            AttrKind::Dense(elements) => self.put(attr::DENSE).put_type(elements.ty()).put_blob(&elements.raw()),
            AttrKind::DenseStrings(ty, strings) => {
                self.put(attr::DENSE_STRINGS).put_type(ty).put((strings.len() == 1).into());
                strings.iter().fold(self, |this, &string| this.put_string(string))
            }
            AttrKind::DenseResource(ty, key) => {
                let handle = self.attrs.handles.number(key);
                self.put(attr::DENSE_RESOURCE).put_type(ty).put(handle)
            }
            AttrKind::Sparse { ty, indices, values } => {
                self.put(attr::SPARSE).put_type(ty).put_attr(indices).put_attr(values)
            }
            AttrKind::Distinct { referenced, .. } => self.put(attr::DISTINCT).put_attr(referenced),
            AttrKind::Location(location) => self.location(location),
            _ => return false,
        };
        true
    }

    fn location(&mut self, location: Location) -> &mut Self {
        match location {
            Location::Unknown => self.put(attr::UNKNOWN_LOCATION),
            Location::File { file, line, column, end_line, end_column } => {
                let numbers = [line, column, end_line, end_column].map(u64::from);
                match numbers[..2] == numbers[2..] {
                    true => self.put(attr::FILE_POINT).put_name(file).put(numbers[0]).put(numbers[1]),
                    false => self.put(attr::FILE_RANGE).put_name(file).put_list(&numbers, Self::put),
                }
            }
            Location::Named { name, child } => self.put(attr::NAMED_LOCATION).put_name(name).put_attr(child),
            Location::CallSite { callee, caller } => self.put(attr::CALL_SITE).put_attr(callee).put_attr(caller),
            Location::Fused { locations, metadata: None } => self.put(attr::FUSED).put_list(locations, Self::put_attr),
            Location::Fused { locations, metadata: Some(metadata) } => {
                self.put(attr::FUSED_WITH_METADATA).put_list(locations, Self::put_attr).put_attr(metadata)
            }
        }
    }

    /// Whether a dialect's attribute has a binary form. Where that would lose a parameter, the text is better.
    fn record(&mut self, def: &ParamDef, params: &[Param]) -> bool {
        let Some(code) = records::code_of(def) else { return false };
        let parts = def.params.iter().map(|field| records::part(def, field)).zip(params.iter().copied());
        let is_lost = |(part, param): (Part, Param)| matches!(part, Part::Lost) && param.is_present();
        if parts.clone().any(is_lost) && !self.ir.settings.match_mlir_text {
            return false;
        }
        self.put(code as u64);
        let optional = |number: Option<u64>| number.map_or(0, |number| number << 1 | 1);
        for (part, param) in parts {
            let number = param.int().map(|number| number as u64);
            let has_items = !param.attrs().is_empty() || !param.ints().is_empty();
            match part {
                Part::Attr => self.put_attr(param.attr().unwrap_or(Attr::UNIT)),
                Part::OptionalAttr => self.put_optional_attr(param.attr()),
                Part::String => self.put_string(param.text().unwrap_or_else(|| "".into())),
                Part::Bool => self.put_byte(u8::from(number == Some(1))),
                Part::Number => self.put(number.unwrap_or(0)),
                Part::OptionalNumber => self.put(optional(number)),
                Part::Constant(names) => self.put(param.text().and_then(|it| names.number(it.as_str())).unwrap_or(0)),
                Part::Attrs | Part::Numbers if !has_items => self.put_byte(0),
                Part::Attrs => {
                    self.put_byte(1).put_list(param.attrs(), |this, item| this.put_optional_attr(Some(item)))
                }
                Part::Numbers => self.put_byte(1).put_list(param.ints(), |this, item| this.put(item as u64)),
                Part::Lost => continue,
            };
        }
        true
    }
}

/// Appending to the attribute that is being encoded.
impl Writer<'_> {
    #[inline]
    fn open(&mut self) -> &mut Vec<u8> {
        &mut self.tables.attrs.open
    }

    #[inline]
    fn put(&mut self, number: u64) -> &mut Self {
        self.open().varint(number);
        self
    }

    fn put_byte(&mut self, byte: u8) -> &mut Self {
        self.open().push(byte);
        self
    }

    fn put_blob(&mut self, bytes: &[u8]) -> &mut Self {
        self.open().blob(bytes);
        self
    }

    fn put_list<T: Copy>(&mut self, items: &[T], put: impl Fn(&mut Self, T) -> &mut Self) -> &mut Self {
        items.iter().fold(self.put(items.len() as u64), |this, &item| put(this, item))
    }

    fn put_attr(&mut self, attr: Attr) -> &mut Self {
        let number = self.attr(attr);
        self.put(number)
    }

    fn put_optional_attr(&mut self, attr: Option<Attr>) -> &mut Self {
        let number = self.optional_attr(attr);
        self.put(number)
    }

    /// The attribute's number, with a flag for whether there is one.
    pub(super) fn optional_attr(&mut self, attr: Option<Attr>) -> u64 {
        attr.map_or(0, |attr| self.attr(attr) << 1 | 1)
    }

    fn put_type(&mut self, ty: Type) -> &mut Self {
        let number = self.ty(ty);
        self.put(number)
    }

    fn put_string(&mut self, text: Name) -> &mut Self {
        let number = self.tables.strings.number(text);
        self.put(number)
    }

    /// As a string attribute.
    #[inline]
    fn put_name(&mut self, name: Name) -> &mut Self {
        let number = self.string_attr(name);
        self.put(number)
    }

    /// The type, and then a byte, a signed varint, or for a wide type a list of those.
    fn put_bits(&mut self, ty: Type, bits: &BigUint) -> &mut Self {
        let (out, mut words) = (self.put_type(ty).open(), bits.iter_u64_digits());
        let lowest = words.next().unwrap_or(0);
        match ty.storage_width() {
            ..=8 => out.push(lowest as u8),
            9..=64 => out.signed(lowest as i64),
            _ => {
                out.count(words.len() + 1);
                std::iter::once(lowest).chain(words).for_each(|word| out.signed(word as i64));
            }
        }
        self
    }
}
