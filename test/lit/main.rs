//! Runs the RUN lines of every test file under `test/`, as LLVM's lit does with `lit.cfg.py`.
//!
//! The scripts call this same program, under the name `FileCheck`, to match their output.

mod file_check;
mod script;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use script::Script;

const FEATURES: &[&str] = if cfg!(feature = "codegen") { &["codegen"] } else { &[] };

/// Stand-ins for two of LLVM's test tools. As with LLVM's `not`, death by a signal is not the failure that is meant.
const PRELUDE: &str = r#"
not() ( { set +x; } 2>/dev/null; "$@"; status=$?; ((status > 0 && status < 126)) )
FileCheck() ( { set +x; } 2>/dev/null; exec -a FileCheck "$GPUIR_TEST_RUNNER" "$@" )
"#;

fn main() -> ExitCode {
    if env::args_os().next().is_some_and(|name| name == "FileCheck") {
        return file_check::main();
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("test");
    let trials = test_files(&root).into_iter().map(|file| {
        let name = file.strip_prefix(&root).unwrap().to_string_lossy().into_owned();
        let script = Script::read(&file);
        let is_supported = script.requires.iter().all(|feature| FEATURES.contains(&feature.as_str()));
        Trial::test(name.clone(), move || run(&script, &file, &name)).with_ignored_flag(!is_supported)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn test_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() && !path.ends_with("Inputs") {
        let mut entries: Vec<_> = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()).collect();
        entries.sort();
        return entries.iter().flat_map(|entry| test_files(entry)).collect();
    }
    Vec::from_iter(path.extension().is_some_and(|suffix| suffix == "mlir" || suffix == "test").then(|| path.into()))
}

/// The tools under test, then LLVM's where llvm-config knows them, then the rest.
fn search_path() -> Result<std::ffi::OsString, Failed> {
    let tools = Path::new(env!("CARGO_BIN_EXE_gpuir-opt")).parent().map(PathBuf::from);
    let ask = |program| Command::new(program).arg("--bindir").output().ok();
    let llvm = env::var_os("LLVM_SYS_221_PREFIX").map(|prefix| Path::new(&prefix).join("bin")).or_else(|| {
        let answer = ask("llvm-config-22").or_else(|| ask("llvm-config"))?;
        Some(String::from_utf8_lossy(&answer.stdout).trim().into())
    });
    Ok(env::join_paths(
        tools.into_iter().chain(llvm).chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())),
    )?)
}

fn run(script: &Script, file: &Path, name: &str) -> Result<(), Failed> {
    if script.commands.is_empty() {
        return Err("the file has no RUN line".into());
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("lit").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    let commands = script.expand(file, &folder.join("tmp"));
    let output = Command::new("bash")
        .args(["-o", "pipefail", "-c", &format!("{PRELUDE}set -x; {{ {}; }}", commands.join("; } &&\n{ "))])
        .current_dir(&folder)
        .env("PATH", search_path()?)
        .env("GPUIR_TEST_RUNNER", env::current_exe()?)
        .env("GPUIR_ABORT_ON_PANIC", "1")
        .env_remove("GPUIR_COMPAT")
        .output()?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}
