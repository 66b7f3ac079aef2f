// RUN: gpuir-opt %s --nvgpu-optimize-shared-memory --verify-results | FileCheck %s

// CHECK-LABEL: @one_row_per_line(
// CHECK: %3 = arith.andi %0, %c7
// CHECK: %4 = arith.shli %3, %c2
// CHECK-NEXT: %5 = arith.xori %2, %4
// CHECK-NEXT: vector.store %arg0, %alloc[%0, %5]
// CHECK: arith.xori
// CHECK-NEXT: vector.load
func.func @one_row_per_line(%v: vector<4xf32>, %row: i2, %chunk: i2) -> vector<4xf32> {
  %c4 = arith.constant 4 : index
  %i = arith.index_castui %row : i2 to index
  %j = arith.index_castui %chunk : i2 to index
  %k = arith.muli %j, %c4 : index
  %tile = memref.alloc() : memref<4x32xf32, 3>
  vector.store %v, %tile[%i, %k] : memref<4x32xf32, 3>, vector<4xf32>
  %0 = vector.load %tile[%i, %k] : memref<4x32xf32, 3>, vector<4xf32>
  return %0 : vector<4xf32>
}

// CHECK-LABEL: @two_rows_per_line(
// CHECK: arith.andi %0, %c6
// CHECK: arith.shli %3, %c1
func.func @two_rows_per_line(%v: vector<4xf32>, %row: i2, %chunk: i2) -> vector<4xf32> {
  %c4 = arith.constant 4 : index
  %i = arith.index_castui %row : i2 to index
  %j = arith.index_castui %chunk : i2 to index
  %k = arith.muli %j, %c4 : index
  %tile = memref.alloc() : memref<4x16xf32, 3>
  vector.store %v, %tile[%i, %k] : memref<4x16xf32, 3>, vector<4xf32>
  %0 = vector.load %tile[%i, %k] : memref<4x16xf32, 3>, vector<4xf32>
  return %0 : vector<4xf32>
}

// A permuted column could lie beyond the row.
// CHECK-LABEL: @odd_row(
// CHECK-NOT: arith.xori
func.func @odd_row(%v: vector<4xf32>, %row: i2, %chunk: i2) -> vector<4xf32> {
  %c4 = arith.constant 4 : index
  %i = arith.index_castui %row : i2 to index
  %j = arith.index_castui %chunk : i2 to index
  %k = arith.muli %j, %c4 : index
  %tile = memref.alloc() : memref<4x24xf32, 3>
  vector.store %v, %tile[%i, %k] : memref<4x24xf32, 3>, vector<4xf32>
  %0 = vector.load %tile[%i, %k] : memref<4x24xf32, 3>, vector<4xf32>
  return %0 : vector<4xf32>
}

// The vector may lie in two chunks.
// CHECK-LABEL: @unaligned(
// CHECK-NOT: arith.xori
func.func @unaligned(%v: vector<4xf32>, %row: i2, %chunk: i2) -> vector<4xf32> {
  %c4 = arith.constant 4 : index
  %i = arith.index_castui %row : i2 to index
  %j = arith.index_castui %chunk : i2 to index
  %k = arith.muli %j, %c4 : index
  %tile = memref.alloc() : memref<4x32xf32, 3>
  vector.store %v, %tile[%i, %j] : memref<4x32xf32, 3>, vector<4xf32>
  %0 = vector.load %tile[%i, %j] : memref<4x32xf32, 3>, vector<4xf32>
  return %0 : vector<4xf32>
}

// The vector is longer than a chunk.
// CHECK-LABEL: @wide(
// CHECK-NOT: arith.xori
func.func @wide(%v: vector<8xf32>, %row: i2, %chunk: i2) -> vector<8xf32> {
  %c4 = arith.constant 4 : index
  %i = arith.index_castui %row : i2 to index
  %j = arith.index_castui %chunk : i2 to index
  %k = arith.muli %j, %c4 : index
  %tile = memref.alloc() : memref<4x32xf32, 3>
  vector.store %v, %tile[%i, %k] : memref<4x32xf32, 3>, vector<8xf32>
  %0 = vector.load %tile[%i, %k] : memref<4x32xf32, 3>, vector<8xf32>
  return %0 : vector<8xf32>
}

// An access through the cast would miss the permutation.
// CHECK-LABEL: @aliased(
// CHECK-NOT: arith.xori
func.func @aliased(%v: vector<4xf32>, %row: i2, %chunk: i2) -> vector<4xf32> {
  %c4 = arith.constant 4 : index
  %i = arith.index_castui %row : i2 to index
  %j = arith.index_castui %chunk : i2 to index
  %k = arith.muli %j, %c4 : index
  %tile = memref.alloc() : memref<4x32xf32, 3>
  vector.store %v, %tile[%i, %k] : memref<4x32xf32, 3>, vector<4xf32>
  %cast = memref.cast %tile : memref<4x32xf32, 3> to memref<?x?xf32, 3>
  %x = arith.constant 1.0 : f32
  memref.store %x, %cast[%i, %k] : memref<?x?xf32, 3>
  %0 = vector.load %tile[%i, %k] : memref<4x32xf32, 3>, vector<4xf32>
  return %0 : vector<4xf32>
}
