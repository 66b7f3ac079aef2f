// RUN: gpuir-opt %s --loop-invariant-code-motion | FileCheck %s

// The product leaves both loops, the sum only the inner one; the load and the division, which may trap, stay.
// CHECK:      func.func @nest(%arg0: memref<index>, %arg1: index) {
// CHECK-NEXT: %0 = arith.muli %arg1, %arg1 : index
// CHECK-NEXT: scf.for %arg2 = %arg1 to %arg1 step %arg1 {
// CHECK-NEXT: %1 = arith.addi %0, %arg2 : index
// CHECK-NEXT: affine.for %arg3 = 0 to 4 {
// CHECK-NEXT: %2 = memref.load %arg0[] : memref<index>
// CHECK-NEXT: %3 = arith.divui %1, %arg1 : index
// CHECK-NEXT: memref.store %3, %arg0[] : memref<index>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @nest(%m: memref<index>, %n: index) {
  scf.for %i = %n to %n step %n {
    affine.for %j = 0 to 4 {
      %product = arith.muli %n, %n : index
      %sum = arith.addi %product, %i : index
      %loaded = memref.load %m[] : memref<index>
      %quotient = arith.divui %sum, %n : index
      memref.store %quotient, %m[] : memref<index>
    }
  }
  return
}
