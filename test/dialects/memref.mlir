// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

// CHECK: #map = affine_map<(d0, d1) -> (d0 + d1 * 8)>

memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 8}

// CHECK-LABEL: func.func @access(
// CHECK-NEXT: %0 = memref.get_global @table : memref<2xi32>
// CHECK-NEXT: %alloc = memref.alloc(%arg0) {alignment = 16 : i64} : memref<?xf32>
// CHECK-NEXT: %1 = memref.realloc %alloc : memref<?xf32> to memref<8xf32>
// CHECK-NEXT: memref.store %arg1, %1[%arg0] {nontemporal = true} : memref<8xf32>
// CHECK-NEXT: %2 = memref.atomic_rmw maximumf %arg1, %1[%arg0] : (f32, memref<8xf32>) -> f32
// CHECK-NEXT: memref.prefetch %1[%arg0], write, locality<2>, data : memref<8xf32>
// CHECK-NEXT: memref.dma_start %1[%arg0], %1[%arg0], %arg0, %arg2[%arg0], %arg0, %arg0 : memref<8xf32>, memref<8xf32>, memref<1xi32>
// CHECK-NEXT: memref.dma_wait %arg2[%arg0], %arg0 : memref<1xi32>
// CHECK-NEXT: %3 = memref.alloca_scope  -> (f32) {
// CHECK-NEXT: memref.alloca_scope.return %2 : f32
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @access(%i: index, %x: f32, %tag: memref<1xi32>) {
  %0 = memref.get_global @table : memref<2xi32>
  %1 = memref.alloc(%i) {alignment = 16} : memref<?xf32>
  %2 = memref.realloc %1 : memref<?xf32> to memref<8xf32>
  memref.store %x, %2[%i] {nontemporal = true} : memref<8xf32>
  %3 = memref.atomic_rmw maximumf %x, %2[%i] : (f32, memref<8xf32>) -> f32
  memref.prefetch %2[%i], write, locality<2>, data : memref<8xf32>
  memref.dma_start %2[%i], %2[%i], %i, %tag[%i], %i, %i : memref<8xf32>, memref<8xf32>, memref<1xi32>
  memref.dma_wait %tag[%i], %i : memref<1xi32>
  %4 = memref.alloca_scope -> f32 {
    memref.alloca_scope.return %3 : f32
  }
  return
}

// CHECK-LABEL: func.func @views(
// CHECK-NEXT: %subview = memref.subview %arg0[%arg1, 2] [1, 3] [1, 2] : memref<6x8xf32> to memref<3xf32, strided<[2], offset: ?>>
// CHECK-NEXT: %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<6x8xf32> to memref<8x6xf32, #map>
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg0 {{\[\[}}0, 1]] : memref<6x8xf32> into memref<48xf32>
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %collapse_shape to offset: [0], sizes: [%arg1], strides: [1] : memref<48xf32> to memref<?xf32>
// CHECK-NEXT: %expand_shape = memref.expand_shape %reinterpret_cast {{\[\[}}0, 1]] output_shape [%arg1, 4] : memref<?xf32> into memref<?x4xf32>
// CHECK-NEXT: %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %reinterpret_cast : memref<?xf32> -> memref<f32>, index, index, index
// CHECK-NEXT: return
func.func @views(%m: memref<6x8xf32>, %i: index) {
  %0 = memref.subview %m[%i, 2] [1, 3] [1, 2] : memref<6x8xf32> to memref<3xf32, strided<[2], offset: ?>>
  %1 = memref.transpose %m (i, j) -> (j, i) : memref<6x8xf32> to memref<8x6xf32, affine_map<(i, j) -> (i + j * 8)>>
  %2 = memref.collapse_shape %m [[0, 1]] : memref<6x8xf32> into memref<48xf32>
  %3 = memref.reinterpret_cast %2 to offset: [0], sizes: [%i], strides: [1] : memref<48xf32> to memref<?xf32>
  %4 = memref.expand_shape %3 [[0, 1]] output_shape [%i, 4] : memref<?xf32> into memref<?x4xf32>
  %5:4 = memref.extract_strided_metadata %3 : memref<?xf32> -> memref<f32>, index, index, index
  return
}
