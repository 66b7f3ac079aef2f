//! Compiles the C++ shim and links it, with static LLVM and lld, into `gpuir-codegen` and no other program.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SHIM: &str = "src/bin/gpuir-codegen/shim.cpp";
const SHIM_HEADERS: [&str; 2] = ["src/bin/gpuir-codegen/library_cache.h", "src/bin/gpuir-codegen/mends.h"];
const BACK_ENDS: [&str; 2] = ["AMDGPU", "NVPTX"];
/// LLVM's back end for each of Rust's architectures that has GPU drivers.
const HOST_BACK_ENDS: [(&str, &str); 4] =
    [("x86_64", "X86"), ("aarch64", "AArch64"), ("powerpc64", "PowerPC"), ("riscv64", "RISCV")];
const COMPONENTS: [&str; 10] =
    ["amdgpu", "nvptx", "passes", "irreader", "linker", "lto", "dtlto", "option", "debuginfodwarf", "executionengine"];

/// The `llvm-config` of LLVM 22, found as `llvm-sys` finds it.
struct LlvmConfig(PathBuf);

impl LlvmConfig {
    fn find() -> Self {
        println!("cargo::rerun-if-env-changed=LLVM_SYS_221_PREFIX");
        let in_prefix = env::var_os("LLVM_SYS_221_PREFIX").map(|prefix| Path::new(&prefix).join("bin/llvm-config"));
        let is_22 = |program: &PathBuf| {
            Command::new(program).arg("--version").output().is_ok_and(|output| output.stdout.starts_with(b"22."))
        };
        let found = in_prefix.into_iter().chain(["llvm-config-22".into(), "llvm-config".into()]).find(is_22);
        Self(found.expect("LLVM 22 is not installed: run utils/setup, or build with --no-default-features"))
    }

    fn query(&self, args: &[&str]) -> Vec<String> {
        let output = Command::new(&self.0).arg("--link-static").args(args).output().expect("llvm-config runs");
        assert!(output.status.success(), "llvm-config failed: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).split_whitespace().map(String::from).collect()
    }
}

pub fn link_worker() {
    println!("cargo::rerun-if-changed={SHIM}");
    let config = LlvmConfig::find();
    let mut args = vec![compile_shim(&config).display().to_string()];
    args.extend(config.query(&["--ldflags"]));
    args.extend(["-llldELF", "-llldCommon"].map(String::from));
    // The shim stands in for Polly, whose options would be registered at each start.
    let libraries = config.query(&[&["--libs", "native"], &COMPONENTS[..]].concat());
    args.extend(libraries.into_iter().filter(|library| !library.contains("Polly")));
    args.extend(config.query(&["--system-libs"]));
    let is_apple = env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple");
    args.extend([if is_apple { "-lc++" } else { "-lstdc++" }, "-lc"].map(String::from));
    for arg in args {
        println!("cargo::rustc-link-arg-bin=gpuir-codegen={arg}");
    }
}

fn compile_shim(config: &LlvmConfig) -> PathBuf {
    let object = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("shim.o");
    // The build script also runs for each change of a grammar, and LLVM's headers are slow to compile.
    let modified = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    let mut sources = SHIM_HEADERS.iter().chain([&SHIM]).map(Path::new).chain([&*config.0]);
    if sources.all(|source| modified(&object) > modified(source)) {
        return object;
    }
    let architecture = env::var("CARGO_CFG_TARGET_ARCH").expect("cargo sets the architecture");
    let is_kept = |name: &str| BACK_ENDS.contains(&name) || HOST_BACK_ENDS.contains(&(architecture.as_str(), name));
    let omitted = config.query(&["--targets-built"]).into_iter().filter(|name| !is_kept(name));
    let mut compiler = cc::Build::new().cpp(true).opt_level(1).debug(false).warnings(false).get_compiler().to_command();
    compiler.args(config.query(&["--cxxflags"]));
    compiler.arg(format!("-DOMITTED_BACK_ENDS={}", omitted.map(|name| format!("OMIT({name})")).collect::<String>()));
    let status = compiler.args(["-c", SHIM, "-o"]).arg(&object).status();
    assert!(status.is_ok_and(|status| status.success()), "cannot compile {SHIM}: utils/setup installs what it needs");
    object
}
