// RUN: gpuir-opt %s --expand-strided-metadata | FileCheck %s

// CHECK: #map = affine_map<()[s0] -> (s0 * 8 + 1)>
// CHECK: #map1 = affine_map<()[s0] -> (s0 floordiv 4)>
// CHECK: #map2 = affine_map<()[s0] -> (s0 * 3)>

// CHECK-LABEL: func.func @subview(
// CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<6x8xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: %0 = affine.apply #map()[%arg1]
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [%0], sizes: [3], strides: [2] : memref<f32> to memref<3xf32, strided<[2], offset: ?>>
// CHECK-NEXT: return %reinterpret_cast : memref<3xf32, strided<[2], offset: ?>>
func.func @subview(%m: memref<6x8xf32>, %i: index) -> memref<3xf32, strided<[2], offset: ?>> {
  %0 = memref.subview %m[%i, 1] [1, 3] [1, 2] : memref<6x8xf32> to memref<3xf32, strided<[2], offset: ?>>
  return %0 : memref<3xf32, strided<[2], offset: ?>>
}

// CHECK-LABEL: func.func @expansion(
// CHECK-NEXT: %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %arg0 : memref<?xf32> -> memref<f32>, index, index, index
// CHECK-NEXT: %0 = affine.apply #map1()[%sizes]
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [0], sizes: [%0, 4], strides: [4, 1] : memref<f32> to memref<?x4xf32>
// CHECK-NEXT: return %reinterpret_cast : memref<?x4xf32>
func.func @expansion(%m: memref<?xf32>, %i: index) -> memref<?x4xf32> {
  %0 = memref.expand_shape %m [[0, 1]] output_shape [%i, 4] : memref<?xf32> into memref<?x4xf32>
  return %0 : memref<?x4xf32>
}

// CHECK-LABEL: func.func @allocation(
// CHECK-NEXT: %0 = affine.apply #map2()[%arg0]
// CHECK-NEXT: return %arg0, %0 : index, index
func.func @allocation(%i: index) -> (index, index) {
  %0 = memref.alloc(%i) : memref<2x?x3xf32>
  %1:8 = memref.extract_strided_metadata %0 : memref<2x?x3xf32> -> memref<f32>, index, index, index, index, index, index, index
  return %1#3, %1#5 : index, index
}
