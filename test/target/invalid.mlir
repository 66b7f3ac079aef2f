// REQUIRES: codegen
// RUN: gpuir-opt %s --gpu-module-to-binary=format=isa --split-input-file --verify-diagnostics

// expected-error @below {{the module has no target attributes}}
gpu.module @untargeted {
}

// -----

// LLVM aborts on this, which ends only the worker. The faults of the other targets are reported too.
// expected-error @below {{unknown chip 'gfx90b'}}
gpu.module @abort [#rocdl.target<chip = "gfx1100">, #rocdl.target<chip = "gfx90b">, #rocdl.target<chip = "gfx900">] {
  llvm.func @time(%out: !llvm.ptr<1>) attributes {gpu.kernel, rocdl.kernel} {
    // expected-error @below {{Cannot select: intrinsic %llvm.amdgcn.s.memtime (compiling for gfx1100)}}
    %time = llvm.call_intrinsic "llvm.amdgcn.s.memtime"() : () -> i64
    llvm.store %time, %out : i64, !llvm.ptr<1>
    llvm.return
  }
}

// -----

gpu.module @assembly [#rocdl.target<chip = "gfx90a">] {
  llvm.func @run() attributes {gpu.kernel, rocdl.kernel} {
    llvm.inline_asm has_side_effects "s_nop 0", "" : () -> ()
    // expected-error @below {{the assembler failed}}
    llvm.inline_asm has_side_effects "v_frobnicate 1", "" : () -> ()
    llvm.return
  }
}

// -----

gpu.module @undefined [#nvvm.target<chip = "sm_80">] {
  llvm.func @__ocml_sin_f32(f32) -> f32
  llvm.func @run(%x: f32) attributes {gpu.kernel, nvvm.kernel} {
    // expected-warning @below {{undefined function '__ocml_sin_f32': it is in ROCm's ocml.bc}}
    %y = llvm.call @__ocml_sin_f32(%x) : (f32) -> f32
    llvm.return
  }
}
