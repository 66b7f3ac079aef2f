// RUN: gpuir-opt %s --lower-affine --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @remainder
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %0 = arith.remsi %arg0, %c4 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %1 = arith.cmpi slt, %0, %c0 : index
// CHECK-NEXT: %2 = arith.addi %0, %c4 : index
// CHECK-NEXT: %3 = arith.select %1, %2, %0 : index
// CHECK-NEXT: %4 = arith.maxsi %3, %arg0 : index
func.func @remainder(%a: index) -> index {
  %0 = affine.max affine_map<(i) -> (i mod 4, i)>(%a)
  return %0 : index
}

// CHECK-LABEL: func @loop
// CHECK: scf.for %arg2 = %c0 to %arg1 step %c2 {
// CHECK: %1 = arith.cmpi sge, %0, %c0_0 : index
// CHECK-NEXT: scf.if %1 {
// CHECK-NEXT: %2 = memref.load %arg0[%arg2] : memref<?xf32>
// CHECK: memref.store %2, %arg0[%3] : memref<?xf32>
func.func @loop(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to %n step 2 {
    affine.if affine_set<(i) : (i >= 1)>(%i) {
      %x = affine.load %m[%i] : memref<?xf32>
      affine.store %x, %m[%i - 1] : memref<?xf32>
    }
  }
  return
}

// CHECK-LABEL: func @reduction
// CHECK: %cst = arith.constant 1.000000e+00 : f32
// CHECK-NEXT: scf.parallel (%arg1) = (%c0) to (%c8) step (%c1) init (%cst) -> f32 {
// CHECK-NEXT: scf.reduce(%arg0 : f32) {
// CHECK: arith.mulf %arg2, %arg3 : f32
func.func @reduction(%x: f32) -> f32 {
  %0 = affine.parallel (%i) = (0) to (8) reduce ("mulf") -> f32 {
    affine.yield %x : f32
  }
  return %0 : f32
}

// CHECK-LABEL: func @join
// CHECK-NEXT: %0 = arith.muli %arg0, %arg1 overflow<nsw> : index
// CHECK-NEXT: %1 = arith.addi %0, %arg0 overflow<nsw> : index
// CHECK: arith.floordivsi %1, %c3 : index
func.func @join(%a: index, %n: index) -> index {
  %0 = affine.linearize_index [%a, %a] by (%n) : index
  %1:2 = affine.delinearize_index %0 into (3) : index, index
  return %1#0 : index
}

// -----

func.func @zero_divisor(%a: index) -> index {
  // expected-error @+1 {{division by non-positive value is not supported}}
  %0 = affine.apply affine_map<(i) -> (i ceildiv 0)>(%a)
  return %0 : index
}
