// RUN: gpuir-opt %s --rocdl-attach-target='module=^amd chip=gfx90a O=3 daz correct-sqrt=false l=a.bc,b.bc abi=500' \
// RUN:   --nvvm-attach-target='module=nv$ chip=sm_90 ftz ptxas-cmd-options="-v --maxrregcount 32"' | FileCheck %s
// RUN: gpuir-opt %s --rocdl-attach-target --rocdl-attach-target | FileCheck %s --check-prefix=TWICE
// RUN: gpuir-opt %s --compat=mlir-22 --rocdl-attach-target=abi=400 | FileCheck %s --check-prefix=COMPAT
// RUN: not gpuir-opt %s --rocdl-attach-target=abi=600 2>&1 | FileCheck %s --check-prefix=ABI
// RUN: not gpuir-opt %s --nvvm-attach-target=O=4 2>&1 | FileCheck %s --check-prefix=LEVEL
// RUN: not gpuir-opt %s --nvvm-attach-target='module=a[' 2>&1 | FileCheck %s --check-prefix=REGEX

// CHECK: @amd_only [#rocdl.target<O = 3, chip = "gfx90a", abi = "500", flags = {daz, unsafe_sqrt}, link = ["a.bc", "b.bc"]>] {
// TWICE: @amd_only [#rocdl.target] {
// COMPAT: @amd_only [#rocdl.target<abi = "400">] {
gpu.module @amd_only {
}

// CHECK: @not_amd_but_nv [#nvvm.target, #nvvm.target<chip = "sm_90", flags = {ftz, "ptxas-cmd-options" = ["-v", "--maxrregcount", "32"]}>] {
gpu.module @not_amd_but_nv [#nvvm.target] {
}

// ABI: error: Invalid ABI version, it must be either `400` or `500`. `600` needs --compat=mlir-22.
// LEVEL: error: for the --O option: The optimization level must be a number between 0 and 3.
// REGEX: 'a[' is not a valid regex
