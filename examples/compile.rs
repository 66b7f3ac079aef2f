//! Compiles a kernel for two AMD chips through the library. It needs the worker, so build that first:
//!
//!     cargo build && cargo run --example compile

use gpuir::{GpuTarget, Module, RocdlTarget};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut module = Module::parse(include_str!("scale.mlir"))?;
    println!("{} ops", module.walk().count());

    let targets = [RocdlTarget::new("gfx90a")?, RocdlTarget::new("gfx1100")?.with_abi("500")?.with_opt_level(3)?];
    module.gpu_module_mut("kernels").ok_or("no such GPU module")?.set_targets(targets.map(GpuTarget::from))?;

    for warning in module.run("builtin.module(gpu-module-to-binary)")? {
        eprintln!("{warning}");
    }
    for object in module.objects() {
        let target = object.target().ok_or("unknown target")?;
        let kernels: Vec<&str> = object.kernel_names().collect();
        println!(
            "@{} for {}: {} bytes, kernels {kernels:?}",
            object.binary_name(),
            target.chip(),
            object.bytes().len()
        );
    }
    Ok(())
}
