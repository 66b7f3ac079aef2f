//! The inline assembly that gpuir's lowerings emit. Any other text has no meaning here.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::async_copy::{arrive, await_phase, initialize, load_box, store_box};
use super::matrix::Product;
use super::nvidia_matrix::{Warpgroup, element, warp_product};
use super::{Meaning, lacking, nvvm, on};
use crate::ir::{Name, Op};
use crate::simulate::coder::{Coded, Coder, Regs, Relation, fixed};
use crate::simulate::machine::registers::{Reg, Scalar};
use crate::spec::field;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;

pub static OPS: &[Meaning] = &[on(&[llvm::INLINE_ASM], assembly)];

/// An instruction's text, and the values that its `$n` stand for. Outputs have none.
struct Instruction<'t> {
    parts: Captures<'t>,
    values: Vec<Regs>,
    results: Vec<Scalar>,
}

impl Instruction<'_> {
    /// The scalars of the operands in one part of the text.
    fn operands(&self, part: usize) -> Regs {
        let text = self.parts.get(part).map_or("", |it| it.as_str());
        let numbers = text
            .split('$')
            .skip(1)
            .filter_map(|it| it.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok());
        numbers.filter_map(|number| self.values.get(number)).flatten().copied().collect()
    }

    fn one(&self, part: usize) -> Coded<Reg> {
        fixed::<1>(&self.operands(part)).map(|[reg]| reg)
    }

    fn shape(&self) -> [usize; 3] {
        [1, 2, 3].map(|part| self.parts[part].parse().unwrap_or(0))
    }
}

type Meant = fn(&mut Coder, &Instruction) -> Coded;

/// Patterns for the text without its white space. `R` stands for an operand and `L` for a list of them.
const FORMS: &[(&str, Meant)] = &[
    (r"(?:;;;WARNING:BREAKSDEBUGWATCHES)?s_barrier", |c, _| c.barrier()),
    (r"prefetch\.tensormap\[R\];", |_, _| Ok(Vec::new())),
    (r"bar\.arrive(?:R|0),R;", |c, it| {
        let id = it.one(1).unwrap_or_else(|_| c.index(0));
        nvvm::arrive(c, id, it.one(2)?)
    }),
    (r"mbarrier\.init(?:\.shared)?\.b64\[R\],R;", |c, it| initialize(c, it.one(1)?, it.one(2)?)),
    (r"mbarrier\.arrive\.expect_tx(?:\.shared)?\.b64_,\[R\],R;", |c, it| {
        let inputs = [it.one(1)?, c.index(1), it.one(2)?];
        Ok(vec![arrive(c, inputs, [1, 1, 0]); it.results.len()])
    }),
    (
        r"\{\.reg\.predP1;LAB_WAIT:mbarrier\.try_wait\.parity(?:\.shared)?\.b64P1,\[R\],R,R;@P1bra\.uniDONE;bra\.uniLAB_WAIT;DONE:\}",
        |c, it| await_phase(c, it.one(1)?, it.one(2)?),
    ),
    (
        r"cp\.async\.bulk\.tensor\.\dd\.shared::cluster\.global\.mbarrier::complete_tx::bytes(\.multicast::cluster)?(?:\.L2::cache_hint)?\[R\],\[R,\{L\}\],\[R\](?:,R)?(?:,R)?;",
        |c, it| {
            let mask = it.parts.get(1).map(|_| it.one(6)).transpose()?;
            load_box(c, [it.one(2)?, it.one(3)?, it.one(5)?], &it.operands(4), mask)
        },
    ),
    (r"cp\.async\.bulk\.tensor\.\dd\.global\.shared::cta\.bulk_group\[R,\{L\}\],\[R\];", |c, it| {
        store_box(c, it.one(3)?, it.one(1)?, &it.operands(2))
    }),
    (
        r"mma\.sp\.sync\.aligned\.m(\d+)n(\d+)k(\d+)\.row\.col(\.satfinite)?\.(\w+)\.(\w+)\.(\w+)\.\w+\{L\},\{L\},\{L\},\{L\},R,0x([0-3]);",
        |c, it| {
            let (sums, selector) =
                (c.regroup(&it.operands(11), element(&it.parts[5])?.0), c.index(it.parts[13].parse().unwrap_or(0)));
            let (names, values) = ([&it.parts[6], &it.parts[7]], [it.operands(9), it.operands(10), sums]);
            let product = warp_product(c, it.shape(), names, values, Some([it.one(12)?, selector]))?;
            let results = Product { saturates: it.parts.get(4).is_some(), ..product }.emit(c)?;
            c.bitcast(&results, &it.results)
        },
    ),
    (
        r"\{\.reg\.predp;setp\.ne\.b32p,(?:\$\d+),0;wgmma\.mma_async\.sync\.aligned\.m(\d+)n(\d+)k(\d+)\.(\w+)\.(\w+)\.(\w+)(\.satfinite)?\{L\},R,R,p(?:,R,R)?(?:,R,R)?;\}",
        warpgroup_product,
    ),
];

