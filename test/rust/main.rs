//! The tests that are not lit files.

mod generate;
mod layering;
mod library;
mod round_trip;
