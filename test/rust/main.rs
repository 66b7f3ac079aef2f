//! The tests that are not lit files.

mod bytecode;
mod client;
mod editor;
mod generate;
mod layering;
mod library;
mod library_editing;
mod library_running;
mod mutation;
mod round_trip;
mod versions;
