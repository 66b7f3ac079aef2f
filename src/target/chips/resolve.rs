//! Checks a chip with its features and flags, and works out what they come to.

use crate::target::backend_for_chip;
use std::collections::BTreeMap;
use std::fmt;

use super::{Chip, Family};
use crate::dialects::target::Target;

/// Something wrong in a target.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The text at fault, as it stands in the target.
    pub word: String,
    pub message: String,
    /// What was perhaps meant in place of `word`.
    pub nearest: Option<&'static str>,
}

impl Fault {
    pub fn new(word: &str, message: String) -> Self {
        Self { word: word.to_owned(), message, nearest: None }
    }

    fn unknown(what: &str, word: &str, known: impl Iterator<Item = &'static str>) -> Self {
        let nearest = known.map(|name| (strsim::osa_distance(&word.to_ascii_lowercase(), name), name)).min();
        let nearest = nearest.filter(|&(distance, _)| distance <= word.len().div_ceil(2)).map(|(_, name)| name);
        Self { nearest, ..Self::new(word, format!("unknown {what} '{word}'")) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        self.nearest.map_or(Ok(()), |name| write!(f, "; did you mean '{name}'?"))
    }
}

/// A chip with features laid over its own.
#[derive(Clone)]
pub struct Resolved {
    pub chip: &'static Chip,
    pub wave_size: u32,
    /// The PTX version that the features ask for, 78 for 7.8.
    pub ptx: Option<u32>,
    /// Each feature that is implied or set, as clang computes them, and whether it is on.
    pub features: BTreeMap<&'static str, bool>,
    /// What the feature list and the target ID set, in order.
    pub given: Vec<(&'static str, bool)>,
    pub warnings: Vec<Fault>,
}

impl Resolved {
    /// `chip` is a name, an alias or a target ID, of any family.
    pub fn new(chip: &str, features: &str) -> Result<Self, Fault> {
        Self::with_flags(find_chip(chip, Chip::all())?, chip, features, &[])
    }

    /// `family` is that of the target's kind.
    pub fn of_target<V>(target: &Target<V>, family: &Family) -> Result<Self, Fault> {
        check_triple(target.triple(), family)?;
        if let Some(other) = Chip::named(target.chip()).filter(|chip| chip.family != family) {
            let reason = match backend_for_chip(other) {
                Ok(backend) => format!("{}'s, and needs {}", other.family.vendor, backend.target_name()),
                Err(_) => format!("of the {} family, which has no code objects", other.family.name),
            };
            return Err(Fault::new(target.chip(), format!("the chip '{}' is {reason}", target.chip())));
        }
        let chip = find_chip(target.chip(), family.chips.iter())?;
        Self::with_flags(chip, target.chip(), target.features(), &target.flags().collect::<Vec<_>>())
    }

    pub fn has(&self, feature: &str) -> bool {
        self.features.get(feature) == Some(&true)
    }

    /// All features, sorted by name, each after its sign.
    pub fn signed_features(&self) -> impl Iterator<Item = String> {
        self.features.iter().map(|(name, &is_on)| signed(name, is_on))
    }

    /// The feature list for LLVM. It names the wave size only if that is not the chip's default.
    pub fn llvm_features(&self) -> String {
        let wave = (self.wave_size != self.chip.wave_sizes[0]).then_some(("wavefrontsize64", true));
        self.given.iter().copied().chain(wave).map(|(name, is_on)| signed(name, is_on)).collect::<Vec<_>>().join(",")
    }

    fn with_flags(chip: &'static Chip, id: &str, features: &str, flags: &[&str]) -> Result<Self, Fault> {
        let given = feature_list(features).map(|text| feature(text, chip.family)).collect::<Result<_, _>>()?;
        let features = chip.implied_features().into_iter().map(|name| (name, true)).collect();
        let mut resolved = Self { chip, wave_size: chip.wave_sizes[0], ptx: None, features, given, warnings: vec![] };
        id.split(':').skip(1).try_for_each(|setting| resolved.add_id_setting(setting))?;
        resolved.features.extend(resolved.given.iter().copied());
        let known = chip.family.flags;
        let unknown = flags.iter().filter(|flag| !known.contains(flag));
        resolved.warnings.extend(unknown.map(|flag| Fault {
            message: format!("unknown flag '{flag}' has no effect"),
            ..Fault::unknown("flag", flag, known.iter().copied())
        }));
        (chip.family.settle)(&mut resolved, flags)?;
        Ok(resolved)
    }

