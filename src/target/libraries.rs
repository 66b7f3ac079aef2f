//! Where the functions come from that a module calls and does not define.

use std::env;
use std::path::Path;

use super::search::Search;
use super::worker::protocol::DeviceLibrary;
use super::{BACKENDS, Backend};

/// A vendor's bitcode library.
pub struct Library {
    pub file: &'static str,
    /// How a message about another vendor's module names it.
    pub description: &'static str,
    /// The functions that call for it. A final `*` matches any ending.
    pub symbols: &'static [&'static str],
}

impl Library {
    pub(super) fn locate(&self, search: &Search) -> DeviceLibrary {
        self.at(search.find(self.file).map(|path| path.to_string_lossy().into_owned()))
    }

    fn at(&self, path: Result<String, String>) -> DeviceLibrary {
        DeviceLibrary { symbols: self.symbols.iter().map(|&symbol| symbol.to_owned()).collect(), path }
    }

    fn defining(function: &str, backend: &dyn Backend) -> Option<&'static Library> {
        backend.libraries().iter().find(|library| library.at(Ok(String::new())).provides(function))
    }
}

/// Whether LLVM, the driver or one of the vendor's libraries can be expected to define the function.
pub fn is_supplied(function: &str, backend: &dyn Backend) -> bool {
    function.starts_with("llvm.")
        || backend.bound_later().contains(&function)
        || Library::defining(function, backend).is_some()
}

/// The message for a function that is not [supplied](is_supplied).
pub fn undefined_function(function: &str) -> String {
    let owner = BACKENDS
        .iter()
        .find_map(|&other| Some((Library::defining(function, other)?.description, other.family().vendor)));
    let source = owner
        .map_or(String::new(), |(library, vendor)| format!(": it is in {library}, which is only for {vendor} GPUs"));
    format!("undefined function '{function}'{source}")
}

/// The message for a link file that is not there.
pub fn missing_link_file(path: &Path) -> Option<String> {
    let folder = env::current_dir().ok().filter(|_| path.is_relative());
    let place = folder.map_or(String::new(), |folder| format!(" It was looked for in {}.", folder.display()));
    (!path.is_file()).then(|| format!("File path: {} does not exist or is not a file.{place}", path.display()))
}
