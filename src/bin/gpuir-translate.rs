//! Stands in for `mlir-translate --mlir-to-llvmir`.

fn main() -> std::process::ExitCode {
    gpuir::cli::translate()
}
