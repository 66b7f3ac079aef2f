// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

// CHECK: module {
// CHECK-LABEL: func.func @tensors(
// CHECK-SAME: %[[ARG0:.*]]: tensor<?xf32> {bufferization.access = "read", bufferization.writable = false}, %[[ARG1:.*]]: index) {
// CHECK-NEXT: %[[ALLOC_TENSOR:.*]] = bufferization.alloc_tensor(%[[ARG1]]) size_hint=%[[ARG1]] {memory_space = 3 : i64} : tensor<?xf32>
// CHECK-NEXT: %[[ALLOC_TENSOR_1:.*]] = bufferization.alloc_tensor() copy(%[[ARG0]]) : tensor<?xf32>
// CHECK-NEXT: %[[MATERIALIZE_IN_DESTINATION:.*]] = bufferization.materialize_in_destination %[[ALLOC_TENSOR_1]] in %[[ALLOC_TENSOR]] : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: bufferization.dealloc_tensor %[[MATERIALIZE_IN_DESTINATION]] : tensor<?xf32>
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @tensors(%t: tensor<?xf32> {bufferization.access = "read", bufferization.writable = false}, %n: index) {
  %0 = bufferization.alloc_tensor(%n) size_hint = %n {memory_space = 3} : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  %2 = bufferization.materialize_in_destination %1 in %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.dealloc_tensor %2 : tensor<?xf32>
  return
}

// CHECK-LABEL: func.func @buffers(
// CHECK-SAME: %[[ARG0:.*]]: memref<5xf32>, %[[ARG1:.*]]: i1) {
// CHECK-NEXT: %[[TO_TENSOR:.*]] = bufferization.to_tensor %[[ARG0]] restrict writable : memref<5xf32> to tensor<5xf32>
// CHECK-NEXT: %[[TO_BUFFER:.*]] = bufferization.to_buffer %[[TO_TENSOR]] read_only : tensor<5xf32> to memref<5xf32, strided<[?]>>
// CHECK-NEXT: bufferization.materialize_in_destination %[[TO_TENSOR]] in restrict writable %[[ARG0]] : (tensor<5xf32>, memref<5xf32>) -> ()
// CHECK-NEXT: %[[CLONE:.*]] = bufferization.clone %[[ARG0]] {bufferization.manual_deallocation} : memref<5xf32> to memref<5xf32>
// CHECK-NEXT: %[[DEALLOC:.*]] = bufferization.dealloc (%[[CLONE]] : memref<5xf32>) if (%[[ARG1]]) retain (%[[ARG0]] : memref<5xf32>)
// CHECK-NEXT: bufferization.dealloc
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @buffers(%m: memref<5xf32>, %owned: i1) {
  %0 = bufferization.to_tensor %m restrict writable : memref<5xf32> to tensor<5xf32>
  %1 = bufferization.to_buffer %0 read_only : tensor<5xf32> to memref<5xf32, strided<[?]>>
  bufferization.materialize_in_destination %0 in restrict writable %m : (tensor<5xf32>, memref<5xf32>) -> ()
  %2 = bufferization.clone %m {bufferization.manual_deallocation} : memref<5xf32> to memref<5xf32>
  %3 = bufferization.dealloc (%2 : memref<5xf32>) if (%owned) retain (%m : memref<5xf32>)
  bufferization.dealloc
  return
}
