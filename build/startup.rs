//! Links the programs so that they start quickly, which is most of a short run.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// The programs that test suites start by the thousand.
const STATIC_PROGRAMS: [&str; 2] = ["gpuir-opt", "gpuir-translate"];
/// The shared libraries that rustc asks for, and the archives that take their places.
const ARCHIVES: [(&str, &str); 3] = [("libc.so", "libc.a"), ("libm.so", "libm.a"), ("libgcc_s.so", "libgcc_eh.a")];

pub fn link_programs(out: &Path) -> Result<(), Box<dyn Error>> {
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" || env::var("CARGO_CFG_TARGET_ENV")? != "gnu" {
        return Ok(());
    }
    // Relocating the tables of definitions and patterns would take a fifth of a short run, and so would loading libc.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    gather_first_functions(out)?;
    if !ARCHIVES.iter().all(|(_, archive)| is_installed(archive)) {
        return Ok(());
    }
    // `crt-static` would hold for the worker too, which loads LLVM. Linker scripts redirect the libraries instead.
    let scripts = out.join("static");
    fs::create_dir_all(&scripts)?;
    for (shared, archive) in ARCHIVES {
        fs::write(scripts.join(shared), format!("INPUT(-l:{archive})\n"))?;
    }
    for program in STATIC_PROGRAMS {
        println!("cargo::rustc-link-arg-bin={program}=-static");
        println!("cargo::rustc-link-arg-bin={program}=-L{}", scripts.display());
    }
    Ok(())
}

/// Puts the functions that most runs need side by side, so that fewer pages are mapped. One that is missing from the
/// list, or no longer exists, costs only a little time.
fn gather_first_functions(out: &Path) -> Result<(), Box<dyn Error>> {
    // lld and GNU ld read such a script, but mold and gold do not.
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let has_own_linker = env::var_os("RUSTC_LINKER").is_some() || flags.contains("link");
    if has_own_linker || env::var("PROFILE")? != "release" {
        return Ok(());
    }
    let names = include_str!("first-functions.txt").lines().filter(|line| !line.starts_with('#'));
    let gathered = |section: &str, kinds: &[&str]| {
        let inputs = |name| kinds.iter().map(|kind| format!(" {kind}.{name}17h*")).collect::<String>();
        let patterns: String = names.clone().map(|name| format!("*({})\n", inputs(name))).collect();
        format!("SECTIONS {{ {section}.first : {{\n{patterns}}} }} INSERT BEFORE {section};\n")
    };
    let script = out.join("first-functions.ld");
    // A function's read-only data are its jump tables.
    let (code, tables) = ([".text", ".text.unlikely"], [".rodata", ".rodata.unlikely"]);
    fs::write(&script, gathered(".text", &code) + &gathered(".rodata", &tables))?;
    for program in STATIC_PROGRAMS {
        println!("cargo::rustc-link-arg-bin={program}=-T{}", script.display());
    }
    Ok(())
}

/// Some systems ship the C library's archives in a package of their own.
fn is_installed(archive: &str) -> bool {
    let linker = env::var_os("RUSTC_LINKER").unwrap_or("cc".into());
    let found = Command::new(linker).arg(format!("-print-file-name={archive}")).output();
    found.is_ok_and(|output| output.stdout.starts_with(b"/"))
}
