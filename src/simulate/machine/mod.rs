//! The simulated machine. It knows no dialect: it runs [`code`], a wave at a time, and checks each access.

pub mod access;
pub mod barriers;
pub mod code;
pub mod context;
pub mod descriptor;
pub mod fault;
pub mod grid;
pub mod jobs;
pub mod memory;
pub mod order;
pub mod registers;
pub mod schedule;
mod shadow;
mod tensors;
pub mod traffic;
pub mod views;
mod wave;
