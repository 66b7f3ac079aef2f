//! Chooses the one wave size that rules both the code and the device libraries.

use crate::dialects::rocdl::target::RocdlTarget;
use crate::target::serialize::feature_list;
use crate::target::worker::protocol::{Machine, MachineFacts};

#[derive(Clone, Copy, PartialEq)]
pub enum WaveSize {
    Wave32 = 32,
    Wave64 = 64,
}

use WaveSize::{Wave32, Wave64};

impl WaveSize {
    pub fn feature(self) -> &'static str {
        match self {
            Wave32 => "+wavefrontsize32",
            Wave64 => "+wavefrontsize64",
        }
    }

    /// The size of a chip that has only one.
    pub fn fixed_by(facts: &MachineFacts) -> Option<Self> {
        [Wave32, Wave64].into_iter().find(|size| facts.implied_features.iter().any(|name| *name == size.feature()[1..]))
    }
}

pub fn choose(
    target: &RocdlTarget,
    machine: &Machine,
    facts: &MachineFacts,
    warnings: &mut Vec<String>,
) -> Result<WaveSize, String> {
    let has_feature = |name| feature_list(&machine.features).any(|feature| feature == name);
    if has_feature(Wave32.feature()) && has_feature(Wave64.feature()) {
        return Err("'wavefrontsize32' and 'wavefrontsize64' are mutually exclusive".into());
    }
    let features = [
        ("+wavefrontsize32", Wave32),
        ("-wavefrontsize64", Wave32),
        ("+wavefrontsize64", Wave64),
        ("-wavefrontsize32", Wave64),
    ];
    let flags = [("wave64", Wave64), ("no_wave64", Wave32)];
    let features = features.into_iter().filter(|&(name, _)| has_feature(name));
    let settings: Vec<_> = features.chain(flags.into_iter().filter(|(name, _)| target.has_flag(name))).collect();

    let fixed = WaveSize::fixed_by(facts);
    let Some(&(setting, wanted)) = settings.first() else { return Ok(fixed.unwrap_or(Wave32)) };
    if let Some((other, _)) = settings.iter().find(|&&(_, size)| size != wanted) {
        return Err(format!("'{setting}' and '{other}' ask for different wave sizes"));
    }
    let Some(only) = fixed.filter(|&only| only != wanted) else { return Ok(wanted) };
    let problem = format!("'{setting}' does not apply to {}, whose wave size is always {}", machine.chip, only as u8);
    // Existing MLIR files carry this flag on chips where it never had an effect.
    if setting != "no_wave64" {
        return Err(problem);
    }
    warnings.push(problem);
    Ok(only)
}
