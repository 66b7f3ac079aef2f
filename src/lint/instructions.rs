//! Ops that the vendor, the chip, the wave size or the PTX version lacks.

use crate::conversion::amdgpu_to_rocdl::matrix_instruction;
use crate::dialects::amdgpu::{element_bits, total_bits};
use crate::ir::{Attr, Diagnostic, Op, Result, joined};
use crate::spec::ops::{amdgpu, gpu, llvm, rocdl};
use crate::target::chips::{Family, Resolved, ptx_text};
use crate::target::needs::{Chips, Need, Needs, family_of, instruction_name};

pub fn check(module: Op, target: &Resolved, found: &mut Vec<Diagnostic>) {
    let mut needs = Needs::new(target.chip.family);
    for child in module.children().filter(|&child| !child.is(gpu::MODULE) && !names_own_chip(child)) {
        found.extend(child.preorder().filter_map(|op| check_op(op, target, &mut needs).err()));
    }
}

/// LLVM compiles such a function for another chip or other features than the target's.
fn names_own_chip(function: Op) -> bool {
    let key = |entry: &Attr| entry.as_array()?.first()?.as_str();
    ["target_cpu", "target_features"].iter().any(|name| function.attr(name).is_some())
        || function.array("passthrough").iter().filter_map(key).any(|key| key.starts_with("target-"))
}

fn check_op(op: Op, target: &Resolved, needs: &mut Needs) -> Result {
    let (name, chip) = (instruction_name(op), target.chip);
    if let Some(other) = family_of(name).filter(|&family| family != chip.family) {
        return Err(about(op, format!("is only for {} GPUs, but the target is {}", other.vendor(), chip.name)));
    }
    needs.of(op).try_for_each(|need| check_need(op, need, target))?;
    if chip.family != Family::Amdgcn {
        return Ok(());
    }
    let instruction = match op.kind() {
        amdgpu::MFMA | amdgpu::SPARSE_MFMA | amdgpu::WMMA => {
            let missing = || op.error(format!("is not supported on {} with these sizes and types", chip.name));
            let name = matrix_instruction(op, chip.chipset()).ok_or_else(missing)?.def().name;
            needs.named(name).map_or(Ok(()), |need| check_need(op, need, target))?;
            name
        }
        _ => name,
    };
    check_wave_size(op, instruction, target)
}

/// Names the intrinsic where the op is only a call of it.
fn about(op: Op, message: String) -> Diagnostic {
    match instruction_name(op) {
        name if name == op.name() => op.error(message),
        name => op.plain_error(format!("the intrinsic '{name}' {message}")),
    }
}

fn check_need(op: Op, need: Need, target: &Resolved) -> Result {
    if !need.chips.contain(target) {
        let error = about(op, format!("is not supported on {}", target.chip.name));
        return Err(error.with_help(format!("it needs {}", describe(need.chips, target.chip.family))));
    }
    // Whether an allocation stays dynamic is the optimizer's choice.
    match target.ptx.filter(|&given| given < need.ptx && !op.is(llvm::ALLOCA)) {
        Some(given) => {
            let message = format!("needs PTX version {}, but the target has {}", ptx_text(need.ptx), ptx_text(given));
            Err(about(op, message).with_help(format!("write +ptx{}, or leave the version out", need.ptx)))
        }
        None => Ok(()),
    }
}

fn describe(chips: Chips, family: Family) -> String {
    const MOST_LISTED: usize = 12;
    if let Chips::Since(sm) = chips {
        return format!("sm_{sm} or later");
    }
    let all = family.chips().iter().filter(|chip| !chip.is_generic()).map(|chip| chip.name);
    let names: Vec<_> = all.filter(|name| Resolved::new(name, "").is_ok_and(|it| chips.contain(&it))).collect();
    match names.as_slice() {
        [only] => (*only).to_owned(),
        [first, .., last] if names.len() > MOST_LISTED => format!("another chip, such as {first} or {last}"),
        _ => format!("one of {}", joined(names, ", ")),
    }
}

fn check_wave_size(op: Op, instruction: &str, target: &Resolved) -> Result {
    let (wave, chip) = (i64::from(target.wave_size), target.chip.name);
    let fail = |problem: String| Err(op.error(format!("{problem}, but the wave size on {chip} is {wave}")));
    let bound = |name| op.attr("range")?.param(name).attr()?.as_i64();
    match op.kind() {
        rocdl::BALLOT if total_bits(op.result(0).ty()) < wave => {
            fail(format!("has room for {} lanes", total_bits(op.result(0).ty())))
        }
        rocdl::WAVEFRONTSIZE => match bound("lower").zip(bound("upper")) {
            Some((lower, upper)) if lower < upper && !(lower..upper).contains(&wave) => {
                fail(format!("promises a result from {lower} to {}", upper - 1))
                    .map_err(|error| error.with_help(format!("lower it with chipset={chip}")))
            }
            _ => Ok(()),
        },
        _ if op.dialect() != "llvm" && instruction.starts_with("rocdl.wmma.") && instruction.contains(".16x16x16.") => {
            check_wmma_shares(op, instruction, target)
        }
        _ => Ok(()),
    }
}

/// The lanes of a wave share the 256 elements of each matrix. On gfx11 each half-wave of 16 lanes holds all of a factor,
/// and each element of the sum takes a whole word.
fn check_wmma_shares(op: Op, instruction: &str, target: &Resolved) -> Result {
    const ELEMENTS: i64 = 256;
    let (wave, is_gfx11) = (i64::from(target.wave_size), target.chip.version[0] == 11);
    let factor_width = if instruction.ends_with("16") {
        16
    } else if instruction.ends_with('4') {
        4
    } else {
        8
    };
    let (factor, sum) = (op.operand(0).ty(), op.operand(2).ty());
    let wanted = match is_gfx11 {
        true => [16 * factor_width, ELEMENTS / wave * 32],
        false => [(ELEMENTS / wave * factor_width).max(32), ELEMENTS / wave * i64::from(element_bits(sum))],
    };
    let given = [total_bits(factor).max(32), total_bits(sum)];
    if given == wanted {
        return Ok(());
    }
    Err(op.error(format!(
        "has factors of {} bits and a sum of {} in each lane, but {} with a wave size of {wave} takes {} and {}",
        given[0], given[1], target.chip.name, wanted[0], wanted[1]
    )))
}
