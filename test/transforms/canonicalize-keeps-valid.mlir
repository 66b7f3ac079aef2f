// RUN: gpuir-opt %s --canonicalize | FileCheck %s

// MLIR 22 turns each of these into invalid IR or a wrong number.

// CHECK-LABEL: func.func @contradictory_casts(
// CHECK-NEXT: memref.cast %arg0 : memref<4xf32> to memref<?xf32>
// CHECK-NEXT: memref.cast %cast : memref<?xf32> to memref<5xf32>
func.func @contradictory_casts(%m: memref<4xf32>) -> memref<5xf32> {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  %1 = memref.cast %0 : memref<?xf32> to memref<5xf32>
  return %1 : memref<5xf32>
}

// CHECK-LABEL: func.func @negative_size(
// CHECK: memref.view %arg0[%arg1][%c-2]
func.func @negative_size(%bytes: memref<64xi8>, %i: index) -> memref<?xf32> {
  %size = arith.constant -2 : index
  %0 = memref.view %bytes[%i][%size] : memref<64xi8> to memref<?xf32>
  return %0 : memref<?xf32>
}

// CHECK-LABEL: func.func @no_infinity(
// CHECK: arith.truncf
func.func @no_infinity() -> f6E2M3FN {
  %infinity = arith.constant 0x7C00 : f16
  %0 = arith.truncf %infinity : f16 to f6E2M3FN
  return %0 : f6E2M3FN
}

// CHECK-LABEL: func.func @mask_of_another_shape(
// CHECK-NEXT: vector.mask
func.func @mask_of_another_shape(%mask: vector<2xi1>, %x: i32, %y: i32) -> i32 {
  %0 = vector.mask %mask, %y { vector.yield %x : i32 } : vector<2xi1> -> i32
  return %0 : i32
}
