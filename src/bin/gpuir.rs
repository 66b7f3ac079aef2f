//! The everyday commands: compile, run, inspect and the like.

fn main() -> std::process::ExitCode {
    gpuir::cli::gpuir()
}
