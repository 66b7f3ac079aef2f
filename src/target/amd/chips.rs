//! AMD's chips, and the features that clang gives each.

use crate::target::chips::{Chip, Family, Fault, Features, MOST_THREADS, Resolved, signed};

const fn after(base: &'static Features, added: &'static str, removed: &'static str) -> Features {
    Features { base: Some(base), added, removed }
}

const GFX6: Features = Features {
    base: None,
    added: "atomic-fmin-fmax-global-f32 atomic-fmin-fmax-global-f64 cube-insts cvt-pknorm-vop2-insts gws image-insts \
        lerp-inst s-memtime-inst sad-insts",
    removed: "",
};
const GFX7: Features = after(&GFX6, "ci-insts qsad-insts", "");
const GFX8: Features = after(
    &GFX7,
    "16-bit-insts dpp gfx8-insts s-memrealtime",
    "atomic-fmin-fmax-global-f32 atomic-fmin-fmax-global-f64",
);
const GFX9: Features = after(&GFX8, "gfx9-insts vmem-to-lds-load-insts", "");
const GFX906: Features = after(&GFX9, "dl-insts dot1-insts dot2-insts dot7-insts dot10-insts", "");
const GFX908: Features = after(&GFX906, "dot3-insts dot4-insts dot5-insts dot6-insts mai-insts", "");
const GFX90A: Features = after(
    &GFX908,
    "atomic-buffer-global-pk-add-f16-insts atomic-fadd-rtn-insts atomic-fmin-fmax-global-f64 gfx90a-insts",
    "",
);
const GFX94: Features = after(
    &GFX90A,
    "atomic-ds-pk-add-16-insts atomic-flat-pk-add-16-insts atomic-global-pk-add-bf16-inst gfx940-insts",
    "image-insts",
);
const GFX942: Features = after(&GFX94, "fp8-conversion-insts fp8-insts xf32-insts", "");
const GFX950: Features = after(
    &GFX942,
    "ashr-pk-insts atomic-buffer-pk-add-bf16-inst bf8-cvt-scale-insts bitop3-insts dot12-insts dot13-insts \
        f16bf16-to-fp6bf6-cvt-scale-insts f32-to-f16bf16-cvt-sr-insts fp4-cvt-scale-insts fp6bf6-cvt-scale-insts \
        fp8-cvt-scale-insts gfx950-insts permlane16-swap permlane32-swap prng-inst",
    "xf32-insts",
);
const GFX1010: Features =
    after(&GFX9, "atomic-fmin-fmax-global-f32 atomic-fmin-fmax-global-f64 dl-insts gfx10-insts", "");
const GFX1011: Features = after(&GFX1010, "dot1-insts dot2-insts dot5-insts dot6-insts dot7-insts dot10-insts", "");
const GFX103: Features = after(&GFX1011, "gfx10-3-insts", "");
const GFX11: Features = after(
    &GFX103,
    "atomic-fadd-rtn-insts dot8-insts dot9-insts dot12-insts gfx11-insts",
    "atomic-fmin-fmax-global-f64 dot1-insts dot2-insts dot6-insts s-memrealtime s-memtime-inst vmem-to-lds-load-insts",
);
const GFX120: Features = after(
    &GFX11,
    "atomic-buffer-global-pk-add-f16-insts atomic-buffer-pk-add-bf16-inst atomic-ds-pk-add-16-insts \
        atomic-flat-pk-add-16-insts atomic-global-pk-add-bf16-inst dot11-insts fp8-conversion-insts gfx12-insts",
    "dot5-insts gws",
);
const GFX125: Features = after(
    &GFX120,
    "add-min-max-insts ashr-pk-insts atomic-fmin-fmax-global-f64 bf16-cvt-insts bf16-pk-insts bf16-trans-insts \
        bitop3-insts clusters fp8e5m3-insts gfx1250-insts mcast-load-insts permlane16-swap pk-add-min-max-insts \
        prng-inst s-wakeup-barrier-inst setprio-inc-wg-inst tanh-insts tensor-cvt-lut-insts transpose-load-f4f6-insts \
        vmem-pref-insts",
    "dot9-insts dot10-insts dot11-insts dot12-insts image-insts",
);

type Names = &'static [&'static str];

const XNACK: Names = &["xnack"];
const BOTH: Names = &["sramecc", "xnack"];

const fn gcn(name: &'static str, version: [u32; 3], features: &'static Features, id_features: Names) -> Chip {
    let (wave_sizes, shared_kib): (&[u32], u64) = match version {
        [6, ..] => (&[64], 32),
        [9, 5, _] => (&[64], 160),
        [..10, ..] => (&[64], 64),
        [12, 5, _] => (&[32], 320),
        _ => (&[32, 64], 64),
    };
    let (family, features, shared_memory) = (&AMDGCN, Some(features), shared_kib << 10);
    Chip {
        name,
        aliases: &[],
        family,
        version,
        wave_sizes,
        id_features,
        shared_memory,
        block_shared_memory: shared_memory,
        oldest_ptx: 0,
        features,
    }
}

