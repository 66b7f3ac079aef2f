//! The floating-point formats: their spellings and widths.

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FloatKind {
    F4E2M1FN,
    F6E2M3FN,
    F6E3M2FN,
    F8E5M2,
    F8E4M3,
    F8E4M3FN,
    F8E5M2FNUZ,
    F8E4M3FNUZ,
    F8E4M3B11FNUZ,
    F8E3M4,
    F8E8M0FNU,
    BF16,
    F16,
    TF32,
    F32,
    F64,
    F80,
    F128,
}

/// In the order of the enum.
pub(super) const FLOAT_KINDS: [(FloatKind, &str, u32); 18] = [
    (FloatKind::F4E2M1FN, "f4E2M1FN", 4),
    (FloatKind::F6E2M3FN, "f6E2M3FN", 6),
    (FloatKind::F6E3M2FN, "f6E3M2FN", 6),
    (FloatKind::F8E5M2, "f8E5M2", 8),
    (FloatKind::F8E4M3, "f8E4M3", 8),
    (FloatKind::F8E4M3FN, "f8E4M3FN", 8),
    (FloatKind::F8E5M2FNUZ, "f8E5M2FNUZ", 8),
    (FloatKind::F8E4M3FNUZ, "f8E4M3FNUZ", 8),
    (FloatKind::F8E4M3B11FNUZ, "f8E4M3B11FNUZ", 8),
    (FloatKind::F8E3M4, "f8E3M4", 8),
    (FloatKind::F8E8M0FNU, "f8E8M0FNU", 8),
    (FloatKind::BF16, "bf16", 16),
    (FloatKind::F16, "f16", 16),
    (FloatKind::TF32, "tf32", 19),
    (FloatKind::F32, "f32", 32),
    (FloatKind::F64, "f64", 64),
    (FloatKind::F80, "f80", 80),
    (FloatKind::F128, "f128", 128),
];

impl FloatKind {
    pub fn from_name(name: &[u8]) -> Option<FloatKind> {
        FLOAT_KINDS.iter().rev().find(|(_, spelling, _)| spelling.as_bytes() == name).map(|&(kind, ..)| kind)
    }

    pub fn name(self) -> &'static str {
        FLOAT_KINDS[self as usize].1
    }

    pub fn width(self) -> u32 {
        FLOAT_KINDS[self as usize].2
    }
}
