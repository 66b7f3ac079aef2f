//! A function as the machine runs it.
//!
//! Of a wave's lanes, those at the earliest instruction run first. So code is laid out with each loop in one piece and
//! each join after its arms, and lanes meet again where their paths do.

use super::context::Context;
use super::fault::{Checked, Site};
use super::registers::Reg;

/// What the lanes do after an instruction.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Next,
    /// These lanes try again once other threads have run; the rest go on.
    Wait(u64),
    /// All try again once other lanes of their wave have come, or have exited.
    Gather,
    /// They looked at memory that another thread may change, and changed nothing. They may be spinning.
    Polled,
    /// The host lets the device run.
    Yield,
    Exit,
}

pub type Effect = Box<dyn Fn(&mut Context) -> Checked<Flow>>;

pub enum Action {
    Run(Effect),
    Jump(usize),
    Branch(Reg, [usize; 2]),
    /// The callee is a function's address.
    Call {
        callee: Reg,
        arguments: Vec<Reg>,
        results: Vec<Reg>,
    },
    Return(Vec<Reg>),
}

pub struct Instruction {
    pub site: Site,
    pub action: Action,
}

#[derive(Default)]
pub struct Function {
    pub code: Vec<Instruction>,
    pub slots: u32,
    pub parameters: Vec<Reg>,
    pub constants: Vec<(u32, u64)>,
    pub poisons: Vec<(u32, Site)>,
    /// The lanes of a wave that runs it; 1 on the host.
    pub lanes: usize,
}

/// No allocation has this address or those after it.
const FIRST_FUNCTION: u64 = 0x7F << 56;

pub fn function_address(index: usize) -> u64 {
    FIRST_FUNCTION + index as u64
}

pub fn function_index(address: u64) -> usize {
    address.wrapping_sub(FIRST_FUNCTION) as usize
}
