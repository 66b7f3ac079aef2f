//! Passes that lower one dialect to another.
