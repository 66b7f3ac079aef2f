//! Stands in for `mlir-runner`.

fn main() -> std::process::ExitCode {
    gpuir::cli::runner()
}
