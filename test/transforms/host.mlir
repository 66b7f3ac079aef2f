// RUN: gpuir-opt %s --gpu-map-parallel-loops | FileCheck %s --check-prefix=MAP
// RUN: gpuir-opt %s --gpu-map-parallel-loops=mapping-policy=innermost-first | FileCheck %s --check-prefix=INNER
// RUN: gpuir-opt %s --gpu-map-parallel-loops --convert-parallel-loops-to-gpu | FileCheck %s --check-prefix=LAUNCH
// RUN: gpuir-opt %s --gpu-map-parallel-loops --convert-parallel-loops-to-gpu --gpu-launch-sink-index-computations \
// RUN:   --gpu-kernel-outlining --gpu-async-region | FileCheck %s --check-prefix=KERNEL

func.func private @scale(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32
  return %y : f32
}

// MAP: {mapping = [#gpu.loop_dim_map<processor = thread_x,
// MAP: {mapping = [#gpu.loop_dim_map<processor = block_x,
// MAP-SAME: processor = block_y,
// INNER: {mapping = [#gpu.loop_dim_map<processor = block_y,
// INNER-SAME: processor = block_x,

// The last tile is short, so threads past its end are turned away.
// LAUNCH: gpu.launch blocks
// LAUNCH: affine.min
// LAUNCH: arith.cmpi slt
// LAUNCH-NEXT: scf.if
// LAUNCH-NOT: scf.parallel

// KERNEL: module attributes {gpu.container_module}
// KERNEL: %[[START:[0-9]+]] = gpu.wait async
// KERNEL-NEXT: %[[DONE:[0-9]+]] = gpu.launch_func async [%[[START]]] @tiles_kernel::@tiles_kernel
// KERNEL-SAME: args(%arg1 : index, %arg0 : memref<?x8xf32>)
// KERNEL-NEXT: gpu.wait [%[[DONE]]]
// KERNEL: gpu.module @tiles_kernel
// KERNEL: gpu.return
// KERNEL: func.func private @scale
func.func @tiles(%m: memref<?x8xf32>, %rows: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c32 = arith.constant 32 : index
  scf.parallel (%tile, %j) = (%c0, %c0) to (%rows, %c8) step (%c32, %c1) {
    %height = affine.min affine_map<(d0)[s0] -> (32, s0 - d0)>(%tile)[%rows]
    scf.parallel (%i) = (%c0) to (%height) step (%c1) {
      %row = arith.addi %tile, %i : index
      %x = memref.load %m[%row, %j] : memref<?x8xf32>
      %y = func.call @scale(%x) : (f32) -> f32
      memref.store %y, %m[%row, %j] : memref<?x8xf32>
    }
  }
  return
}
