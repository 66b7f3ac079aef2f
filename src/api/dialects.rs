//! The dialects with which a module is read.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::Error;
use super::guard::guarded;
use crate::ir::{DialectSet, Source, explain_io};
use crate::lease::Lease;
use crate::spec;

/// The built-in dialects, and those of some dialect files; see docs/own-dialects.md. It is cheap to clone.
#[derive(Clone, Default)]
pub struct Dialects {
    set: DialectSet,
    lease: Option<Lease>,
}

impl Dialects {
    /// Reads and checks the files. The library looks for no `gpuir.toml`.
    pub fn load(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Dialects, Error> {
        let read = |path: &Path| {
            let source = Source::read(path).map(Arc::new);
            source.map_err(|why| format!("cannot read '{}': {}", path.display(), explain_io(&why)))
        };
        Dialects::of(&paths.into_iter().map(|path| read(path.as_ref())).collect::<Result<Vec<_>, _>>()?)
    }

    /// The same for the text of one file.
    pub fn parse(text: &str) -> Result<Dialects, Error> {
        Dialects::of(&[Arc::new(Source::new("<dialect>", text.into()))])
    }

    fn of(files: &[Arc<Source>]) -> Result<Dialects, Error> {
        let lease = Lease::new();
        let load = || spec::load(files).map_err(|error| Error::of([error.diagnostic], &error.source));
        Ok(Dialects { set: guarded(Some(&lease), load)?, lease: Some(lease) })
    }

    /// Lets the current lease keep them.
    pub(super) fn retain(&self) -> DialectSet {
        self.lease.clone().into_iter().for_each(Lease::share);
        self.set
    }
}

impl fmt::Debug for Dialects {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Dialects").finish_non_exhaustive()
    }
}
