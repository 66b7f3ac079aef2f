//! AMD's part in the expansion of portable ops.

use crate::conversion::gpu::portable::Lanes;
use crate::dialects::arith::build::BuildArith;
use crate::ir::{Attr, Type};
use crate::spec::ops::{cf, rocdl};

pub static LANES: Lanes = Lanes {
    active: |rewriter, subgroup, _| {
        let yes = rewriter.arith_constant(Attr::bool(true));
        rewriter.apply_as(rocdl::BALLOT, &[yes], Type::int(subgroup.size as u32))
    },
    read: |rewriter, _, [word, source, _]| rewriter.apply_as(rocdl::READLANE, &[word, source], Type::I32),
    lacking: &[cf::ASSERT],
    has_several_sizes: true,
};
