//! Checks that branches of several dialects share.

use crate::ir::{Op, Result};

/// `branch_weights`, if given, has a weight for each successor.
pub fn verify_branch_weights(op: Op) -> Result {
    match (op.ints("branch_weights"), op.successor_ids().len()) {
        ([], _) => Ok(()),
        (weights, successors) if weights.len() != successors => Err(op.plain_error(format!(
            "expects number of branch weights to match number of successors: {} vs {successors}",
            weights.len()
        ))),
        (weights, _) if weights.iter().all(|&weight| weight == 0) => {
            Err(op.plain_error("branch weights cannot all be zero"))
        }
        _ => Ok(()),
    }
}