    /// Takes the `xnack+` of `gfx90a:xnack+`.
    fn add_id_setting(&mut self, setting: &str) -> Result<(), Fault> {
        let (chip, fault) = (self.chip.name, |message| Fault::new(setting, message));
        let (name, sign) = setting.split_at_checked(setting.len().saturating_sub(1)).unwrap_or_default();
        if !matches!((name, sign), ("xnack" | "sramecc", "+" | "-")) {
            return Err(fault(format!("'{setting}' in a target ID must be xnack or sramecc, then '+' or '-'")));
        }
        let name = self.chip.id_features.iter().find(|known| **known == name);
        let (name, is_on) = (*name.ok_or_else(|| fault(format!("{chip} has no setting '{setting}'")))?, sign == "+");
        if self.given.contains(&(name, !is_on)) {
            return Err(fault(format!("'{name}' is turned both on and off for {chip}")));
        }
        self.given.push((name, is_on));
        Ok(())
    }
}

/// "7.8" for 78.
pub fn ptx_text(version: u32) -> String {
    format!("{}.{}", version / 10, version % 10)
}

pub fn feature_list(features: &str) -> impl Iterator<Item = &str> {
    features.split(',').map(str::trim).filter(|feature| !feature.is_empty())
}

pub fn signed(name: &str, is_on: bool) -> String {
    format!("{}{name}", if is_on { '+' } else { '-' })
}

fn find_chip(id: &str, mut among: impl Iterator<Item = &'static Chip> + Clone) -> Result<&'static Chip, Fault> {
    let (name, names) = (id.split(':').next().unwrap_or_default(), among.clone().flat_map(Chip::names));
    among.find(|chip| chip.names().any(|known| known == name)).ok_or_else(|| unknown_chip(name, names))
}

/// A card's name or a respelling suggests its chip, of either vendor. A mere likeness suggests none of the r600 family,
/// whose short names are near to everything.
fn unknown_chip(name: &str, known: impl Iterator<Item = &'static str>) -> Fault {
    let plain = |text: &str| text.to_ascii_lowercase().replace(['_', '-', ' '], "").replace("compute", "sm");
    let respelt = Chip::all().flat_map(Chip::names).map(|known| (known, known));
    let mut meanings = Family::all().flat_map(|family| family.products).copied().chain(respelt);
    let meant = meanings.find(|(spelling, _)| plain(spelling) == plain(name)).map(|(_, chip)| chip);
    let fault = Fault::unknown(
        "chip",
        name,
        known.filter(|known| Chip::named(known).is_some_and(|chip| backend_for_chip(chip).is_ok())),
    );
    Fault { nearest: meant.or(fault.nearest), ..fault }
}

fn feature(text: &str, family: &Family) -> Result<(&'static str, bool), Fault> {
    let Some(name) = text.strip_prefix(['+', '-']) else {
        return Err(Fault::new(text, format!("the feature '{text}' must start with '+' or '-'")));
    };
    let known = family.feature_names().find(|known| *known == name);
    let known = known.ok_or_else(|| Fault::unknown("feature", name, family.feature_names()))?;
    Ok((known, text.starts_with('+')))
}

/// Each part must be that of a usual triple, or left open. A fourth, the environment, is free.
fn check_triple(triple: &str, family: &Family) -> Result<(), Fault> {
    let is_known = |(position, part): (usize, &str)| {
        position > 0 && matches!(part, "" | "unknown")
            || family.triples.iter().any(|usual| usual.split('-').nth(position) == Some(part))
    };
    if triple.split('-').take(3).enumerate().all(is_known) {
        return Ok(());
    }
    let fault = Fault::unknown("triple", triple, family.triples.iter().copied());
    Err(Fault { nearest: fault.nearest.or(Some(family.triples[0])), ..fault })
}
