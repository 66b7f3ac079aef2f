// What MLIR 22 fails on, though the input says all that is needed.
// REQUIRES: codegen
// RUN: gpuir-opt %s --gpu-module-to-binary=format=isa --split-input-file | FileCheck %s

// CHECK: amdgcn-amd-amdhsa--gfx11-generic
// CHECK-SAME: amdhsa_code_object_version 6
// CHECK-SAME: s_endpgm
gpu.module @generic [#rocdl.target<chip = "gfx11-generic">] {
  llvm.func @run(%x: i32) attributes {gpu.kernel, rocdl.kernel} {
    %one = llvm.mlir.constant(1 : i32) : i32
    %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    llvm.store volatile %x, %slot : i32, !llvm.ptr
    llvm.return
  }
}

// -----

// CHECK: .version 8.0
// CHECK-SAME: cp.async.bulk.commit_group
gpu.module @version [#nvvm.target<chip = "sm_90">] {
  llvm.func @run() attributes {gpu.kernel, nvvm.kernel} {
    nvvm.cp.async.bulk.commit.group
    llvm.return
  }
}

// -----

// CHECK: .version 8.0
// CHECK-SAME: fence.proxy.async
gpu.module @assembly [#nvvm.target<chip = "sm_90">] {
  llvm.func @run() attributes {gpu.kernel, nvvm.kernel} {
    llvm.inline_asm has_side_effects "fence.proxy.async;", "" : () -> ()
    llvm.return
  }
}
