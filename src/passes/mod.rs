//! Passes by name: the registry, their options, pipelines of them, and the manager that runs a pipeline.
//!
//! To add a pass, add a row to one of the tables under `registry/`.

mod annotate_target;
mod attach_target;
pub mod build;
mod manager;
pub mod missing;
mod module_to_binary;
mod one_step;
mod options;
mod pass;
mod pipeline;
pub mod program;
mod registry;
pub mod reproducer;
pub mod results;
mod shared;
mod signatures;
mod text;

pub use manager::{Manager, Observer};
pub use options::{Options, PassOption, parse_flag};
pub use pass::{Pass, PassContext};
pub use pipeline::Pipeline;
pub use registry::{GROUPS, added, all, built_in, find};
