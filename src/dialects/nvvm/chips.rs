//! Which chips have which ops.

use crate::ir::{Attr, Diagnostic, Op, Result};
use crate::spec::field;
use crate::spec::prelude::*;

/// A chip such as `sm_90a`.
#[derive(Clone, Copy)]
pub struct Chip {
    pub version: i64,
    /// Whether code for it may use what no later chip needs to have: the suffix `a`.
    pub is_exact: bool,
}

impl Chip {
    /// The version is 0 where the name holds none.
    pub fn named(name: &str) -> Chip {
        let digits = name.get(3..).and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next());
        Chip { version: digits.and_then(|digits| digits.parse().ok()).unwrap_or(0), is_exact: name.ends_with('a') }
    }

    fn has(self, op: Op) -> bool {
        let versions = |key| op.def().data(key).map(|terms| terms.iter().filter_map(|term| term.int()));
        versions("since_sm").is_none_or(|mut first| first.all(|first| first <= self.version))
            && versions("only_sm_a").is_none_or(|mut all| self.is_exact && all.any(|one| one == self.version))
    }
}

/// Checks the ops of a `gpu.module` against one of its `#nvvm.target`s.
pub fn verify_module(module: Op, target: Attr) -> Result {
    if target.param(field::verifyTarget).int() == Some(0) {
        return Ok(());
    }
    let name = target.param(field::chip).text().map_or("", |name| name.as_str());
    let chip = Chip::named(name);
    if chip.version < 20 {
        let error = Diagnostic::error(module.loc(), "Minimum NVVM target SM version is sm_20");
        let respelt =
            name.to_lowercase().strip_prefix("sm").map(|rest| format!("sm_{}", rest.trim_start_matches(['-', '_'])));
        return Err(match respelt.filter(|respelt| Chip::named(respelt).version >= 20) {
            Some(respelt) => error.suggesting(name, []).with_help(format!("did you mean '{respelt}'?")),
            None => error.with_help("a chip has a name such as 'sm_90'; `gpuir targets` lists them"),
        });
    }
    let missing = module.postorder().find(|&op| op.dialect() == "nvvm" && !chip.has(op));
    missing.map_or(Ok(()), |op| Err(op.error(format!("is not supported on {name}"))))
}