/// The accumulators are the first inputs. The two descriptors and the predicate follow them.
fn warpgroup_product(c: &mut Coder, it: &Instruction) -> Coded {
    let count = it.parts[8].matches('$').count();
    let (sums, adds) = (it.values.get(count..2 * count), it.values.get(2 * count + 2).and_then(|it| it.first()));
    let (Some(sums), Some(&adds)) = (sums, adds) else { return Err("has too few operands".into()) };
    let setting =
        |part, absent| it.one(part).map_or(Ok(absent), |it| c.value_of(it).ok_or("has a setting that is no constant"));
    let (is_negated, is_transposed) =
        (setting(11, 1)? != setting(12, 1)?, [setting(13, 0)? != 0, setting(14, 0)? != 0]);
    let (names, descriptors, saturates) =
        ([&it.parts[5], &it.parts[6]], [it.one(9)?, it.one(10)?], it.parts.get(7).is_some());
    let adds = c.relate_to(Relation::Ne, adds, 0);
    Warpgroup { shape: it.shape(), names, descriptors, is_transposed, is_negated, adds, saturates }.multiply(
        c,
        &it.parts[4],
        &sums.concat(),
    )
}

fn assembly(c: &mut Coder, op: Op) -> Coded {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let spelled = |form: &str| {
            form.replace(r"\[R", r"\[(\$\d+)")
                .replace(",R", r",(\$\d+)")
                .replace("(?:R|", r"(?:(\$\d+)|")
                .replace(r"\{L\}", r"\{([$\d,]*)\}")
        };
        FORMS
            .iter()
            .map(|(form, _)| Regex::new(&format!("^(?:{})$", spelled(form))).expect("a valid pattern"))
            .collect()
    });
    static GUARD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:@\$(\d+)(.*)|\{@!\$(\d+)braGPUIR_SKIP;(.*)GPUIR_SKIP:\})$").expect("a valid pattern")
    });
    let text = |name| op.string(name).map_or("", Name::as_str);
    let (code, outputs): (String, _) =
        (text(field::asm_string).split_whitespace().collect(), text(field::constraints).matches('=').count());
    let values: Vec<Regs> = std::iter::repeat_n(Vec::new(), outputs).chain(op.operands().map(|it| c.get(it))).collect();
    let (condition, code) = match GUARD.captures(&code).map(|found| found.extract().1) {
        Some([number, code]) => (number.parse().ok().and_then(|at: usize| values.get(at)?.first().copied()), code),
        None => (Some(c.truth(true)), &*code),
    };
    let found = PATTERNS.iter().zip(FORMS).find_map(|(pattern, &(_, meant))| Some((pattern.captures(code)?, meant)));
    let (Some((parts, meant)), Some(condition)) = (found, condition) else {
        return lacking("assembly that is not gpuir's own");
    };
    let instruction = Instruction { parts, values, results: c.scalars_of(op.results())? };
    let unset = c.poisons(&instruction.results);
    c.guarded(condition, &unset, |c| meant(c, &instruction))
}
