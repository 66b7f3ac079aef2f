// REQUIRES: codegen
// RUN: gpuir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_90 cubin-format=isa" | FileCheck %s
// RUN: gpuir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_90 cubin-features=+ptx85 cubin-format=isa" | FileCheck %s --check-prefix=GIVEN
// RUN: not gpuir-opt %s --gpu-lower-to-nvvm-pipeline=cubin-chip=gfx90a 2>&1 | FileCheck %s --check-prefix=AMD

// AMD: 'gfx90a' is no NVIDIA chip

// CHECK: gpu.binary @plain
// CHECK-SAME: .version 7.8
// CHECK-SAME: shfl.sync
// GIVEN: .version 8.5
gpu.module @plain {
  gpu.func @sum(%values: memref<32xf32>) kernel {
    %lane = gpu.lane_id
    %value = memref.load %values[%lane] : memref<32xf32>
    %sum = gpu.subgroup_reduce add %value uniform : (f32) -> f32
    memref.store %sum, %values[%lane] : memref<32xf32>
    gpu.return
  }
}

// CHECK: gpu.binary @newer
// CHECK-SAME: .version 8.3
// CHECK-SAME: bar.arrive
// GIVEN: .version 8.5
gpu.module @newer {
  gpu.func @publish(%threads: i32) kernel {
    nvvm.fence.proxy.release <gpu>
    nvvm.barrier.arrive number_of_threads = %threads
    gpu.return
  }
}
