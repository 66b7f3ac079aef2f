#[cfg(feature = "codegen")]
mod llvm;

fn main() {
    #[cfg(feature = "codegen")]
    llvm::link_worker();
}
