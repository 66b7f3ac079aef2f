//! Generates the parsers and the built-in definitions from `grammar/`, and links the programs.

mod bake;
mod builders;
mod fields;
mod hooks;
mod index;
mod kinds;
#[path = "../src/lease.rs"]
#[allow(dead_code)]
mod lease;
#[cfg(feature = "codegen")]
mod llvm;
mod startup;
mod typed;

/// As much of the library's `ir` as a definition can hold.
#[path = "../src/ir"]
#[allow(dead_code, unused_imports, clippy::mutable_key_type)]
mod ir {
    pub mod affine;
    mod attribute;
    mod elements;
    mod float_kind;
    pub mod intern;
    mod kinds;
    mod location;
    mod name;
    mod param;
    mod types;

    pub use self::{
        affine::*, attribute::*, elements::*, float_kind::*, kinds::*, location::*, name::*, param::*, types::*,
    };
}

/// The library's compiler of definitions. To it, the files of `grammar/` are a set that is loaded.
#[path = "../src/spec"]
#[allow(dead_code, unused_imports)]
mod spec {
    pub mod definition;

    pub mod built_in {
        use super::definition::index::BuiltIn;

        macro_rules! empty {
            ($($name:ident: $compiled:ty;)*) => {$(
                pub static $name: BuiltIn<$compiled> = BuiltIn { declarations: &[], places: &[0], compiled: &[] };
            )*};
        }

        super::definition::index::with_sorts!(empty);
    }
}

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;
use std::{env, fs};

use spec::definition::notation;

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
    fs::write(out.join("kinds.rs"), kinds::all(&declarations))?;
    fs::write(out.join("fields.rs"), typed::field_names(&declarations))?;
    fs::write(out.join("cases.rs"), typed::enums(&declarations))?;
    fs::write(out.join("builders.rs"), builders::all(&declarations))?;
    fs::write(out.join("built_in.rs"), index::tables(&declarations)?)?;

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
