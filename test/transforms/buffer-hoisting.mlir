// RUN: gpuir-opt %s --buffer-hoisting --verify-results | FileCheck %s --check-prefix=USES
// RUN: gpuir-opt %s --buffer-loop-hoisting --verify-results | FileCheck %s --check-prefix=LOOPS
!row = memref<4xi32>

// USES-LABEL: @chosen(
// USES-NEXT: memref.alloc
// USES-NEXT: scf.if
func.func @chosen(%c: i1, %m: !row, %out: !row) {
  %0 = scf.if %c -> !row {
    %new = memref.alloc() : !row
    memref.copy %m, %new : !row to !row
    scf.yield %new : !row
  } else {
    scf.yield %m : !row
  }
  memref.copy %0, %out : !row to !row
  return
}

// What the next trip gets must be a buffer of its own.
// LOOPS-LABEL: @loops(
// LOOPS: %[[SCRATCH:.*]] = memref.alloc
// LOOPS-NEXT: scf.for
// LOOPS-NEXT: memref.copy %{{.*}}, %[[SCRATCH]]
// LOOPS-NEXT: memref.alloc
func.func @loops(%m: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = scf.for %i = %c0 to %c3 step %c1 iter_args(%last = %m) -> !row {
    %scratch = memref.alloc() : !row
    memref.copy %last, %scratch : !row to !row
    %next = memref.alloc() : !row
    memref.copy %scratch, %next : !row to !row
    scf.yield %next : !row
  }
  memref.copy %0, %out : !row to !row
  return
}
