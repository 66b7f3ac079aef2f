//! The language server.

fn main() -> std::process::ExitCode {
    gpuir::cli::lsp()
}
