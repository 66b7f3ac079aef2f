//! Simulating and compiling through the public API. python/tests has the rest, on top of the same calls.

use gpuir::{Argument, Array, Error, ErrorKind, Launch, Module, SimulateOptions, interruptible};

const SAXPY: &str = include_str!("../../examples/kernels/fn-any-saxpy.mlir");

fn simulate<const N: usize>(text: &str, name: &str, arguments: [Argument; N]) -> Result<(), Error> {
    let mut options = SimulateOptions::default();
    options.launch = Some(Launch::new([1, 1, 1], [2, 1, 1]));
    Module::parse(text)?.simulate(name, arguments, &options, &mut std::io::sink()).map(drop)
}

#[test]
fn simulates_on_views_of_slices() -> Result<(), Error> {
    let (x, mut y) = ([1.0f32, 2.0, 3.0], [10.0f32; 6]);
    let backwards = Array::new(&mut y).view(5, &[3], &[-2])?;
    simulate(SAXPY, "saxpy::saxpy", [2.into(), Array::read_only(&x).into(), backwards.into()])?;
    assert_eq!(y, [10.0, 16.0, 10.0, 14.0, 10.0, 12.0]);
    assert!(Array::new(&mut y).view(0, &[4], &[2]).is_err() && Array::new(&mut y).reshape(&[4, 2]).is_err());
    assert!(Array::new(&mut y).view(0, &[usize::MAX], &[isize::MAX]).is_err());

    let short = simulate(SAXPY, "saxpy", [2.into(), Array::read_only(&x).into(), Array::new(&mut y[..2]).into()]);
    assert_eq!((short.unwrap_err().kind(), y[0]), (ErrorKind::Fault("out-of-bounds"), 10.0));
    let written = simulate(SAXPY, "saxpy", [2.into(), Array::read_only(&x).into(), Array::read_only(&x).into()]);
    assert!(written.unwrap_err().to_string().contains("writes a constant"));
    Ok(())
}

#[test]
fn a_long_call_can_be_interrupted() {
    let text = "gpu.module @m { gpu.func @count(%n: index) kernel {
        %one = arith.constant 1 : index
        scf.for %i = %one to %n step %one {}
        gpu.return
    }}";
    let outcome = interruptible(|| true, || simulate(text, "count", [i64::MAX.into()]));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Interrupted);
    assert!(simulate(text, "count", [9.into()]).is_ok());
}

#[cfg(feature = "codegen")]
#[test]
fn threads_compile_one_module_at_once() {
    let (module, mut options) = (Module::parse(SAXPY).unwrap(), gpuir::CompileOptions::new(&["gfx942", "sm_80"]));
    options.format = gpuir::ObjectFormat::Assembly;
    let compile = || module.compile(&options).unwrap().binaries;
    let all = std::thread::scope(|scope| [0; 4].map(|_| scope.spawn(compile)).map(|thread| thread.join().unwrap()));
    for [amd, nvidia] in all.iter().map(|binaries| [&binaries[0], &binaries[1]]) {
        assert_eq!((amd.chip(), nvidia.chip(), amd.bytes()), ("gfx942", "sm_80", all[0][0].bytes()));
        assert_eq!(nvidia.parameters("saxpy4").unwrap()[1].to_string(), "memref<?xf32>");
    }
}
