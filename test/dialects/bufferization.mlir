// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

func.func @tensors(%t: tensor<?xf32> {bufferization.access = "read", bufferization.writable = false}, %n: index) {
  %0 = bufferization.alloc_tensor(%n) size_hint = %n {memory_space = 3} : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  %2 = bufferization.materialize_in_destination %1 in %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.dealloc_tensor %2 : tensor<?xf32>
  return
}

func.func @buffers(%m: memref<5xf32>, %owned: i1) {
  %0 = bufferization.to_tensor %m restrict writable : memref<5xf32> to tensor<5xf32>
  %1 = bufferization.to_buffer %0 read_only : tensor<5xf32> to memref<5xf32, strided<[?]>>
  bufferization.materialize_in_destination %0 in restrict writable %m : (tensor<5xf32>, memref<5xf32>) -> ()
  %2 = bufferization.clone %m {bufferization.manual_deallocation} : memref<5xf32> to memref<5xf32>
  %3 = bufferization.dealloc (%2 : memref<5xf32>) if (%owned) retain (%m : memref<5xf32>)
  bufferization.dealloc
  return
}
