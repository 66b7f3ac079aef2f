//! The frame of a call into the library: a lease, a large stack, and no way out for a panic.

use std::panic::{self, AssertUnwindSafe};

use super::diagnostic::{Error, ErrorKind};
use crate::interrupt;
use crate::ir::{DialectSet, Retainer};
use crate::lease::{self, Lease};
use crate::spec::retain_definition;
use crate::stack::with_large_stack;
use crate::syntax::{MAX_NESTING, TOO_DEEP};

pub fn guarded<T>(lease: Option<&Lease>, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let outcome = lease::under(lease.cloned(), || with_large_stack(|| panic::catch_unwind(AssertUnwindSafe(work))));
    outcome.unwrap_or_else(|payload| {
        let why = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Err(Error::new(format!("internal error: {}", why.unwrap_or_default())).of_kind(ErrorKind::Internal))
    })
}

/// For a call that can be interrupted. Whatever else goes wrong then is only a consequence.
pub fn guarded_long<T>(lease: &Lease, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    match guarded(Some(lease), work) {
        _ if interrupt::is_requested() => Err(Error::new(interrupt::MESSAGE).of_kind(ErrorKind::Interrupted)),
        outcome => outcome,
    }
}

/// For work whose result holds no handle.
pub fn reading<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    guarded(Some(&Lease::new()), || Ok(work()))
}

/// The same for text, which then says what went wrong.
pub fn text(work: impl FnOnce() -> String) -> String {
    reading(work).unwrap_or_else(|error| format!("<<{error}>>"))
}

/// Lets the current lease keep what `walk` visits. That must be of `dialects`, if they are given.
pub fn retain(dialects: Option<DialectSet>, walk: impl FnOnce(&mut Retainer) -> u32) -> Result<(), Error> {
    let mut retainer = Retainer::default();
    let levels = walk(&mut retainer);
    for set in retainer.kinds.into_iter().map(retain_definition).filter(|&set| set != DialectSet::BUILT_IN) {
        if dialects.is_some_and(|own| own != set) {
            return Err("the type or attribute is of a dialect file that this module was not read with".into());
        }
    }
    if levels > MAX_NESTING { Err(TOO_DEEP.into()) } else { Ok(()) }
}
