// RUN: gpuir-opt %s --lint --split-input-file --verify-diagnostics
// RUN: not gpuir-opt %s --lint --split-input-file 2>&1 | FileCheck %s
// Parsing and verifying alone stay as MLIR's.
// RUN: gpuir-opt %s --split-input-file

// CHECK: did you mean 'gfx942'?
// CHECK: did you mean 'xnack'?
// CHECK: did you mean 'amdgcn-amd-amdhsa'?
// expected-error @below {{unknown chip 'gfx9420'}}
// expected-error @below {{unknown feature 'xnak'}}
// expected-error @below {{unknown triple 'amdgcn-amd-amdhas'}}
// expected-error @below {{the feature 'ptx80' must start with '+' or '-'}}
gpu.module @names [#rocdl.target<chip = "gfx9420">, #rocdl.target<features = "+xnak">, #rocdl.target<triple = "amdgcn-amd-amdhas">, #nvvm.target<features = "ptx80">] {
}

// -----

// CHECK: did you mean 'unsafe_math'?
// expected-warning @below {{unknown flag 'unsafe_maths' has no effect}}
// expected-warning @below {{'no_wave64' does not apply to gfx90a}}
gpu.module @flags [#rocdl.target<flags = {unsafe_maths}>, #rocdl.target<chip = "gfx90a", flags = {no_wave64}>] {
}

// -----

// expected-error @below {{the chip 'sm_80' is NVIDIA's}}
// expected-error @below {{the chip 'cayman' is of the r600 family}}
// expected-error @below {{gfx1100 has no setting 'xnack+'}}
// expected-error @below {{'xnack' is turned both on and off}}
gpu.module @chips [#rocdl.target<chip = "sm_80">, #rocdl.target<chip = "cayman">, #rocdl.target<chip = "gfx1100:xnack+">, #rocdl.target<chip = "gfx90a:xnack+", features = "-xnack">] {
}

// -----

// expected-error @below {{'+wavefrontsize32' does not apply to gfx90a, whose wave size is always 64}}
// expected-error @below {{'+wavefrontsize32' and 'wave64' ask for different wave sizes}}
// expected-error @below {{PTX version 6.0 does not support target 'sm_90', which needs 7.8}}
gpu.module @settings [#rocdl.target<chip = "gfx90a", features = "+wavefrontsize32">, #rocdl.target<chip = "gfx1100", features = "+wavefrontsize32", flags = {wave64}>, #nvvm.target<chip = "sm_90", features = "+ptx60">] {
}

// -----

gpu.module @valid [#rocdl.target<chip = "gfx942:sramecc+:xnack-">, #rocdl.target<chip = "gfx11-generic">, #rocdl.target<chip = "fiji">] {
}
