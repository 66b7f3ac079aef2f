//! The table of attributes and types. Each is decoded on first use, from text or from its dialect's binary form.

use std::mem::{replace, take};

use super::Reader;
use crate::bytecode::bytes::{Cursor, bad_index, fault, look_up};
use crate::bytecode::format::attr;
use crate::ir::{Attr, Diagnostic, Loc, Name, Result, Type};
use crate::spec::versions;
use crate::syntax::{MAX_NESTING, NamedTypes, Parser, TOO_DEEP, TOO_LONG, Token, is_printed_as_alias, longest_value};

#[derive(Default)]
pub struct Entries<'a> {
    attrs: Vec<Entry<Attr>>,
    types: Vec<Entry<Type>>,
    data: &'a [u8],
    /// How many entries are being decoded, and how deep the parts of the innermost are.
    open: u32,
    deepest: u32,
    /// The bytes of the innermost's parts, each as often as it is used.
    part_bytes: u32,
    named_types: NamedTypes,
    /// How many indices of sparse constants have been checked.
    pub sparse_indices: u64,
}

/// Offsets fit, as those of any source do.
#[derive(Clone, Copy)]
pub enum Entry<T> {
    Unread { start: u32, size: u32, dialect: u32, is_binary: bool },
    Open,
    Read { value: T, depth: u16, bytes: u32 },
}

/// An attribute or a type.
trait Value: Copy {
    const WHAT: &str;

    fn table<'e>(entries: &'e mut Entries) -> &'e mut Vec<Entry<Self>>;
    fn parse(parser: &mut Parser) -> Result<Self>;
    /// Whether each use of it is printed in full.
    fn is_repeated(self) -> bool {
        true
    }
    /// `None` for a code that the dialect does not have.
    fn decode(reader: &mut Reader, dialect: Name, code: u64, cursor: &mut Cursor) -> Result<Option<Self>>;
}

impl Value for Attr {
    const WHAT: &str = "attribute";

    fn table<'e>(entries: &'e mut Entries) -> &'e mut Vec<Entry<Attr>> {
        &mut entries.attrs
    }

    fn parse(parser: &mut Parser) -> Result<Attr> {
        parser.attr()
    }

    fn is_repeated(self) -> bool {
        !is_printed_as_alias(self)
    }

    fn decode(reader: &mut Reader, dialect: Name, code: u64, cursor: &mut Cursor) -> Result<Option<Attr>> {
        if dialect == "builtin" { reader.builtin_attr(code, cursor) } else { reader.record(dialect, code, cursor) }
    }
}

impl Value for Type {
    const WHAT: &str = "type";

