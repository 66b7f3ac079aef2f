// REQUIRES: codegen
// RUN: gpuir-translate --mlir-to-llvmir %s | diff %S/Inputs/call-intrinsic.ll -

llvm.func @named(%x: f32, %p: !llvm.ptr) {
  %0 = llvm.call_intrinsic "llvm.amdgcn.fract"(%x) {fastmathFlags = #llvm.fastmath<nnan>} : (f32) -> f32
  %1 = llvm.call_intrinsic "llvm.amdgcn.s.getpc"() : () -> i64
  llvm.return
}
