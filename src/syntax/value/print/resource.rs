//! Printing a file's `{-# ... #-}` section.

use rustc_hash::FxHashMap;

use super::Printer;
use crate::ir::{Name, Resource};

impl Printer {
    /// Prints the dialect resources that were referred to, and all external ones, after an empty line.
    pub fn resources(&mut self, resources: &[Resource]) {
        let (mut external, own): (Vec<_>, Vec<_>) = resources.iter().partition(|resource| resource.external);
        let mut unused: FxHashMap<Name, _> = own.into_iter().map(|resource| (resource.name, resource)).collect();
        let used = self.used_resources.iter().filter_map(|name| unused.remove(name)).collect();
        let mut group_order = FxHashMap::default();
        external.sort_by_cached_key(|resource| {
            let next = group_order.len();
            *group_order.entry(resource.owner).or_insert(next)
        });

        let sections = [("dialect", used), ("external", external)];
        let sections: Vec<_> = sections.iter().filter_map(|(kind, entries)| self.section(kind, entries)).collect();
        if !sections.is_empty() {
            self.display(format_args!("\n{{-#\n{}\n#-}}\n", sections.join(",\n")));
        }
    }

    fn section(&self, kind: &str, resources: &[&Resource]) -> Option<String> {
        let groups = resources.chunk_by(|a, b| a.owner == b.owner).filter_map(|group| {
            let entries: Vec<_> = group.iter().filter_map(|resource| self.entry(resource)).collect();
            (!entries.is_empty()).then(|| format!("    {}: {{\n{}\n    }}", group[0].owner, entries.join(",\n")))
        });
        let groups: Vec<_> = groups.collect();
        (!groups.is_empty()).then(|| format!("  {kind}_resources: {{\n{}\n  }}", groups.join(",\n")))
    }

    fn entry(&self, resource: &Resource) -> Option<String> {
        let value = Printer::text_of(|p| match (resource.alignment, resource.value.as_string()) {
            (Some(alignment), Some(blob)) => {
                p.text("\"0x");
                p.hex_bytes(&alignment.to_le_bytes());
                p.hex_bytes(blob.bytes());
                p.text("\"");
            }
            _ => p.attr(resource.value),
        });
        let fits = self.options.elide_resources_above.is_none_or(|limit| value.len() as u64 <= limit);
        fits.then(|| format!("      {}: {value}", Printer::text_of(|p| p.keyword_or_string(resource.name))))
    }
}
