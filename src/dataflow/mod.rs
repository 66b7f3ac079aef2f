//! What can be known of values without running the program.
//!
//! One sparse solver takes facts forward through branches, regions and calls, along the ways that control can take. An
//! analysis only says what its facts are, and what an op makes of them.

mod calls;
mod choices;
pub mod constants;
pub mod links;
pub mod liveness;
pub mod range;
pub mod ranges;
pub mod references;
mod solver;

pub use self::calls::CallGraph;
pub use self::choices::runs_one_region;
pub use self::solver::Facts;
