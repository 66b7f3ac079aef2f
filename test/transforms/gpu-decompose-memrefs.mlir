// RUN: gpuir-opt %s --gpu-decompose-memrefs --verify-results | FileCheck %s

// The load after the launch stays.
// CHECK: #map = affine_map<()[s0] -> (s0 + 8)>
// CHECK-NEXT: #map1 = affine_map<()[s0] -> (s0 + 4)>
// CHECK-NEXT: module {
// CHECK-LABEL: func.func @copy_row(
// CHECK-SAME: %[[ARG0:.*]]: memref<3x4xi32>, %[[ARG1:.*]]: memref<2x4xi32>) -> i32 {
// CHECK-NEXT: %[[C4:.*]] = arith.constant 4 : index
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: %[[BASE_BUFFER:.*]], %[[OFFSET:.*]], %[[SIZES:.*]]:2, %[[STRIDES:.*]]:2 = memref.extract_strided_metadata %[[ARG0]] : memref<3x4xi32> -> memref<i32>, index, index, index, index, index
// CHECK-NEXT: %[[BASE_BUFFER_0:.*]], %[[OFFSET_1:.*]], %[[SIZES_2:.*]]:2, %[[STRIDES_3:.*]]:2 = memref.extract_strided_metadata %[[ARG1]] : memref<2x4xi32> -> memref<i32>, index, index, index, index, index
// CHECK-NEXT: gpu.launch blocks(%[[ARG2:.*]], %[[ARG3:.*]], %[[ARG4:.*]]) in (%[[ARG8:.*]] = %[[C1]], %[[ARG9:.*]] = %[[C1]], %[[ARG10:.*]] = %[[C1]]) threads(%[[ARG5:.*]], %[[ARG6:.*]], %[[ARG7:.*]]) in (%[[ARG11:.*]] = %[[C4]], %[[ARG12:.*]] = %[[C1]], %[[ARG13:.*]] = %[[C1]]) {
// CHECK-NEXT: %[[REINTERPRET_CAST:.*]] = memref.reinterpret_cast %[[BASE_BUFFER]] to offset: [8], sizes: [4], strides: [1] : memref<i32> to memref<4xi32, strided<[1], offset: 8>>
// CHECK-NEXT: %[[BASE_BUFFER_4:.*]], %[[OFFSET_5:.*]], %[[SIZES_6:.*]], %[[STRIDES_7:.*]] = memref.extract_strided_metadata %[[REINTERPRET_CAST]] : memref<4xi32, strided<[1], offset: 8>> -> memref<i32>, index, index, index
// CHECK-NEXT: %[[APPLY:.*]] = affine.apply #map()[%[[ARG5]]]
// CHECK-NEXT: %[[REINTERPRET_CAST_8:.*]] = memref.reinterpret_cast %[[BASE_BUFFER_4]] to offset: [%[[APPLY]]], sizes: [], strides: [] : memref<i32> to memref<i32, strided<[], offset: ?>>
// CHECK-NEXT: %[[LOAD:.*]] = memref.load %[[REINTERPRET_CAST_8]][] : memref<i32, strided<[], offset: ?>>
// CHECK-NEXT: %[[APPLY_1:.*]] = affine.apply #map1()[%[[ARG5]]]
// CHECK-NEXT: %[[REINTERPRET_CAST_9:.*]] = memref.reinterpret_cast %[[BASE_BUFFER_0]] to offset: [%[[APPLY_1]]], sizes: [], strides: [] : memref<i32> to memref<i32, strided<[], offset: ?>>
// CHECK-NEXT: memref.store %[[LOAD]], %[[REINTERPRET_CAST_9]][] : memref<i32, strided<[], offset: ?>>
// CHECK-NEXT: gpu.terminator
// CHECK-NEXT: }
// CHECK-NEXT: %[[LOAD_1:.*]] = memref.load %[[ARG1]][%[[C1]], %[[C1]]] : memref<2x4xi32>
// CHECK-NEXT: return %[[LOAD_1]] : i32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @copy_row(%from: memref<3x4xi32>, %to: memref<2x4xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%x, %y, %z) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %row = memref.subview %from[2, 0] [1, 4] [1, 1] : memref<3x4xi32> to memref<4xi32, strided<[1], offset: 8>>
    %v = memref.load %row[%x] : memref<4xi32, strided<[1], offset: 8>>
    memref.store %v, %to[%c1, %x] : memref<2x4xi32>
    gpu.terminator
  }
  %v = memref.load %to[%c1, %c1] : memref<2x4xi32>
  return %v : i32
}
