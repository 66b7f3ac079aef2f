// RUN: gpuir-opt %s --canonicalize | FileCheck %s

// CHECK: module {
// CHECK-LABEL: func.func @round_trips(
// CHECK-SAME: %[[ARG0:.*]]: tensor<?xf32>, %[[ARG1:.*]]: memref<?xf32>, %[[ARG2:.*]]: memref<?xf32, strided<[?]>>) -> (tensor<?xf32>, memref<?xf32>, memref<?xf32, strided<[?]>>, memref<?xf32>) {
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[CAST:.*]] = memref.cast %[[ARG1]] : memref<?xf32> to memref<?xf32, strided<[?]>>
// CHECK-NEXT: %[[DIM:.*]] = memref.dim %[[ARG2]], %[[C0]] : memref<?xf32, strided<[?]>>
// CHECK-NEXT: %[[ALLOC:.*]] = memref.alloc(%[[DIM]]) : memref<?xf32>
// CHECK-NEXT: memref.copy %[[ARG2]], %[[ALLOC]] : memref<?xf32, strided<[?]>> to memref<?xf32>
// CHECK-NEXT: return %[[ARG0]], %[[ARG1]], %[[CAST]], %[[ALLOC]] : tensor<?xf32>, memref<?xf32>, memref<?xf32, strided<[?]>>, memref<?xf32>
// CHECK-NEXT: }
func.func @round_trips(%t: tensor<?xf32>, %m: memref<?xf32>, %s: memref<?xf32, strided<[?]>>) -> (tensor<?xf32>, memref<?xf32>, memref<?xf32, strided<[?]>>, memref<?xf32>) {
  %0 = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %1 = bufferization.to_tensor %0 : memref<?xf32> to tensor<?xf32>
  %2 = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %3 = bufferization.to_buffer %2 : tensor<?xf32> to memref<?xf32>
  %4 = bufferization.to_buffer %2 : tensor<?xf32> to memref<?xf32, strided<[?]>>
  %5 = bufferization.to_tensor %s : memref<?xf32, strided<[?]>> to tensor<?xf32>
  %6 = bufferization.to_buffer %5 : tensor<?xf32> to memref<?xf32>
  return %1, %3, %4, %6 : tensor<?xf32>, memref<?xf32>, memref<?xf32, strided<[?]>>, memref<?xf32>
}

// CHECK-LABEL: func.func @reads(
// CHECK-SAME: %[[ARG0:.*]]: tensor<?xf32>, %[[ARG1:.*]]: memref<?xf32>, %[[ARG2:.*]]: index) -> (f32, index, index) {
// CHECK-NEXT: %[[EXTRACTED:.*]] = tensor.extract %[[ARG0]][%[[ARG2]]] : tensor<?xf32>
// CHECK-NEXT: %[[DIM:.*]] = tensor.dim %[[ARG0]], %[[ARG2]] : tensor<?xf32>
// CHECK-NEXT: %[[DIM_0:.*]] = memref.dim %[[ARG1]], %[[ARG2]] : memref<?xf32>
// CHECK-NEXT: return %[[EXTRACTED]], %[[DIM]], %[[DIM_0]] : f32, index, index
// CHECK-NEXT: }
func.func @reads(%t: tensor<?xf32>, %m: memref<?xf32>, %i: index) -> (f32, index, index) {
  %0 = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %1 = memref.load %0[%i] : memref<?xf32>
  %2 = memref.dim %0, %i : memref<?xf32>
  %3 = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %4 = tensor.dim %3, %i : tensor<?xf32>
  return %1, %2, %4 : f32, index, index
}

// CHECK-LABEL: func.func @buffer_of_cast(
// CHECK-SAME: %[[ARG0:.*]]: tensor<5xf32>) -> memref<?xf32, 1> {
// CHECK-NEXT: %[[TO_BUFFER:.*]] = bufferization.to_buffer %[[ARG0]] read_only : tensor<5xf32> to memref<5xf32, 1>
// CHECK-NEXT: %[[CAST:.*]] = memref.cast %[[TO_BUFFER]] : memref<5xf32, 1> to memref<?xf32, 1>
// CHECK-NEXT: return %[[CAST]] : memref<?xf32, 1>
// CHECK-NEXT: }
func.func @buffer_of_cast(%t: tensor<5xf32>) -> memref<?xf32, 1> {
  %0 = tensor.cast %t : tensor<5xf32> to tensor<?xf32>
  %1 = bufferization.to_buffer %0 read_only : tensor<?xf32> to memref<?xf32, 1>
  return %1 : memref<?xf32, 1>
}

// CHECK-LABEL: func.func @sizes(
// CHECK-SAME: %[[ARG0:.*]]: index) -> (tensor<?x?xf32>, index) {
// CHECK-NEXT: %[[ALLOC_TENSOR:.*]] = bufferization.alloc_tensor(%[[ARG0]]) : tensor<1x?xf32>
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast %[[ALLOC_TENSOR]] : tensor<1x?xf32> to tensor<?x?xf32>
// CHECK-NEXT: %[[ALLOC_TENSOR_1:.*]] = bufferization.alloc_tensor() copy(%[[CAST]]) : tensor<?x?xf32>
// CHECK-NEXT: return %[[CAST]], %[[ARG0]] : tensor<?x?xf32>, index
// CHECK-NEXT: }
func.func @sizes(%n: index) -> (tensor<?x?xf32>, index) {
  %one = arith.constant 1 : index
  %0 = bufferization.alloc_tensor(%one, %n) : tensor<?x?xf32>
  %1 = bufferization.alloc_tensor() copy(%0) : tensor<?x?xf32>
  %2 = tensor.dim %1, %one : tensor<?x?xf32>
  return %0, %2 : tensor<?x?xf32>, index
}

