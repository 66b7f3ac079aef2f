// RUN: gpuir-opt %s --cse --allow-unregistered-dialect --split-input-file | FileCheck %s

// Operands of a commutative op may be swapped, and an op with no effect and no use goes.
// CHECK:      func.func @commuted(%arg0: i32, %arg1: i32) -> (i32, i32, i32, i32) {
// CHECK-NEXT: %0 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT: %1 = arith.subi %arg0, %arg1 : i32
// CHECK-NEXT: %2 = arith.subi %arg1, %arg0 : i32
// CHECK-NEXT: return %0, %0, %1, %2 : i32, i32, i32, i32
// CHECK-NEXT: }
func.func @commuted(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %b, %a : i32
  %2 = arith.subi %a, %b : i32
  %3 = arith.subi %b, %a : i32
  %unused = arith.muli %a, %b : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// -----

// A load is reused only until something may write.
// CHECK:      func.func @loads(%arg0: memref<i32>) -> (i32, i32, i32) {
// CHECK-NEXT: %0 = memref.load %arg0[] : memref<i32>
// CHECK-NEXT: "test.unknown"() : () -> ()
// CHECK-NEXT: %1 = memref.load %arg0[] : memref<i32>
// CHECK-NEXT: return %0, %0, %1 : i32, i32, i32
// CHECK-NEXT: }
func.func @loads(%m: memref<i32>) -> (i32, i32, i32) {
  %0 = memref.load %m[] : memref<i32>
  %1 = memref.load %m[] : memref<i32>
  "test.unknown"() : () -> ()
  %2 = memref.load %m[] : memref<i32>
  return %0, %1, %2 : i32, i32, i32
}

// -----

// Only an op that dominates is reused.
// CHECK:      func.func @blocks(%arg0: i1, %arg1: i32) -> (i32, i32) {
// CHECK-NEXT: %0 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %1 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: return %0, %1 : i32, i32
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %2 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: return %0, %2 : i32, i32
// CHECK-NEXT: }
func.func @blocks(%c: i1, %a: i32) -> (i32, i32) {
  %0 = arith.addi %a, %a : i32
  cf.cond_br %c, ^left, ^right
^left:
  %1 = arith.addi %a, %a : i32
  %2 = arith.muli %a, %a : i32
  return %1, %2 : i32, i32
^right:
  %3 = arith.muli %a, %a : i32
  return %0, %3 : i32, i32
}

// -----

// Regions are compared up to the names of their values.
// CHECK:      func.func @regions(%arg0: index, %arg1: i32) -> (i32, i32) {
// CHECK-NEXT: %0 = scf.for %arg2 = %arg0 to %arg0 step %arg0 iter_args(%arg3 = %arg1) -> (i32) {
// CHECK-NEXT: %1 = arith.addi %arg3, %arg1 : i32
// CHECK-NEXT: scf.yield %1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %0, %0 : i32, i32
// CHECK-NEXT: }
func.func @regions(%i: index, %a: i32) -> (i32, i32) {
  %0 = scf.for %j = %i to %i step %i iter_args(%x = %a) -> i32 {
    %next = arith.addi %x, %a : i32
    scf.yield %next : i32
  }
  %1 = scf.for %k = %i to %i step %i iter_args(%y = %a) -> i32 {
    %next = arith.addi %y, %a : i32
    scf.yield %next : i32
  }
  return %0, %1 : i32, i32
}
