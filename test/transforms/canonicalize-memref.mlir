// RUN: gpuir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @allocations(
// CHECK-NEXT: %alloc = memref.alloc(%arg0) : memref<?x4xf32>
// CHECK-NEXT: %cast = memref.cast %alloc : memref<?x4xf32> to memref<?x?xf32>
// CHECK-NEXT: return %cast, %arg0 : memref<?x?xf32>, index
func.func @allocations(%i: index, %x: f32) -> (memref<?x?xf32>, index) {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %0 = memref.alloc(%i, %four) : memref<?x?xf32>
  %1 = memref.dim %0, %zero : memref<?x?xf32>
  %unread = memref.alloc() : memref<f32>
  memref.store %x, %unread[] : memref<f32>
  memref.dealloc %unread : memref<f32>
  return %0, %1 : memref<?x?xf32>, index
}

// CHECK-LABEL: func.func @subview_of_cast(
// CHECK-NEXT: %subview = memref.subview %arg0[2, 0] [1, 2] [1, 1] : memref<6x8xf32> to memref<2xf32, strided<[1], offset: 16>>
// CHECK-NEXT: %0 = memref.load %subview[%arg1] : memref<2xf32, strided<[1], offset: 16>>
// CHECK-NEXT: return %0 : f32
func.func @subview_of_cast(%m: memref<6x8xf32>, %i: index) -> f32 {
  %two = arith.constant 2 : index
  %0 = memref.cast %m : memref<6x8xf32> to memref<?x?xf32>
  %1 = memref.subview %0[%two, 0] [1, %two] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1], offset: ?>>
  %2 = memref.load %1[%i] : memref<?xf32, strided<[1], offset: ?>>
  return %2 : f32
}

// CHECK-LABEL: func.func @regroup_once(
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg0 {{\[\[}}0, 1], [2]] : memref<2x3x4xf32> into memref<6x4xf32>
// CHECK-NEXT: return %collapse_shape : memref<6x4xf32>
func.func @regroup_once(%m: memref<2x3x4xf32>) -> memref<6x4xf32> {
  %0 = memref.collapse_shape %m [[0, 1, 2]] : memref<2x3x4xf32> into memref<24xf32>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [6, 4] : memref<24xf32> into memref<6x4xf32>
  return %1 : memref<6x4xf32>
}

// CHECK-LABEL: func.func @view_of_cast(
// CHECK-NEXT: %view = memref.view %arg0[%arg1][] : memref<64xi8> to memref<4xf32>
// CHECK-NEXT: return %view : memref<4xf32>
func.func @view_of_cast(%bytes: memref<64xi8>, %i: index) -> memref<4xf32> {
  %0 = memref.cast %bytes : memref<64xi8> to memref<?xi8>
  %1 = memref.view %0[%i][] : memref<?xi8> to memref<4xf32>
  return %1 : memref<4xf32>
}
