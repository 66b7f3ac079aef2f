// REQUIRES: codegen
// RUN: gpuir-opt %s --gpu-module-to-binary=format=isa --split-input-file --verify-diagnostics

// expected-error @below {{the module has no target attributes}}
gpu.module @untargeted {
}

// -----

// The faults of all targets are reported.
// expected-error @below {{unknown chip 'gfx90b'; did you mean}}
// expected-error @below {{unknown feature 'xnak'; did you mean 'xnack'?}}
// expected-error @below {{the triple 'x86_64' must start with 'nvptx64' or 'nvptx'}}
gpu.module @names [#rocdl.target<chip = "gfx90b">, #rocdl.target<features = "+xnak">, #nvvm.target<triple = "x86_64">] {
}

// -----

// expected-error @below {{'+wavefrontsize32' does not apply to gfx90a, whose wave size is always 64}}
// expected-error @below {{'+wavefrontsize32' and 'wave64' ask for different wave sizes}}
gpu.module @waves [#rocdl.target<chip = "gfx90a", features = "+wavefrontsize32">, #rocdl.target<chip = "gfx1100", features = "+wavefrontsize32", flags = {wave64}>] {
}

// -----

// expected-warning @below {{'no_wave64' does not apply to gfx90a}}
gpu.module @harmless [#rocdl.target<chip = "gfx90a", flags = {no_wave64}>] {
}

// -----

// LLVM aborts on this, which ends only the worker.
// expected-error @below {{Cannot select: intrinsic %llvm.amdgcn.mfma.f32.4x4x1f32 (compiling for gfx1100)}}
gpu.module @missing_instruction [#rocdl.target<chip = "gfx1100">] {
  llvm.func @product(%out: !llvm.ptr<1>, %a: f32, %c: vector<4xf32>) attributes {gpu.kernel, rocdl.kernel} {
    %zero = llvm.mlir.constant(0 : i32) : i32
    %d = llvm.call_intrinsic "llvm.amdgcn.mfma.f32.4x4x1f32"(%a, %a, %c, %zero, %zero, %zero) : (f32, f32, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
    llvm.store %d, %out : vector<4xf32>, !llvm.ptr<1>
    llvm.return
  }
}
