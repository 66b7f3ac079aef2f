//! The attributes of a function, parameter, call or global, in the order in which LLVM prints them.

use super::text::{Marker, Piece};
use super::{Escaped, Module, Quoted, Value};
use crate::ir::Name;

/// The attributes that LLVM knows and that take no value, in its order.
const FLAGS: &str = "allocalign allocptr alwaysinline builtin cold convergent coro_only_destroy_when_complete \
    coro_elide_safe dead_on_return dead_on_unwind disable_sanitizer_instrumentation fn_ret_thunk_extern hot \
    hybrid_patchable immarg inreg inlinehint jumptable minsize mustprogress naked nest noalias nobuiltin nocallback \
    nocf_check nocreateundeforpoison nodivergencesource noduplicate noext nofree noimplicitfloat noinline nomerge \
    noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync noundef nounwind nonlazybind \
    nonnull null_pointer_is_valid optforfuzzing optdebug optsize optnone presplitcoroutine readnone readonly returned \
    returns_twice signext safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memtag \
    sanitize_memory sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread \
    sanitize_type shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp \
    swiftasync swifterror swiftself willreturn writable writeonly zeroext";

/// Those with a value, which come after the others.
const VALUED: &str = "byref byval elementtype inalloca preallocated sret align allockind allocsize captures \
    dereferenceable dereferenceable_or_null memory nofpclass alignstack uwtable vscale_range range initializes";

/// A set: a later attribute replaces an earlier one of its name.
#[derive(Clone, Default)]
pub struct Attributes {
    /// Each with its rank.
    known: Vec<(usize, String)>,
    strings: Vec<(Name, Name)>,
}

impl Attributes {
    pub fn is_flag(name: &str) -> bool {
        FLAGS.split(' ').any(|flag| flag == name)
    }

    pub fn is_valued(name: &str) -> bool {
        VALUED.split(' ').any(|valued| valued == name)
    }

    /// Reads attributes that LLVM knows, such as `"nounwind memory(argmem: read)"`.
    pub fn parse(list: &str) -> Self {
        let mut attributes = Self::default();
        let mut depth = 0;
        let ends_word = |character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            character == ' ' && depth == 0
        };
        let mut words = list.split(ends_word).filter(|word| !word.is_empty());
        while let Some(word) = words.next() {
            attributes.add(if word == "align" {
                format!("align {}", words.next().unwrap_or("1"))
            } else {
                word.into()
            });
        }
        attributes
    }

    /// Adds an attribute that LLVM knows, as it is printed: `"nounwind"`, `"align 4"`, `"range(i32 0, 64)"`.
    pub fn add(&mut self, attribute: impl Into<String>) {
        let attribute = attribute.into();
        let name = attribute.split(['(', ' ']).next();
        let rank =
            FLAGS.split(' ').chain(VALUED.split(' ')).position(|known| Some(known) == name).unwrap_or(usize::MAX);
        match self.known.binary_search_by_key(&rank, |(rank, _)| *rank) {
            Ok(at) => self.known[at].1 = attribute,
            Err(at) => self.known.insert(at, (rank, attribute)),
        }
    }

    /// Adds an attribute from the number that LLVM stores for it, if it is one of those.
    pub fn add_numbered(&mut self, name: &str, number: u64) -> bool {
        let (high, low) = (number >> 32, number as u32);
        self.add(match name {
            "align" | "alignstack" | "dereferenceable" | "dereferenceable_or_null" | "uwtable" if number == 0 => {
                return true;
            }
            "align" => format!("align {number}"),
            "alignstack" | "dereferenceable" | "dereferenceable_or_null" => format!("{name}({number})"),
            "allocsize" if low == u32::MAX => format!("allocsize({high})"),
            "allocsize" | "vscale_range" => format!("{name}({high},{low})"),
            "uwtable" => if number == 1 { "uwtable(sync)" } else { "uwtable" }.into(),
            "memory" => memory_effects(number),
            "allockind" => {
                let kinds = ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"].into_iter().enumerate();
                let kinds: Vec<_> = kinds.filter(|(bit, _)| number >> bit & 1 != 0).map(|(_, kind)| kind).collect();
                format!("allockind(\"{}\")", kinds.join(","))
            }
            _ => return false,
        });
        true
    }

    /// Adds `"key"="value"`, or `"key"` for an empty value.
    pub fn add_string(&mut self, key: impl Into<Name>, value: impl Into<Name>) {
        let entry = (key.into(), value.into());
        match self.strings.binary_search_by_key(&entry.0, |(key, _)| *key) {
            Ok(at) => self.strings[at] = entry,
            Err(at) => self.strings.insert(at, entry),
        }
    }

    /// The value of a string attribute.
    pub fn string(&self, key: &str) -> Option<Name> {
        self.strings.iter().find(|(own, _)| *own == key).map(|&(_, value)| value)
    }

    pub fn extend(&mut self, other: Attributes) {
        other.known.into_iter().for_each(|(_, attribute)| self.add(attribute));
        other.strings.into_iter().for_each(|(key, value)| self.add_string(key, value));
    }

    pub(super) fn without_strings(&self) -> Attributes {
        Attributes { known: self.known.clone(), strings: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.known.is_empty() && self.strings.is_empty()
    }
}

