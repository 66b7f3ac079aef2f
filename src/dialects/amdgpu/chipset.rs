//! The generation of an AMD chip, which decides the instructions that it has.

/// Ordered by version, so compare chips of one major version only where a feature was later dropped.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Chipset {
    pub major: u32,
    pub minor: u32,
    pub stepping: u32,
}

impl Chipset {
    pub const GFX908: Chipset = Chipset::new(9, 0, 8);
    pub const GFX90A: Chipset = Chipset::new(9, 0, 10);
    pub const GFX942: Chipset = Chipset::new(9, 4, 2);
    pub const GFX950: Chipset = Chipset::new(9, 5, 0);
    pub const GFX1250: Chipset = Chipset::new(12, 5, 0);

    pub const fn new(major: u32, minor: u32, stepping: u32) -> Chipset {
        Chipset { major, minor, stepping }
    }

    /// Reads `gfx90a`, a target ID such as `gfx90a:xnack+`, or a family such as `gfx10-3-generic`.
    pub fn parse(name: &str) -> Option<Chipset> {
        let version = name.split(':').next()?.strip_prefix("gfx")?;
        if let Some(family) = version.strip_suffix("-generic") {
            let (major, minor) = family.split_once('-').unwrap_or((family, "0"));
            return Some(Chipset::new(major.parse().ok()?, minor.parse().ok()?, 0));
        }
        let (major, rest) = version.split_at_checked(version.len().checked_sub(2)?)?;
        let mut digits = rest.chars().map(|digit| digit.to_digit(16));
        Some(Chipset::new(major.parse().ok()?, digits.next()??, digits.next()??))
    }

    /// Whether its 8-bit floats are the standard ones, and not the FNUZ kinds of gfx942.
    pub fn has_ocp_fp8(self) -> bool {
        (self.major == 9 && self.minor >= 5) || self.major >= 12
    }
}