const fn r600(name: &'static str, wave_sizes: &'static [u32], shared_kib: u64) -> Chip {
    let chip = gcn(name, [0; 3], &GFX6, &[]);
    Chip { family: &R600, wave_sizes, shared_memory: shared_kib << 10, features: None, ..chip }
}

impl Chip {
    const fn or(self, aliases: Names) -> Chip {
        Chip { aliases, ..self }
    }
}

static AMDGCN_CHIPS: &[Chip] = &[
    gcn("gfx600", [6, 0, 0], &GFX6, &[]).or(&["tahiti"]),
    gcn("gfx601", [6, 0, 1], &GFX6, &[]).or(&["pitcairn", "verde"]),
    gcn("gfx602", [6, 0, 2], &GFX6, &[]).or(&["hainan", "oland"]),
    gcn("gfx700", [7, 0, 0], &GFX7, &[]).or(&["kaveri"]),
    gcn("gfx701", [7, 0, 1], &GFX7, &[]).or(&["hawaii"]),
    gcn("gfx702", [7, 0, 2], &GFX7, &[]),
    gcn("gfx703", [7, 0, 3], &GFX7, &[]).or(&["kabini", "mullins"]),
    gcn("gfx704", [7, 0, 4], &GFX7, &[]).or(&["bonaire"]),
    gcn("gfx705", [7, 0, 5], &GFX7, &[]),
    gcn("gfx801", [8, 0, 1], &GFX8, XNACK).or(&["carrizo"]),
    gcn("gfx802", [8, 0, 2], &GFX8, &[]).or(&["iceland", "tonga"]),
    gcn("gfx803", [8, 0, 3], &GFX8, &[]).or(&["fiji", "polaris10", "polaris11"]),
    gcn("gfx805", [8, 0, 5], &GFX8, &[]).or(&["tongapro"]),
    gcn("gfx810", [8, 1, 0], &GFX8, XNACK).or(&["stoney"]),
    gcn("gfx900", [9, 0, 0], &GFX9, XNACK),
    gcn("gfx902", [9, 0, 2], &GFX9, XNACK),
    gcn("gfx904", [9, 0, 4], &GFX9, XNACK),
    gcn("gfx906", [9, 0, 6], &GFX906, BOTH),
    gcn("gfx908", [9, 0, 8], &GFX908, BOTH),
    gcn("gfx909", [9, 0, 9], &GFX9, XNACK),
    gcn("gfx90a", [9, 0, 10], &GFX90A, BOTH),
    gcn("gfx90c", [9, 0, 12], &GFX9, XNACK),
    gcn("gfx942", [9, 4, 2], &GFX942, BOTH),
    gcn("gfx950", [9, 5, 0], &GFX950, BOTH),
    gcn("gfx1010", [10, 1, 0], &GFX1010, XNACK),
    gcn("gfx1011", [10, 1, 1], &GFX1011, XNACK),
    gcn("gfx1012", [10, 1, 2], &GFX1011, XNACK),
    gcn("gfx1013", [10, 1, 3], &GFX1010, XNACK),
    gcn("gfx1030", [10, 3, 0], &GFX103, &[]),
    gcn("gfx1031", [10, 3, 1], &GFX103, &[]),
    gcn("gfx1032", [10, 3, 2], &GFX103, &[]),
    gcn("gfx1033", [10, 3, 3], &GFX103, &[]),
    gcn("gfx1034", [10, 3, 4], &GFX103, &[]),
    gcn("gfx1035", [10, 3, 5], &GFX103, &[]),
    gcn("gfx1036", [10, 3, 6], &GFX103, &[]),
    gcn("gfx1100", [11, 0, 0], &GFX11, &[]),
    gcn("gfx1101", [11, 0, 1], &GFX11, &[]),
    gcn("gfx1102", [11, 0, 2], &GFX11, &[]),
    gcn("gfx1103", [11, 0, 3], &GFX11, &[]),
    gcn("gfx1150", [11, 5, 0], &GFX11, &[]),
    gcn("gfx1151", [11, 5, 1], &GFX11, &[]),
    gcn("gfx1152", [11, 5, 2], &GFX11, &[]),
    gcn("gfx1153", [11, 5, 3], &GFX11, &[]),
    gcn("gfx1200", [12, 0, 0], &GFX120, &[]),
    gcn("gfx1201", [12, 0, 1], &GFX120, &[]),
    gcn("gfx1250", [12, 5, 0], &GFX125, &[]),
    gcn("gfx1251", [12, 5, 1], &GFX125, &[]),
    gcn("gfx9-generic", [9, 0, 0], &GFX9, XNACK),
    gcn("gfx9-4-generic", [9, 4, 0], &GFX94, BOTH),
    gcn("gfx10-1-generic", [10, 1, 0], &GFX1010, XNACK),
    gcn("gfx10-3-generic", [10, 3, 0], &GFX103, &[]),
    gcn("gfx11-generic", [11, 0, 3], &GFX11, &[]),
    gcn("gfx12-generic", [12, 0, 0], &GFX120, &[]),
];

