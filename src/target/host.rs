//! Makes a program of the host's LLVM IR: an object file, then an executable with the runtime in it.
//!
//! The runtime is C source that this library carries and the system's C compiler builds while linking, so an installed
//! `gpuir` needs no other file.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Backend;
use super::scratch::{ScratchFile, run_tool};
use super::worker::Pool;

const PRINTING: &str = include_str!("../../runtime/print.c");
const DRIVER: &str = include_str!("../../runtime/driver.c");
const GPU: &str = include_str!("../../runtime/gpu.c");

/// The runtime as one C file. With no back end it has only what host code needs.
pub fn runtime_source(backend: Option<&dyn Backend>) -> String {
    backend.map_or(String::new(), |backend| backend.runtime() + "\n") + PRINTING
}

/// The `mgpu` functions for CUDA or HIP, whose interfaces are alike.
pub(super) fn cuda_like_runtime(is_cuda: bool) -> String {
    format!("#define GPUIR_CUDA {}\n\n{DRIVER}\n{GPU}", u8::from(is_cuda))
}

/// Compiles LLVM IR to an object file for this machine.
pub fn object(llvm_ir: &str) -> Result<Vec<u8>, String> {
    Pool::shared().compile_host(llvm_ir)
}

/// What `gpuir-runner` adds to a program.
pub struct Runner<'a> {
    /// Of the entry's result: its C type and how it is printed.
    pub result: Option<[&'static str; 2]>,
    /// With absolute paths.
    pub libraries: &'a [PathBuf],
}

/// The LLVM IR by which a runner finds a function, whatever its name and linkage.
pub fn entry_pointer(name: &str) -> String {
    let escaped: String = name.bytes().map(|byte| format!("\\{byte:02X}")).collect();
    format!("\n@gpuir_entry = constant ptr @\"{escaped}\"\n")
}

impl Runner<'_> {
    /// The linker makes this the program's start, in place of any `main`.
    fn start(&self) -> String {
        let (ty, call) = match self.result {
            Some([ty, format]) => (ty, format!("printf(\"{format}\\n\", gpuir_entry())")),
            None => ("void", "gpuir_entry()".into()),
        };
        format!("extern {ty} (*const gpuir_entry)(void);\nint __wrap_main(void) {{ {call}; return 0; }}\n")
    }
}

/// Links object files and the runtime with the compiler that `CC` names, or `cc`.
pub fn link(
    objects: &[&[u8]],
    backend: Option<&dyn Backend>,
    runner: Option<&Runner>,
    output: &Path,
) -> Result<(), String> {
    let runtime =
        ScratchFile::new((runtime_source(backend) + &runner.map(Runner::start).unwrap_or_default()).as_bytes())?;
    let objects = objects.iter().map(|object| ScratchFile::new(object)).collect::<Result<Vec<_>, _>>()?;
    let mut command = c_compiler()?;
    command.args(objects.iter().map(ScratchFile::path)).args(["-x", "c", &runtime.path(), "-x", "none"]);
    if let Some(Runner { libraries, .. }) = runner {
        command.arg("-Wl,--wrap=main").args(*libraries);
        for folder in libraries.iter().filter_map(|library| library.parent()) {
            command.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(folder);
        }
    }
    // The leading folder keeps the compiler from reading `@name` as a file of arguments.
    command.args(["-O1", "-pthread", "-ldl", "-lm", "-o"]).arg(Path::new(".").join(output));
    // A compiler that is killed leaves its own files. The output's folder is removed then.
    command.envs(output.parent().map(|folder| ("TMPDIR", folder)));

    let program = command.get_program().display().to_string();
    let ran = run_tool(&mut command)
        .map_err(|error| format!("cannot start '{program}' to link: {error}; install a C compiler, or set CC"))?;
    if ran.status.success() {
        return Ok(());
    }
    let log = String::from_utf8_lossy(&ran.stderr).replace(&runtime.path(), "runtime.c");
    let log = objects.iter().rev().fold(log, |log, object| log.replace(&object.path(), "host.o"));
    Err(format!("linking with '{program}' failed ({})\n{}", ran.status, log.trim_end()))
}

/// As for make, `CC` may hold arguments too.
fn c_compiler() -> Result<Command, String> {
    let words = shlex::split(&env::var("CC").unwrap_or_default()).ok_or("CC has a quote that is not closed")?;
    let mut command = Command::new(words.first().map_or("cc", String::as_str));
    command.args(words.iter().skip(1));
    Ok(command)
}
