//! Matrix instructions and wave sizes that an AMD chip lacks.

use crate::conversion::amdgpu_to_rocdl::matrix_instruction;
use crate::dialects::amdgpu::{element_bits, total_bits};
use crate::ir::{Op, Result};
use crate::spec::field;
use crate::spec::ops::{amdgpu, rocdl};
use crate::spec::prelude::*;
use crate::target::chips::Resolved;
use crate::target::needs::{Needs, check_need, instruction_name};

pub fn check_op(op: Op, target: &Resolved, needs: &mut Needs) -> Result {
    let (name, chip) = (instruction_name(op), target.chip);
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

fn check_wave_size(op: Op, instruction: &str, target: &Resolved) -> Result {
    let (wave, chip) = (i64::from(target.wave_size), target.chip.name);
    let fail = |problem: String| Err(op.error(format!("{problem}, but the wave size on {chip} is {wave}")));
    let bound = |name| rocdl::Wavefrontsize(op).range()?.param(name).attr()?.as_i64();
    match op.kind() {
        rocdl::BALLOT if total_bits(op.result(0).ty()) < wave => {
            fail(format!("has room for {} lanes", total_bits(op.result(0).ty())))
        }
        rocdl::WAVEFRONTSIZE => match bound(field::lower).zip(bound(field::upper)) {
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
