//! What Python's ops, values and blocks belong to: a module, or for the time of a pass its editor.

use std::ptr::NonNull;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use gpuir::{Editor, Error, Id, Module};
use pyo3::prelude::*;

use crate::errors::exception;

const IN_USE: &str =
    "the module is in use by another thread or by a pipeline; a pass works through the op that it is given";
const ENDED: &str = "the pass that was given this has ended";

#[derive(Clone)]
pub struct Shared(Arc<RwLock<Holder>>);

enum Holder {
    Owned(Box<Module>),
    Lent(Lent),
    Ended,
}

/// Python cannot be held to a lifetime, so [`Shared::lend`] takes the pointer away again.
struct Lent(NonNull<Editor<'static>>);

const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<Editor>();
};

// SAFETY: it stands for a `&mut Editor`, which is `Send` and `Sync` as just checked.
unsafe impl Send for Lent {}
// SAFETY: the same.
unsafe impl Sync for Lent {}

impl Shared {
    pub fn new(module: Module) -> Shared {
        Shared(Arc::new(RwLock::new(Holder::Owned(Box::new(module)))))
    }

    pub fn lend<T>(py: Python, editor: &mut Editor, work: impl FnOnce(Shared) -> T) -> T {
        struct Loan<'py>(Shared, Python<'py>);
        impl Drop for Loan<'_> {
            fn drop(&mut self) {
                let Loan(Shared(holder), py) = &*self;
                py.detach(|| *holder.write().unwrap_or_else(PoisonError::into_inner) = Holder::Ended);
            }
        }
        let loan = Loan(Shared(Arc::new(RwLock::new(Holder::Lent(Lent(NonNull::from(editor).cast()))))), py);
        work(loan.0.clone())
    }

    /// To wait would hold the GIL, which the other user may need.
    fn reader(&self) -> Result<RwLockReadGuard<'_, Holder>, Error> {
        self.0.try_read().map_err(|_| IN_USE.into())
    }

    fn writer(&self) -> Result<RwLockWriteGuard<'_, Holder>, Error> {
        self.0.try_write().map_err(|_| IN_USE.into())
    }

    pub fn module<T>(&self, work: impl FnOnce(&Module) -> Result<T, Error>) -> Result<T, Error> {
        if let Holder::Owned(module) = &*self.reader()? { work(module) } else { Err(ENDED.into()) }
    }

    pub fn module_mut<T>(&self, work: impl FnOnce(&mut Module) -> Result<T, Error>) -> Result<T, Error> {
        if let Holder::Owned(module) = &mut *self.writer()? { work(module) } else { Err(ENDED.into()) }
    }

    pub fn try_read<I: Id, T>(&self, id: I, work: impl FnOnce(I::View<'_>) -> Result<T, Error>) -> PyResult<T> {
        let outcome = self.reader().and_then(|holder| match &*holder {
            Holder::Owned(module) => work(module.get(id)?),
            // SAFETY: the editor is borrowed for as long as the holder has it, and the lock keeps writers out.
            Holder::Lent(Lent(editor)) => work(unsafe { editor.as_ref() }.get(id)?),
            Holder::Ended => Err(ENDED.into()),
        });
        outcome.map_err(exception)
    }

    pub fn read<I: Id, T>(&self, id: I, work: impl FnOnce(I::View<'_>) -> T) -> PyResult<T> {
        self.try_read(id, |view| Ok(work(view)))
    }

    pub fn edit<T>(&self, work: impl FnOnce(&mut Editor) -> Result<T, Error>) -> PyResult<T> {
        let outcome = self.writer().and_then(|mut holder| match &mut *holder {
            Holder::Owned(module) => work(&mut module.edit()),
            // SAFETY: as for reading, and the lock keeps all others out. `work` takes any lifetime, so it keeps nothing.
            Holder::Lent(Lent(editor)) => work(unsafe { editor.as_mut() }),
            Holder::Ended => Err(ENDED.into()),
        });
        outcome.map_err(exception)
    }
}
