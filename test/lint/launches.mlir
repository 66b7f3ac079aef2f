// RUN: gpuir-opt %s --lint --split-input-file --verify-diagnostics

module attributes {gpu.container_module} {
  gpu.module @device [#nvvm.target<chip = "sm_80">] {
    gpu.func @any() kernel {
      gpu.return
    }
    // expected-note @below {{see the kernel}}
    gpu.func @promised() kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
      gpu.return
    }
    // expected-note @below {{see the kernel}}
    llvm.func @narrow(%n: i32) attributes {gpu.kernel, nvvm.kernel} {
      llvm.return
    }
  }
  func.func @launches(%n: i64) {
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %many = arith.constant 70000 : index
    %bytes = arith.constant 200000 : i32
    gpu.launch_func @device::@any blocks in (%many, %c1, %c1) threads in (%c64, %c1, %c1)
    // expected-error @below {{4096}}
    gpu.launch_func @device::@any blocks in (%c1, %c1, %c1) threads in (%c64, %c64, %c1)
    // expected-error @below {{65535}}
    gpu.launch_func @device::@any blocks in (%c1, %c1, %many) threads in (%c1, %c1, %c1)
    // expected-error @below {{200000 bytes of dynamic}}
    gpu.launch_func @device::@any blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) dynamic_shared_memory_size %bytes
    // expected-error @below {{cluster}}
    gpu.launch_func @device::@any clusters in (%c64, %c1, %c1) blocks in (%c64, %c1, %c1) threads in (%c1, %c1, %c1)
    // expected-error @below {{known_block_size}}
    gpu.launch_func @device::@promised blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1)
    // expected-error @below {{passes 'i64' as argument 0, where the kernel takes 'i32'}}
    gpu.launch_func @device::@narrow blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%n : i64)
    return
  }
}
