// REQUIRES: codegen
// RUN: gpuir-opt %s --convert-gpu-to-nvvm=allowed-dialects=arith | FileCheck %s --check-prefix=ALLOWED
// RUN: gpuir-opt %s --convert-gpu-to-rocdl='chipset=gfx90a allowed-dialects=arith' | FileCheck %s --check-prefix=ALLOWED
// RUN: gpuir-opt %s --convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv \
// RUN:   --gpu-to-llvm='use-bare-pointers-for-host use-bare-pointers-for-kernels' | FileCheck %s --check-prefix=HOST
// RUN: gpuir-opt %s --gpu-lower-to-rocdl-pipeline='chip=gfx90a opt-level=1 kernel-bare-ptr-calling-convention' \
// RUN:   | FileCheck %s --check-prefix=KERNEL
// RUN: gpuir-opt %s \
// RUN:   --gpu-lower-to-nvvm-pipeline='cubin-format=isa opt-level=1 kernel-bare-ptr-calling-convention' \
// RUN:   | FileCheck %s --check-prefix=KERNEL

// ALLOWED:      memref.load
// ALLOWED-NEXT: llvm.fadd
// ALLOWED-NEXT: memref.store
// HOST:         llvm.func @main(%arg0: !llvm.ptr) {
// KERNEL:       gpu.binary {{.*}}.target<O = 1
// KERNEL:       gpu.launch_func {{.*}} args(%{{[a-z0-9]+}} : !llvm.ptr)
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @double(%cell: memref<f32>) kernel {
      %x = memref.load %cell[] : memref<f32>
      %y = arith.addf %x, %x : f32
      memref.store %y, %cell[] : memref<f32>
      gpu.return
    }
  }
  func.func @main(%cell: memref<f32>) {
    %one = arith.constant 1 : index
    gpu.launch_func @device::@double blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%cell : memref<f32>)
    return
  }
}
