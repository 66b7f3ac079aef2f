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

/// Some systems ship the C library's archives in a package of their own.
fn is_installed(archive: &str) -> bool {
    let linker = env::var_os("RUSTC_LINKER").unwrap_or("cc".into());
    let found = Command::new(linker).arg(format!("-print-file-name={archive}")).output();
    found.is_ok_and(|output| output.stdout.starts_with(b"/"))
}