impl Module {
    pub fn range_attribute(&self, lower: Value, upper: Value) -> String {
        let [from, to] = [lower, upper].map(|bound| bound.as_int().map(ToString::to_string));
        self.text(("range(", lower.ty, " ", from, ", ", to, ")"))
    }
}

/// Each location has two bits: read and write.
fn memory_effects(bits: u64) -> String {
    const LOCATIONS: [&str; 6] = ["argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"];
    let access = |location: usize| ["none", "read", "write", "readwrite"][(bits >> (2 * location) & 3) as usize];
    let usual = access(3);
    let unusual = LOCATIONS.iter().enumerate().filter(|&(location, _)| access(location) != usual);
    let mut parts: Vec<String> = unusual.map(|(location, name)| format!("{name}: {}", access(location))).collect();
    if usual != "none" || parts.is_empty() {
        parts.insert(0, usual.into());
    }
    format!("memory({})", parts.join(", "))
}

/// Each attribute follows a space.
impl Piece for Attributes {
    fn write(&self, module: &Module, out: &mut String) {
        self.known.iter().for_each(|(_, attribute)| (" ", attribute).write(module, out));
        for (key, value) in &self.strings {
            let value = Some(value.bytes()).filter(|value| !value.is_empty());
            (" \"", Escaped(key.bytes()), "\"", value.map(|value| ("=", Quoted(value)))).write(module, out);
        }
    }
}

/// ` #0`, or nothing for no attributes.
pub(super) struct Group<'a>(pub &'a Attributes);

impl Group<'_> {
    pub fn number(&self, module: &Module) -> Option<u32> {
        // A group spells these two unlike a parameter list does.
        let spell = |text: &String| match (text.strip_prefix("align "), text.strip_prefix("alignstack(")) {
            (Some(bytes), _) => format!("align={bytes}"),
            (_, Some(bytes)) => format!("alignstack={}", bytes.trim_end_matches(')')),
            _ => text.clone(),
        };
        (!self.0.is_empty()).then(|| {
            let known = self.0.known.iter().map(|(rank, text)| (*rank, spell(text))).collect();
            let text = module.text(Attributes { known, strings: self.0.strings.clone() });
            module.attribute_groups.borrow_mut().number(text)
        })
    }
}

impl Piece for Group<'_> {
    fn write(&self, module: &Module, out: &mut String) {
        if let Some(number) = self.number(module) {
            out.push(' ');
            Marker::AttributeGroup.write(number, out);
        }
    }
}