static R600_CHIPS: &[Chip] = &[
    r600("r600", &[64], 0).or(&["rv630", "rv635"]),
    r600("r630", &[32], 0),
    r600("rs880", &[16], 0).or(&["rs780", "rv610", "rv620"]),
    r600("rv670", &[64], 0),
    r600("rv710", &[32], 0),
    r600("rv730", &[32], 0),
    r600("rv770", &[64], 0).or(&["rv740"]),
    r600("cedar", &[32], 32).or(&["palm"]),
    r600("cypress", &[64], 32).or(&["hemlock"]),
    r600("juniper", &[64], 32),
    r600("redwood", &[64], 32),
    r600("sumo", &[64], 32).or(&["sumo2"]),
    r600("barts", &[64], 32),
    r600("caicos", &[64], 32),
    r600("cayman", &[64], 32).or(&["aruba"]),
    r600("turks", &[64], 32),
];

const R600_FEATURES: &str = "HasVertexCache R600ALUInst addressablelocalmemorysize32768 \
    addressablelocalmemorysize65536 addressablelocalmemorysize163840 addressablelocalmemorysize327680 caymanISA \
    cfalubug evergreen fetch8 fetch16 fmaf fp64 northern-islands promote-alloca r600 r700 wavefrontsize16 \
    wavefrontsize32 wavefrontsize64";

/// The chips of well-known cards, in lower case.
const PRODUCTS: &[(&str, &str)] = &[
    ("mi50", "gfx906"),
    ("mi100", "gfx908"),
    ("mi210", "gfx90a"),
    ("mi250", "gfx90a"),
    ("mi250x", "gfx90a"),
    ("mi300", "gfx942"),
    ("mi300a", "gfx942"),
    ("mi300x", "gfx942"),
    ("mi325x", "gfx942"),
    ("mi350x", "gfx950"),
    ("mi355x", "gfx950"),
    ("rx6900xt", "gfx1030"),
    ("rx7900xtx", "gfx1100"),
    ("rx9070xt", "gfx1201"),
];

pub static AMDGCN: Family = Family {
    name: "amdgcn",
    vendor: "AMD",
    chips: AMDGCN_CHIPS,
    products: PRODUCTS,
    features: include_str!("amdgcn-features.txt"),
    has_chip_features: false,
    flags: &["wave64", "no_wave64", "fast", "daz", "finite_only", "unsafe_math", "unsafe_sqrt"],
    triples: &["amdgcn-amd-amdhsa", "amdgcn-amd-amdpal", "amdgcn-mesa-mesa3d"],
    block_limits: [MOST_THREADS; 3],
    grid_limits: [u32::MAX; 3],
    // A dispatch counts threads, not blocks.
    extent_limit: u32::MAX as u64,
    first_with_clusters: [12, 5, 0],
    settle: choose_wave_size,
};

/// The chips before GCN.
pub static R600: Family = Family {
    name: "r600",
    chips: R600_CHIPS,
    products: &[],
    features: R600_FEATURES,
    triples: &["r600"],
    settle: |_, _| Ok(()),
    ..AMDGCN
};

const WAVE_FEATURES: [(&str, u32); 2] = [("wavefrontsize32", 32), ("wavefrontsize64", 64)];
const WAVE_FLAGS: [(&str, u32); 2] = [("wave64", 64), ("no_wave64", 32)];

/// One size rules both the code and the device libraries.
fn choose_wave_size(resolved: &mut Resolved, flags: &[&str]) -> Result<(), Fault> {
    let by_features = resolved.given.iter().filter_map(|&(name, is_on)| {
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
        let (chip, only) = (resolved.chip.name, resolved.wave_size);
        let message = format!("'{setting}' does not apply to {chip}, whose wave size is always {only}");
        match setting.as_str() {
            _ if resolved.chip.wave_sizes.contains(&wanted) => resolved.wave_size = wanted,
            // Existing MLIR files carry this flag on chips where it never had an effect.
            "no_wave64" => resolved.warnings.push(Fault::new(&setting, message)),
            _ => return Err(Fault::new(&setting, message)),
        }
    }
    resolved.features.insert(WAVE_FEATURES[usize::from(resolved.wave_size == 64)].0, true);
    Ok(())
}
