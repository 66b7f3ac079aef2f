// REQUIRES: codegen
// RUN: gpuir-opt %s --gpu-module-to-binary=format=bin --verify-diagnostics

gpu.module @assembly [#nvvm.target<chip = "sm_80">] {
  llvm.func @run() attributes {gpu.kernel, nvvm.kernel} {
    llvm.inline_asm has_side_effects "membar.gl;", "" : () -> ()
    // expected-error @below {{in function 'run': frobnicate.b32;}}
    llvm.inline_asm has_side_effects "frobnicate.b32;", "" : () -> ()
    llvm.return
  }
}
