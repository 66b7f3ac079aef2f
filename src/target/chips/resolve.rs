//! Checks a chip with its features and flags, and works out what they come to.

use std::collections::BTreeMap;
use std::fmt;

use super::{Chip, Family};
use crate::dialects::rocdl::target::RocdlTarget;
use crate::dialects::target::Target;

/// The first version of the code object that can name a generic chip. Kernels see no difference from version 5.
pub const GENERIC_ABI: u32 = 600;
const WAVE_FEATURES: [(&str, u32); 2] = [("wavefrontsize32", 32), ("wavefrontsize64", 64)];
const WAVE_FLAGS: [(&str, u32); 2] = [("wave64", 64), ("no_wave64", 32)];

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
    fn new(word: &str, message: String) -> Self {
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
    pub fn of_target<V>(target: &Target<V>, family: Family) -> Result<Self, Fault> {
        check_triple(target.triple(), family)?;
        if let Some(other) = Chip::named(target.chip()).filter(|chip| chip.family != family) {
            let reason = match (other.family, family) {
                (Family::R600, Family::Amdgcn) => "of the r600 family, which has no code objects",
                (Family::Nvptx, _) => "NVIDIA's, and needs #nvvm.target",
                _ => "AMD's, and needs #rocdl.target",
            };
            return Err(Fault::new(target.chip(), format!("the chip '{}' is {reason}", target.chip())));
        }
        let chip = find_chip(target.chip(), family.chips().iter())?;
        Self::with_flags(chip, target.chip(), target.features(), &target.flags().collect::<Vec<_>>())
    }

    pub fn of_rocdl(target: &RocdlTarget) -> Result<Self, Fault> {
        let resolved = Self::of_target(target, Family::Amdgcn)?;
        match target.stated_abi().filter(|&abi| resolved.chip.is_generic() && abi != GENERIC_ABI) {
            Some(abi) => Err(Fault::new(
                &abi.to_string(),
                format!(
                    "ABI {abi} has no generic chips; leave 'abi' out, and {} gets {GENERIC_ABI}",
                    resolved.chip.name
                ),
            )),
            None => Ok(resolved),
        }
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
        let known = chip.family.flags();
        let unknown = flags.iter().filter(|flag| !known.contains(flag));
        resolved.warnings.extend(unknown.map(|flag| Fault {
            message: format!("unknown flag '{flag}' has no effect"),
            ..Fault::unknown("flag", flag, known.iter().copied())
        }));
        match chip.family {
            Family::Amdgcn => resolved.choose_wave_size(flags)?,
            Family::Nvptx => resolved.choose_ptx()?,
            Family::R600 => {}
        }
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

    /// One size rules both the code and the device libraries.
    fn choose_wave_size(&mut self, flags: &[&str]) -> Result<(), Fault> {
        let by_features = self.given.iter().filter_map(|&(name, is_on)| {
            let position = WAVE_FEATURES.iter().position(|&(known, _)| known == name)?;
            Some((signed(name, is_on), WAVE_FEATURES[position ^ usize::from(!is_on)].1))
        });
        let by_flags = WAVE_FLAGS.iter().filter(|(flag, _)| flags.contains(flag));
        let mut settings = by_features.chain(by_flags.map(|&(flag, size)| (flag.to_owned(), size)));
        if let Some((setting, wanted)) = settings.next() {
            if let Some((other, _)) = settings.find(|&(_, size)| size != wanted) {
                let message = match setting.starts_with('+') && other.starts_with('+') {
                    true => "'wavefrontsize32' and 'wavefrontsize64' are mutually exclusive".to_owned(),
                    false => format!("'{setting}' and '{other}' ask for different wave sizes"),
                };
                return Err(Fault::new(&other, message));
            }
            let (chip, only) = (self.chip.name, self.wave_size);
            let message = format!("'{setting}' does not apply to {chip}, whose wave size is always {only}");
            match setting.as_str() {
                _ if self.chip.wave_sizes.contains(&wanted) => self.wave_size = wanted,
                // Existing MLIR files carry this flag on chips where it never had an effect.
                "no_wave64" => self.warnings.push(Fault::new(&setting, message)),
                _ => return Err(Fault::new(&setting, message)),
            }
        }
        self.features.insert(WAVE_FEATURES[usize::from(self.wave_size == 64)].0, true);
        Ok(())
    }

    /// Of several versions, LLVM takes the latest.
    fn choose_ptx(&mut self) -> Result<(), Fault> {
        let on = self.features.iter().filter(|&(_, &is_on)| is_on);
        self.ptx = on.filter_map(|(name, _)| name.strip_prefix("ptx")?.parse().ok()).max();
        let (chip, oldest) = (self.chip.name, self.chip.oldest_ptx);
        let Some(ptx) = self.ptx.filter(|&ptx| ptx < oldest) else { return Ok(()) };
        let [given, needed] = [ptx, oldest].map(ptx_text);
        let message = format!("PTX version {given} does not support target '{chip}', which needs {needed} or later");
        let nearest = Family::Nvptx.feature_names().find(|name| *name == format!("ptx{oldest}"));
        Err(Fault { nearest, ..Fault::new(&format!("ptx{ptx}"), message) })
    }
}

/// "7.8" for 78.
pub fn ptx_text(version: u32) -> String {
    format!("{}.{}", version / 10, version % 10)
}

pub fn feature_list(features: &str) -> impl Iterator<Item = &str> {
    features.split(',').map(str::trim).filter(|feature| !feature.is_empty())
}

fn signed(name: &str, is_on: bool) -> String {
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
    let mut meanings = super::nvidia::PRODUCTS.iter().chain(super::amd::PRODUCTS).copied().chain(respelt);
    let meant = meanings.find(|(spelling, _)| plain(spelling) == plain(name)).map(|(_, chip)| chip);
    let fault = Fault::unknown(
        "chip",
        name,
        known.filter(|known| Chip::named(known).is_some_and(|chip| chip.family != Family::R600)),
    );
    Fault { nearest: meant.or(fault.nearest), ..fault }
}

fn feature(text: &str, family: Family) -> Result<(&'static str, bool), Fault> {
    let Some(name) = text.strip_prefix(['+', '-']) else {
        return Err(Fault::new(text, format!("the feature '{text}' must start with '+' or '-'")));
    };
    let known = family.feature_names().find(|known| *known == name);
    let known = known.ok_or_else(|| Fault::unknown("feature", name, family.feature_names()))?;
    Ok((known, text.starts_with('+')))
}

/// Each part must be that of a usual triple, or left open. A fourth, the environment, is free.
fn check_triple(triple: &str, family: Family) -> Result<(), Fault> {
    let is_known = |(position, part): (usize, &str)| {
        position > 0 && matches!(part, "" | "unknown")
            || family.triples().iter().any(|usual| usual.split('-').nth(position) == Some(part))
    };
    if triple.split('-').take(3).enumerate().all(is_known) {
        return Ok(());
    }
    let fault = Fault::unknown("triple", triple, family.triples().iter().copied());
    Err(Fault { nearest: fault.nearest.or(Some(family.triples()[0])), ..fault })
}
