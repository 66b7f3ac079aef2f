//! The tests that are not lit files.

mod generate;
mod layering;
mod library;
mod mutation;
mod round_trip;
