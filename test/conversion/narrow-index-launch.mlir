// RUN: gpuir-opt %s --convert-gpu-to-rocdl='chipset=gfx90a index-bitwidth=32' --gpu-to-llvm --lint | FileCheck %s
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @kernel(%n: index) kernel {
      gpu.return
    }
  }
  // CHECK: %[[NARROW:[0-9]+]] = llvm.trunc %arg0 : i64 to i32
  // CHECK: args(%[[NARROW]] : i32)
  func.func @launch(%n: index) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @device::@kernel blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%n : index)
    return
  }
}