// CHECK-LABEL: func.func @clone_takes_over(
// CHECK-SAME: ) -> memref<5xf32> {
// CHECK-NEXT: %[[ALLOC:.*]] = memref.alloc() : memref<5xf32>
// CHECK-NEXT: return %[[ALLOC]] : memref<5xf32>
// CHECK-NEXT: }
func.func @clone_takes_over() -> memref<5xf32> {
  %0 = memref.alloc() : memref<5xf32>
  %1 = bufferization.clone %0 : memref<5xf32> to memref<5xf32>
  memref.dealloc %0 : memref<5xf32>
  return %1 : memref<5xf32>
}

// CHECK-LABEL: func.func @clone_outlives_a_possible_alias(
// CHECK-SAME: %[[ARG0:.*]]: memref<5xf32>, %[[ARG1:.*]]: memref<5xf32>, %[[ARG2:.*]]: index) -> f32 {
// CHECK-NEXT: %[[CLONE:.*]] = bufferization.clone %[[ARG0]] : memref<5xf32> to memref<5xf32>
// CHECK-NEXT: memref.dealloc %[[ARG1]] : memref<5xf32>
// CHECK-NEXT: %[[LOAD:.*]] = memref.load %[[CLONE]][%[[ARG2]]] : memref<5xf32>
// CHECK-NEXT: memref.dealloc %[[CLONE]] : memref<5xf32>
// CHECK-NEXT: return %[[LOAD]] : f32
// CHECK-NEXT: }
func.func @clone_outlives_a_possible_alias(%m: memref<5xf32>, %other: memref<5xf32>, %i: index) -> f32 {
  %0 = bufferization.clone %m : memref<5xf32> to memref<5xf32>
  memref.dealloc %other : memref<5xf32>
  %1 = memref.load %0[%i] : memref<5xf32>
  memref.dealloc %0 : memref<5xf32>
  return %1 : f32
}

// CHECK-LABEL: func.func @dealloc(
// CHECK-SAME: %[[ARG0:.*]]: memref<5xf32>, %[[ARG1:.*]]: memref<5xf32>, %[[ARG2:.*]]: i1, %[[ARG3:.*]]: i1) -> (i1, i1, i1) {
// CHECK-NEXT: %[[FALSE:.*]] = arith.constant false
// CHECK-NEXT: %[[ORI:.*]] = arith.ori %[[ARG2]], %[[ARG3]] : i1
// CHECK-NEXT: %[[DEALLOC:.*]] = bufferization.dealloc (%[[ARG0]] : memref<5xf32>) if (%[[ORI]]) retain (%[[ARG1]] : memref<5xf32>)
// CHECK-NEXT: return %[[DEALLOC]], %[[DEALLOC]], %[[FALSE]] : i1, i1, i1
// CHECK-NEXT: }
func.func @dealloc(%a: memref<5xf32>, %b: memref<5xf32>, %p: i1, %q: i1) -> (i1, i1, i1) {
  %no = arith.constant false
  %0:2 = bufferization.dealloc (%a, %a : memref<5xf32>, memref<5xf32>) if (%p, %q) retain (%b, %b : memref<5xf32>, memref<5xf32>)
  %1 = bufferization.dealloc (%b : memref<5xf32>) if (%no) retain (%a : memref<5xf32>)
  %fresh = memref.alloc() : memref<5xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %fresh : memref<5xf32> -> memref<f32>, index, index, index
  bufferization.dealloc (%base : memref<f32>) if (%p)
  return %0#0, %0#1, %1 : i1, i1, i1
}

// The functions from here on keep a meaning that MLIR 22 changes.

// CHECK-LABEL: func.func @memory_space_stays(
// CHECK-SAME: ) -> tensor<?xf32> {
// CHECK-NEXT: %[[ALLOC_TENSOR:.*]] = bufferization.alloc_tensor() {memory_space = 3 : i64} : tensor<6xf32>
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast %[[ALLOC_TENSOR]] : tensor<6xf32> to tensor<?xf32>
// CHECK-NEXT: return %[[CAST]] : tensor<?xf32>
// CHECK-NEXT: }
func.func @memory_space_stays() -> tensor<?xf32> {
  %six = arith.constant 6 : index
  %0 = bufferization.alloc_tensor(%six) {memory_space = 3} : tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: func.func @load_after_store(
// CHECK-SAME: %[[ARG0:.*]]: tensor<5xf32>, %[[ARG1:.*]]: f32, %[[ARG2:.*]]: index) -> f32 {
// CHECK-NEXT: %[[TO_BUFFER:.*]] = bufferization.to_buffer %[[ARG0]] : tensor<5xf32> to memref<5xf32>
// CHECK-NEXT: memref.store %[[ARG1]], %[[TO_BUFFER]][%[[ARG2]]] : memref<5xf32>
// CHECK-NEXT: %[[LOAD:.*]] = memref.load %[[TO_BUFFER]][%[[ARG2]]] : memref<5xf32>
// CHECK-NEXT: return %[[LOAD]] : f32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @load_after_store(%t: tensor<5xf32>, %f: f32, %i: index) -> f32 {
  %0 = bufferization.to_buffer %t : tensor<5xf32> to memref<5xf32>
  memref.store %f, %0[%i] : memref<5xf32>
  %1 = memref.load %0[%i] : memref<5xf32>
  return %1 : f32
}
