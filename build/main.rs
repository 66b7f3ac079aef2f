//! Generates the parsers and the index of definitions from `grammar/`, and links the worker.

#[cfg(feature = "codegen")]
mod llvm;

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=grammar");
    lalrpop::Configuration::new().set_in_dir("grammar").set_out_dir(std::env::var("OUT_DIR")?).process()?;

    #[cfg(feature = "codegen")]
    llvm::link_worker();
    Ok(())
}
