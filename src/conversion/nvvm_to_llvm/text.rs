//! The PTX text of each op. `$n` stands for the nth output or operand of the inline assembly.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::{space, wgmma};
use crate::ir::{Name, Op, joined};
use crate::spec::cases::MMAIntOverflow;
use crate::spec::field;
use crate::spec::ops::nvvm;
use crate::spec::prelude::*;

pub fn registers(range: Range<usize>, separator: &str) -> String {
    joined(range.map(|index| format!("${index}")), separator)
}

/// `None` where an intrinsic does the job.
pub fn instruction(op: Op, predicated: bool) -> Option<Vec<u8>> {
    let shared = || if op.space(field::addr) == Some(space::SHARED) { ".shared" } else { "" };
    let text = match op.kind() {
        nvvm::INLINE_PTX => return Some(nvvm::InlinePtx(op).ptx_code().bytes().to_vec()),
        nvvm::BARRIER_ARRIVE if op.takes(field::barrierId) => "bar.arrive $0, $1;".into(),
        nvvm::BARRIER_ARRIVE => "bar.arrive 0, $0;".into(),
        nvvm::MBARRIER_TRY_WAIT_PARITY => format!(
            "{{\n\t.reg .pred       P1; \n\tLAB_WAIT: \n\tmbarrier.try_wait.parity{}.b64 P1, [$0], $1, $2; \n\t\
             @P1 bra.uni DONE; \n\tbra.uni     LAB_WAIT; \n\tDONE: \n\t}}",
            shared()
        ),
        _ if !predicated => return None,
        nvvm::MBARRIER_INIT => format!("mbarrier.init{}.b64 [$0], $1;", shared()),
        nvvm::MBARRIER_ARRIVE_EXPECT_TX => format!("mbarrier.arrive.expect_tx{}.b64 _, [$0], $1;", shared()),
        nvvm::PREFETCH => "prefetch.tensormap [$0];".into(),
        nvvm::CP_ASYNC_BULK_TENSOR_SHARED_CLUSTER_GLOBAL => tensor_load(op),
        _ => {
            let coordinates = op.group_range(field::coordinates);
            let (rank, coordinates) = (coordinates.len(), registers(coordinates, ", "));
            format!("cp.async.bulk.tensor.{rank}d.global.shared::cta.bulk_group [$0, {{{coordinates}}} ], [$1];")
        }
    };
    Some(text.into())
}

fn tensor_load(op: Op) -> String {
    let list = |group| registers(op.group_range(group), ",");
    let rank = nvvm::CpAsyncBulkTensorSharedClusterGlobal(op).coordinates().len();
    let mut name = format!("cp.async.bulk.tensor.{rank}d.shared::cluster.global.mbarrier::complete_tx::bytes");
    let mut operands = format!("[$0], [$1, {{{}}} ], [{}]", list(field::coordinates), list(field::mbar));
    for (group, modifier, open, close) in [
        (field::im2colOffsets, ".im2col", ",{", "}"),
        (field::multicastMask, ".multicast::cluster", ", ", ""),
        (field::l2CacheHint, ".L2::cache_hint", ", ", ""),
    ] {
        if op.takes(group) {
            name += modifier;
            operands.extend([open, &list(group), close]);
        }
    }
    format!("{name} {operands};")
}

/// The accumulators come first, as outputs and again as inputs; then the descriptors, the scales and the layouts.
pub fn wgmma(op: Op) -> String {
    let ([m, n, k], [a, b, d]) =
        (op.matrix_shape(), [field::typeA, field::typeB, field::typeD].map(|name| op.case_name(name)));
    let length = wgmma::accumulator_length(n, d) as usize;
    let pair = |present: bool, first: usize| match present {
        true => format!(", {}", registers(2 * length + first..2 * length + first + 2, ",  ")),
        false => String::new(),
    };
    format!(
        "{{\n.reg .pred p;\nsetp.ne.b32 p, ${}, 0;\nwgmma.mma_async.sync.aligned.m{m}n{n}k{k}.{d}.{a}.{b}{} {{{}}}, {}, p{}{};\n}}\n",
        2 * length + 2,
        if nvvm::WgmmaMmaAsync(op).satfinite() == Some(MMAIntOverflow::Satfinite) { ".satfinite" } else { "" },
        registers(0..length, ", "),
        registers(2 * length..2 * length + 2, ", "),
        pair(d != "s32", 3),
        pair(wgmma::can_transpose(a), 5),
    )
}

/// Turns `{$rw0}`, `{$w0}` and `{$r0}` into the numbers of their registers, given where the second and the third kind
/// start. `%1` is another way to write `$1`, and `%%` one to write the `%` of `%tid`.
pub fn number_placeholders(code: &[u8], [first_written, first_read]: [usize; 2]) -> Vec<u8> {
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\{\$(rw|w|r)([0-9]{1,9})\}|%([0-9%])").expect("a valid pattern"));
    let numbered = PLACEHOLDER.replace_all(code, |found: &Captures| {
        let text = |group| found.get(group).map_or("".into(), |text| String::from_utf8_lossy(text.as_bytes()));
        let first = match (&*text(1), &*text(3)) {
            (_, "%") => return "%".to_owned(),
            ("", digit) => return format!("${digit}"),
            ("rw", _) => 0,
            ("w", _) => first_written,
            _ => first_read,
        };
        format!("${}", first + text(2).parse().unwrap_or(0))
    });
    numbered.into_owned()
}

/// The code, guarded by an operand if there is one. A guard covers one instruction, so more are jumped over.
pub fn guarded(code: &[u8], predicate: Option<usize>) -> Name {
    let is_one_instruction = code.trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic)
        && !code.trim_ascii_end().split_last().is_some_and(|(_, rest)| rest.contains(&b';'));
    let (before, after) = match predicate {
        None => Default::default(),
        Some(index) if is_one_instruction => (format!("@${index} "), ""),
        Some(index) => (format!("{{\n@!${index} bra GPUIR_SKIP;\n"), "\nGPUIR_SKIP:\n}"),
    };
    Name::new([before.as_bytes(), code, after.as_bytes()].concat())
}
