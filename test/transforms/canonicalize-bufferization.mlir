// RUN: gpuir-opt %s --canonicalize | FileCheck %s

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

func.func @reads(%t: tensor<?xf32>, %m: memref<?xf32>, %i: index) -> (f32, index, index) {
  %0 = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %1 = memref.load %0[%i] : memref<?xf32>
  %2 = memref.dim %0, %i : memref<?xf32>
  %3 = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %4 = tensor.dim %3, %i : tensor<?xf32>
  return %1, %2, %4 : f32, index, index
}

func.func @buffer_of_cast(%t: tensor<5xf32>) -> memref<?xf32, 1> {
  %0 = tensor.cast %t : tensor<5xf32> to tensor<?xf32>
  %1 = bufferization.to_buffer %0 read_only : tensor<?xf32> to memref<?xf32, 1>
  return %1 : memref<?xf32, 1>
}

func.func @sizes(%n: index) -> (tensor<?x?xf32>, index) {
  %one = arith.constant 1 : index
  %0 = bufferization.alloc_tensor(%one, %n) : tensor<?x?xf32>
  %1 = bufferization.alloc_tensor() copy(%0) : tensor<?x?xf32>
  %2 = tensor.dim %1, %one : tensor<?x?xf32>
  return %0, %2 : tensor<?x?xf32>, index
}

func.func @clone_takes_over() -> memref<5xf32> {
  %0 = memref.alloc() : memref<5xf32>
  %1 = bufferization.clone %0 : memref<5xf32> to memref<5xf32>
  memref.dealloc %0 : memref<5xf32>
  return %1 : memref<5xf32>
}

func.func @clone_outlives_a_possible_alias(%m: memref<5xf32>, %other: memref<5xf32>, %i: index) -> f32 {
  %0 = bufferization.clone %m : memref<5xf32> to memref<5xf32>
  memref.dealloc %other : memref<5xf32>
  %1 = memref.load %0[%i] : memref<5xf32>
  memref.dealloc %0 : memref<5xf32>
  return %1 : f32
}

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

func.func @memory_space_stays() -> tensor<?xf32> {
  %six = arith.constant 6 : index
  %0 = bufferization.alloc_tensor(%six) {memory_space = 3} : tensor<?xf32>
  return %0 : tensor<?xf32>
}

func.func @load_after_store(%t: tensor<5xf32>, %f: f32, %i: index) -> f32 {
  %0 = bufferization.to_buffer %t : tensor<5xf32> to memref<5xf32>
  memref.store %f, %0[%i] : memref<5xf32>
  %1 = memref.load %0[%i] : memref<5xf32>
  return %1 : f32
}