    fn table<'e>(entries: &'e mut Entries) -> &'e mut Vec<Entry<Type>> {
        &mut entries.types
    }

    fn parse(parser: &mut Parser) -> Result<Type> {
        parser.ty()
    }

    fn decode(reader: &mut Reader, dialect: Name, code: u64, cursor: &mut Cursor) -> Result<Option<Type>> {
        if dialect == "builtin" { reader.builtin_type(code, cursor) } else { Ok(None) }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn read_entry_table(&mut self, mut sizes: Cursor, data: Cursor<'a>) -> Result {
        let (attrs, types, mut offset) = (sizes.count()?, sizes.count()?, 0);
        self.entries.data = data.0;
        self.entries.attrs = self.entry_groups(attrs, &mut sizes, &mut offset)?;
        self.entries.types = self.entry_groups(types, &mut sizes, &mut offset)?;
        sizes.finish("the sizes of the attributes and types")
    }

    fn entry_groups<T>(&self, count: usize, sizes: &mut Cursor, offset: &mut usize) -> Result<Vec<Entry<T>>> {
        let mut entries = Vec::with_capacity(count);
        while entries.len() < count {
            let dialect = sizes.varint()?;
            look_up(&self.dialects, dialect, "dialect")?;
            for _ in 0..sizes.count()? {
                let (size, is_binary) = sizes.flagged()?;
                if size > (self.entries.data.len() - *offset) as u64 || entries.len() == count {
                    return Err(fault("Attribute or Type entry offset points past the end of section"));
                }
                let start = replace(offset, *offset + size as usize) as u32;
                entries.push(Entry::Unread { start, size: size as u32, dialect: dialect as u32, is_binary });
            }
        }
        Ok(entries)
    }

    #[inline]
    pub(super) fn attr(&mut self, cursor: &mut Cursor) -> Result<Attr> {
        self.entry(cursor.varint()?)
    }

    pub(super) fn optional_attr(&mut self, cursor: &mut Cursor) -> Result<Option<Attr>> {
        let (index, is_present) = cursor.flagged()?;
        is_present.then(|| self.entry(index)).transpose()
    }

    /// An attribute of one kind, or a part of it.
    #[inline]
    pub(super) fn attr_as<T>(
        &mut self,
        cursor: &mut Cursor,
        what: &str,
        view: impl Fn(Attr) -> Option<T>,
    ) -> Result<T> {
        let index = cursor.varint()?;
        view(self.entry(index)?).ok_or_else(|| fault(format!("expected attribute #{index} to be {what}")))
    }

    #[inline]
    pub(super) fn location(&mut self, cursor: &mut Cursor) -> Result<Attr> {
        self.attr_as(cursor, "a location", |attr| attr.as_location().map(|_| attr))
    }

    /// That of an op or an argument. A plain place in a file is not made into an attribute.
    #[inline]
    pub(super) fn loc(&mut self, cursor: &mut Cursor) -> Result<Loc> {
        let (start, index) = (*cursor, cursor.varint()?);
        if let Some(&Entry::Unread { start, size, dialect, is_binary: true }) = self.entries.attrs.get(index as usize)
            && self.dialects[dialect as usize] == "builtin"
            && let mut entry = Cursor(&self.entries.data[start as usize..][..size as usize])
            && entry.varint()? == attr::FILE_POINT
        {
            let (file, line, column) = (self.name(&mut entry)?, entry.varint()? as u32, entry.varint()?);
            if let Some(column) = u16::try_from(column).ok().filter(|_| entry.is_empty()) {
                return Ok(Loc::Point(file, line, column));
            }
        }
        self.location(&mut { start }).map(Loc::from)
    }

    /// A string attribute.
    #[inline]
    pub(super) fn name(&mut self, cursor: &mut Cursor) -> Result<Name> {
        self.attr_as(cursor, "a string", Attr::as_string)
    }

    #[inline]
    pub(super) fn ty(&mut self, cursor: &mut Cursor) -> Result<Type> {
        self.type_at(cursor.varint()?)
    }

    #[inline]
    pub(super) fn type_at(&mut self, index: u64) -> Result<Type> {
        self.entry(index)
    }

    #[inline]
    fn entry<T: Value>(&mut self, index: u64) -> Result<T> {
        let (value, depth, bytes) = match T::table(&mut self.entries).get(index as usize) {
            Some(&Entry::Read { value, depth, bytes }) => (value, depth.into(), bytes),
            Some(_) => self.first_use(index as usize)?,
            None => return Err(bad_index(T::WHAT, index)),
        };
        self.entries.deepest = self.entries.deepest.max(depth);
        self.entries.part_bytes = self.entries.part_bytes.saturating_add(bytes);
        Ok(value)
    }

    /// The value, its depth and its bytes, which count the parts that were read before: printing goes through them all.
    fn first_use<T: Value>(&mut self, index: usize) -> Result<(T, u32, u32)> {
        let entry = replace(&mut T::table(&mut self.entries)[index], Entry::Open);
        let Entry::Unread { start, size, dialect, is_binary } = entry else {
            return Err(fault(format!("{} #{index} contains itself", T::WHAT)));
        };
        if self.entries.open == MAX_NESTING {
            return Err(fault(TOO_DEEP));
        }
        let mut cursor = Cursor(&self.entries.data[start as usize..][..size as usize]);
        let (outer, outer_bytes) = (take(&mut self.entries.deepest), take(&mut self.entries.part_bytes));
        self.entries.open += 1;
        let value: T = match is_binary {
            true => self.binary(self.dialects[dialect as usize], &mut cursor)?,
            false => self.textual(cursor.terminated_string()?)?,
        };
        self.entries.open -= 1;
        let depth = replace(&mut self.entries.deepest, outer) + 1;
        if depth > MAX_NESTING {
            return Err(fault(TOO_DEEP));
        }
        cursor.finish("an attribute or type")?;
        let bytes = replace(&mut self.entries.part_bytes, outer_bytes).saturating_add(size);
        if bytes as usize > longest_value(self.entries.data.len()) {
            return Err(fault(TOO_LONG));
        }
        let bytes = if value.is_repeated() { bytes } else { 0 };
        T::table(&mut self.entries)[index] = Entry::Read { value, depth: depth as u16, bytes };
        Ok((value, depth, bytes))
    }

    #[inline]
    fn binary<T: Value>(&mut self, dialect: Name, cursor: &mut Cursor) -> Result<T> {
        let code = cursor.varint()?;
        T::decode(self, dialect, code, cursor)?.ok_or_else(|| {
            let error = fault(format!("unknown {} code {code} of dialect '{dialect}'", T::WHAT));
            let help = "only the dialect itself can read its binary form; have the producer print the generic form";
            versions::explain_dialect(error.with_help(help), dialect.as_str())
        })
    }

    /// As in MLIR, the numbers of distinct attributes hold within one text.
    fn textual<T: Value>(&mut self, text: &[u8]) -> Result<T> {
        let mut parser = Parser::new(text, 0, self.ir.settings);
        parser.named_types = take(&mut self.entries.named_types);
        let value = T::parse(&mut parser).map_err(|error| in_text(&error, text))?;
        if !parser.at(Token::End) {
            return Err(in_text(&fault(format!("trailing characters found after {} assembly format", T::WHAT)), text));
        }
        self.entries.named_types = parser.named_types;
        Ok(value)
    }
}

/// The parser's positions are not the file's, so the text is quoted instead.
fn in_text(error: &Diagnostic, text: &[u8]) -> Diagnostic {
    const QUOTED_BYTES: usize = 200;
    let quoted = String::from_utf8_lossy(&text[..text.len().min(QUOTED_BYTES)]).replace(char::is_control, "\u{FFFD}");
    let mut quoting =
        fault(format!("{}, in {quoted}{}", error.message, if text.len() > QUOTED_BYTES { "..." } else { "" }));
    quoting.help = error.help.clone();
    quoting
}
