//! Printing locations, in the form that parses or in the pretty one.

use super::Printer;
use super::alias::Value;
use crate::ir::{Attr, Location};

impl Printer {
    /// An op's `loc(...)`, with no space before it. Its alias may be defined after the ops.
    pub fn location(&mut self, location: Attr) {
        if self.drafts(super::Piece::Location(location)) {
            return;
        }
        if self.is_collecting() {
            self.aliases.deferring = true;
            self.alias(Value::Attr(location));
            self.aliases.deferring = false;
        } else if self.options.pretty_debug_info {
            self.location_without_alias(location);
        } else {
            self.text("loc(");
            self.inner_location(location);
            self.text(")");
        }
    }

    /// A block argument's `loc(...)`. MLIR defines an alias for it all the same.
    pub fn location_without_alias(&mut self, location: Attr) {
        if self.drafts(super::Piece::LocationWithoutAlias(location)) {
            return;
        }
        let start = self.out.len();
        self.alias(Value::Attr(location));
        self.out.truncate(start);
        if !self.is_collecting() {
            self.location_in_full(location);
        }
    }

    pub(super) fn location_in_full(&mut self, location: Attr) {
        self.unless_pretty("loc(");
        self.location_contents(location);
        self.unless_pretty(")");
    }

    fn unless_pretty(&mut self, text: &str) {
        if !self.options.pretty_debug_info {
            self.text(text);
        }
    }

    fn inner_location(&mut self, location: Attr) {
        self.alias_or(Value::Attr(location), |printer| printer.location_contents(location));
    }

    fn location_contents(&mut self, location: Attr) {
        let pretty = self.options.pretty_debug_info;
        match location.as_location().unwrap_or(Location::Unknown) {
            Location::Unknown => self.text(if pretty { "[unknown]" } else { "unknown" }),
            Location::File { .. } if self.is_collecting() => {}
            Location::File { file, line, column, end_line, end_column } => {
                if pretty {
                    self.text(file.as_str());
                } else {
                    self.string(file);
                }
                self.display(format_args!(":{line}:{column}"));
                if end_line != line {
                    self.display(format_args!(" to {end_line}:{end_column}"));
                } else if end_column != column {
                    self.display(format_args!(" to :{end_column}"));
                }
            }
            Location::Named { name, child } => {
                self.string(name);
                if child.as_location() != Some(Location::Unknown) {
                    self.text("(");
                    self.inner_location(child);
                    self.text(")");
                }
            }
            Location::CallSite { callee, caller } => {
                let fits_one_line = matches!(callee.as_location(), Some(Location::Named { .. }))
                    && matches!(caller.as_location(), Some(Location::File { .. }));
                self.unless_pretty("callsite(");
                self.inner_location(callee);
                self.text(if pretty && !fits_one_line { "\n at " } else { " at " });
                self.inner_location(caller);
                self.unless_pretty(")");
            }
            Location::Fused { locations, metadata } => {
                self.unless_pretty("fused");
                if let Some(metadata) = metadata {
                    self.text("<");
                    self.attr(metadata);
                    self.text(">");
                }
                self.text("[");
                self.comma_separated(locations.iter().copied(), Printer::inner_location);
                self.text("]");
            }
        }
    }
}
