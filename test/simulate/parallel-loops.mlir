// Parallel loops over memory that the device can reach give the same values once they are kernels.
// REQUIRES: codegen
// RUN: %S/Inputs/both-levels sm_80 %s | FileCheck %s --match-full-lines
// RUN: %S/Inputs/both-levels gfx1100 %s | FileCheck %s --match-full-lines
// RUN: %S/Inputs/both-levels gfx90a %s | FileCheck %s --match-full-lines
// RUN: gpuir-opt %s --gpu-offload-parallel-loops | FileCheck %s --check-prefix=LAUNCHES
// LAUNCHES-COUNT-6: gpu.launch blocks

// Prints the sum of element k times k + 1, and clears the elements.
func.func @digest(%grid: memref<12x70xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c840 = arith.constant 840 : index
  %i0 = arith.constant 0 : i32
  %l0 = arith.constant 0 : i64
  %sum = scf.for %k = %c0 to %c840 step %c1 iter_args(%part = %l0) -> i64 {
    %i, %j = affine.delinearize_index %k into (12, 70) : index, index
    %0 = memref.load %grid[%i, %j] : memref<12x70xi32>
    memref.store %i0, %grid[%i, %j] : memref<12x70xi32>
    %1 = arith.extsi %0 : i32 to i64
    %2 = arith.addi %k, %c1 : index
    %3 = arith.index_cast %2 : index to i64
    %4 = arith.muli %1, %3 : i64
    %5 = arith.addi %part, %4 : i64
    scf.yield %5 : i64
  }
  vector.print %sum : i64
  return
}

// Adds 100 * i + j + 1, so that an iteration that runs twice shows.
func.func private @visit(%grid: memref<12x70xi32>, %i: index, %j: index) {
  %0 = affine.apply affine_map<(i, j) -> (100 * i + j + 1)>(%i, %j)
  %1 = arith.index_cast %0 : index to i32
  %2 = memref.atomic_rmw addi %1, %grid[%i, %j] : (i32, memref<12x70xi32>) -> i32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %c7 = arith.constant 7 : index
  %c10 = arith.constant 10 : index
  %c12 = arith.constant 12 : index
  %c69 = arith.constant 69 : index
  %c70 = arith.constant 70 : index
  %cm2 = arith.constant -2 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i5 = arith.constant 5 : i32
  %i50 = arith.constant 50 : i32
  %i1000 = arith.constant 1000 : i32
  %grid = memref.alloc() : memref<12x70xi32>
  %unranked = memref.cast %grid : memref<12x70xi32> to memref<*xi32>
  gpu.host_register %unranked : memref<*xi32>
  scf.parallel (%i, %j) = (%c0, %c0) to (%c12, %c70) step (%c1, %c1) {
    memref.store %i1, %grid[%i, %j] : memref<12x70xi32>
  }
  func.call @digest(%grid) : (memref<12x70xi32>) -> ()
  // CHECK: 353220

  // The steps do not divide the ranges.
  scf.parallel (%i) = (%c1) to (%c12) step (%c4) {
    scf.parallel (%j) = (%c3) to (%c70) step (%c5) {
      func.call @visit(%grid, %i, %j) : (memref<12x70xi32>, index, index) -> ()
    }
  }
  func.call @digest(%grid) : (memref<12x70xi32>) -> ()
  // CHECK-NEXT: 11862067

  // The inner range depends on the outer index, and is empty for some.
  scf.parallel (%i) = (%c0) to (%c12) step (%c1) {
    %end = arith.muli %i, %c6 : index
    scf.parallel (%j) = (%c10) to (%end) step (%c2) {
      func.call @visit(%grid, %i, %j) : (memref<12x70xi32>, index, index) -> ()
    }
  }
  func.call @digest(%grid) : (memref<12x70xi32>) -> ()
  // CHECK-NEXT: 80321965

  // Four dimensions, one of which starts below zero.
  scf.parallel (%p, %q, %r, %s) = (%cm2, %c0, %c0, %c1) to (%c2, %c3, %c7, %c10) step (%c1, %c1, %c2, %c3) {
    %i = affine.apply affine_map<(p, q) -> (3 * p + 6 + q)>(%p, %q)
    %j = affine.apply affine_map<(r, s) -> (10 * r + s)>(%r, %s)
    func.call @visit(%grid, %i, %j) : (memref<12x70xi32>, index, index) -> ()
  }
  func.call @digest(%grid) : (memref<12x70xi32>) -> ()
  // CHECK-NEXT: 47465664

  // The second inner loop reads what other threads wrote in the first, and reduces it twice.
  scf.parallel (%i) = (%c0) to (%c12) step (%c2) {
    scf.parallel (%j) = (%c0) to (%c70) step (%c1) {
      %0 = affine.apply affine_map<(i, j) -> (i * 7 + j)>(%i, %j)
      %1 = arith.index_cast %0 : index to i32
      memref.store %1, %grid[%i, %j] : memref<12x70xi32>
    }
    %sum, %least = scf.parallel (%j) = (%c2) to (%c69) step (%c3) init (%i1000, %i50) -> (i32, i32) {
      %v = memref.load %grid[%i, %j] : memref<12x70xi32>
      scf.reduce(%v, %v : i32, i32) {
      ^bb0(%a: i32, %b: i32):
        %r = arith.addi %a, %b : i32
        scf.reduce.return %r : i32
      }, {
      ^bb0(%a: i32, %b: i32):
        %r = arith.minsi %a, %b : i32
        scf.reduce.return %r : i32
      }
    }
    %next = arith.addi %i, %c1 : index
    memref.store %sum, %grid[%next, %c0] : memref<12x70xi32>
    memref.store %least, %grid[%next, %c1] : memref<12x70xi32>
  }
  func.call @digest(%grid) : (memref<12x70xi32>) -> ()
  // CHECK-NEXT: 21312914

  // An empty reduction gives its initial value.
  scf.parallel (%i) = (%c0) to (%c12) step (%c1) {
    %product = scf.parallel (%j) = (%c2) to (%i) step (%c1) init (%i3) -> i32 {
      scf.reduce(%i2 : i32) {
      ^bb0(%a: i32, %b: i32):
        %r = arith.muli %a, %b : i32
        scf.reduce.return %r : i32
      }
    }
    memref.store %product, %grid[%i, %c0] : memref<12x70xi32>
  }
  func.call @digest(%grid) : (memref<12x70xi32>) -> ()
  // CHECK-NEXT: 2153685

  // The host gets the result of an outermost reduction.
  %count = scf.parallel (%i, %j) = (%c0, %c1) to (%c12, %c70) step (%c1, %c2) init (%i5) -> i32 {
    %0 = memref.load %grid[%i, %j] : memref<12x70xi32>
    %1 = arith.addi %0, %i1 : i32
    scf.reduce(%1 : i32) {
    ^bb0(%a: i32, %b: i32):
      %r = arith.addi %a, %b : i32
      scf.reduce.return %r : i32
    }
  }
  vector.print %count : i32
  // CHECK-NEXT: 425
  return
}
