//! An `opt` program of one's own: all of `gpuir-opt`, and one more pass.
//!
//!     cargo run --example opt -- examples/products.mlir --multiply-by-shifting

use gpuir::ops::arith;
use gpuir::{Error, Literal, OpId, Pass, PassContext, Pattern};

fn shift(pass: &mut PassContext, id: OpId) -> Result<(), Error> {
    let op = pass.get(id)?;
    let (value, ty) = (op.operand(0)?.id(), op.result(0)?.ty());
    let Some(Literal::Int(factor @ 2..)) = op.operand(1)?.constant() else { return Ok(()) };
    if factor.count_ones() == 1 {
        let bits = pass.value(arith::constant(factor.ilog2()).result(ty))?;
        let shifted = pass.value(arith::shli(value, bits))?;
        pass.replace(id, &[shifted])?;
    }
    Ok(())
}

fn main() -> Result<std::process::ExitCode, Error> {
    Pass::of_patterns("multiply-by-shifting", [Pattern::new("arith.muli", shift)])
        .summary("Turns a product with a power of two into a shift.")
        .register()?;
    Ok(gpuir::opt_main())
}
