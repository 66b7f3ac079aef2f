//! Where the functions come from that a module calls and does not define.

use std::env;
use std::path::Path;

use super::chips::Family;
use super::search::Search;
use super::worker::protocol::DeviceLibrary;

/// A vendor's bitcode library.
pub(super) struct Library {
    file: &'static str,
    /// The functions that call for it. A final `*` matches any ending.
    symbols: &'static [&'static str],
}

const ROCM: &[Library] = &[
    Library { file: "ocml.bc", symbols: &["__ocml_*"] },
    Library { file: "ockl.bc", symbols: &["__ockl_*"] },
    Library { file: "hip.bc", symbols: &["__atomic_work_item_fence"] },
    Library { file: "opencl.bc", symbols: &["printf", "__printf_alloc"] },
];
const CUDA: &[Library] = &[Library { file: "libdevice.10.bc", symbols: &["__nv_*"] }];

impl Library {
    pub(super) fn all(family: Family) -> &'static [Library] {
        if family == Family::Nvptx { CUDA } else { ROCM }
    }

    pub(super) fn locate(&self, search: &Search) -> DeviceLibrary {
        self.at(search.find(self.file).map(|path| path.to_string_lossy().into_owned()))
    }

    fn at(&self, path: Result<String, String>) -> DeviceLibrary {
        DeviceLibrary { symbols: self.symbols.iter().map(|&symbol| symbol.to_owned()).collect(), path }
    }

    fn defining(function: &str, family: Family) -> Option<&'static Library> {
        Self::all(family).iter().find(|library| library.at(Ok(String::new())).provides(function))
    }
}

/// Whether the function may stay undefined in an object: the driver has it, or the back end itself adds the calls.
pub(super) fn is_bound_later(function: &str, family: Family) -> bool {
    match family {
        Family::Nvptx => matches!(function, "vprintf" | "malloc" | "free" | "__assertfail" | "__nvvm_reflect"),
        _ => function == "__printf_alloc",
    }
}

/// Whether LLVM, the driver or one of the vendor's libraries can be expected to define the function.
pub fn is_supplied(function: &str, family: Family) -> bool {
    function.starts_with("llvm.") || is_bound_later(function, family) || Library::defining(function, family).is_some()
}

/// The message for a function that is not [supplied](is_supplied).
pub fn undefined_function(function: &str, family: Family) -> String {
    let other = if family == Family::Nvptx { Family::Amdgcn } else { Family::Nvptx };
    let source = match Library::defining(function, other) {
        Some(_) if other == Family::Nvptx => ": it is in libdevice, which is only for NVIDIA GPUs".to_owned(),
        Some(library) => format!(": it is in ROCm's {}, which is only for AMD GPUs", library.file),
        None => String::new(),
    };
    format!("undefined function '{function}'{source}")
}

/// The message for a link file that is not there.
pub fn missing_link_file(path: &Path) -> Option<String> {
    let folder = env::current_dir().ok().filter(|_| path.is_relative());
    let place = folder.map_or(String::new(), |folder| format!(" It was looked for in {}.", folder.display()));
    (!path.is_file()).then(|| format!("File path: {} does not exist or is not a file.{place}", path.display()))
}
