//! The dlti dialect: data layouts and descriptions of targets.

pub mod layout;
pub mod syntax;
pub mod verify;
