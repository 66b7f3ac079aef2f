// RUN: gpuir-opt %s --eliminate-empty-tensors --verify-results | FileCheck %s
// RUN: gpuir-opt %s --empty-tensor-to-alloc-tensor --verify-results | FileCheck %s --check-prefix=ALLOC

// CHECK-LABEL: @into_slice(
// CHECK: %[[PLACE:.*]] = tensor.extract_slice %arg0[1] [2] [1]
// CHECK: linalg.fill {{.*}} outs(%[[PLACE]]
// ALLOC-LABEL: @into_slice(
// ALLOC-NEXT: bufferization.alloc_tensor() : tensor<2xi32>
func.func @into_slice(%t: tensor<4xi32>, %x: i32) -> tensor<4xi32> {
  %empty = tensor.empty() : tensor<2xi32>
  %part = linalg.fill ins(%x : i32) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  %0 = tensor.insert_slice %part into %t[1] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @into_buffer(
// CHECK: %[[PLACE:.*]] = bufferization.to_tensor %arg0 restrict writable
// CHECK: linalg.fill {{.*}} outs(%[[PLACE]]
// ALLOC-LABEL: @into_buffer(
// ALLOC: bufferization.alloc_tensor(%{{.*}}) : tensor<?xi32>
func.func @into_buffer(%m: memref<?xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xi32>
  %empty = tensor.empty(%size) : tensor<?xi32>
  %all = linalg.fill ins(%x : i32) outs(%empty : tensor<?xi32>) -> tensor<?xi32>
  bufferization.materialize_in_destination %all in restrict writable %m : (tensor<?xi32>, memref<?xi32>) -> ()
  return
}
