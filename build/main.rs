//! Generates the parsers and the index of definitions from `grammar/`, and links the programs.

mod builders;
mod fields;
mod index;
#[cfg(feature = "codegen")]
mod llvm;
#[path = "../src/spec/notation.rs"]
mod notation;
mod startup;
mod typed;

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=grammar");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    lalrpop::Configuration::new().set_in_dir("grammar").set_out_dir(&out).process()?;

    let mut paths = fs::read_dir("grammar")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ops"));
    let locate = |path: &PathBuf, (line, message)| format!("{}:{line}: {message}", path.display());
    let mut files = Vec::new();
    for path in &paths {
        files.push(notation::read(&fs::read_to_string(path)?).map_err(|error| locate(path, error))?);
    }
    let (known, mut declarations) = (files.iter().flatten().collect::<Vec<_>>(), Vec::new());
    for (path, file) in paths.iter().zip(&files) {
        declarations.extend(notation::expand(file, &known).map_err(|error| locate(path, error))?);
    }
    fs::write(out.join("index.rs"), index::tables(&declarations)?)?;
    fs::write(out.join("fields.rs"), typed::field_names(&declarations))?;
    fs::write(out.join("cases.rs"), typed::enums(&declarations))?;
    fs::write(out.join("builders.rs"), builders::all(&declarations))?;
    fs::write(out.join("hooks.rs"), index::hooks(&declarations))?;

    println!("cargo::rustc-env=GPUIR_WORKER_BUILD={:016x}", worker_digest()?);
    startup::link_programs(&out)?;
    #[cfg(feature = "codegen")]
    llvm::link_worker();
    Ok(())
}

/// Tells a worker from one that was built of other sources.
fn worker_digest() -> std::io::Result<u64> {
    let mut paths =
        fs::read_dir("src/bin/gpuir-codegen")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.push("src/target/worker/protocol.rs".into());
    paths.sort();
    let mut hasher = DefaultHasher::new();
    for path in paths {
        println!("cargo::rerun-if-changed={}", path.display());
        hasher.write(&fs::read(path)?);
    }
    Ok(hasher.finish())
}
