//! Stands in for `mlir-opt`.

fn main() -> std::process::ExitCode {
    gpuir::cli::opt()
}
