//! Passes that spell out loops, branches and compound ops in simpler ones.

use crate::conversion;
use crate::passes::{Pass, PassOption};

pub static PASSES: &[Pass] = &[
    Pass::new("lower-affine", "LowerAffinePass", "Turns affine ops into arith, scf, memref and vector ops.", |cx| {
        conversion::affine::lower(cx.ir, cx.op)
    }),
    Pass::new("convert-scf-to-cf", "SCFToControlFlowPass", "Turns loops and conditionals into branches.", |cx| {
        conversion::scf_to_cf::run(cx.ir, cx.op)
    })
    .with(&[PassOption::flag("allow-pattern-rollback", true, "Has no effect: this pass never undoes a step.")]),
];
