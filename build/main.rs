//! Generates the parsers and the index of definitions from `grammar/`, and links the worker.

mod index;
#[cfg(feature = "codegen")]
mod llvm;
mod notation;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=grammar");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    lalrpop::Configuration::new().set_in_dir("grammar").set_out_dir(&out).process()?;

    let mut paths = fs::read_dir("grammar")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    let mut written = Vec::new();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "ops")) {
        let dialect = path.file_stem().unwrap_or_default().to_string_lossy();
        written.extend(notation::read(&dialect, &fs::read_to_string(path)?)?);
    }
    let declarations = notation::expand(&written)?;
    fs::write(out.join("index.rs"), index::tables(&declarations)?)?;
    fs::write(out.join("hooks.rs"), index::hooks(&declarations))?;

    #[cfg(feature = "codegen")]
    llvm::link_worker();
    Ok(())
}
