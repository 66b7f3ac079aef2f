// Each buffer is freed once: those of tensors automatically, and the program's own by the program.
// RUN: cat %S/Inputs/print.mlir %S/Inputs/count-buffers.mlir %s \
// RUN:   | gpuir-opt --gpuir-bufferize-and-free --convert-bufferization-to-memref --convert-linalg-to-loops --canonicalize \
// RUN:       --expand-strided-metadata --finalize-memref-to-llvm=use-generic-functions @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines
!row = tensor<4xi32>

func.func @bump(%t: !row) -> !row {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %old = tensor.extract %t[%c0] : !row
  %new = arith.addi %old, %one : i32
  %0 = tensor.insert %new into %t[%c0] : !row
  return %0 : !row
}

func.func private @same(%t: !row) -> !row {
  return %t : !row
}

// A memref that is returned stays the same one.
func.func private @both(%m: memref<i32>, %t: !row) -> (memref<i32>, !row, memref<i32>) {
  %0 = call @bump(%t) : (!row) -> !row
  %own = memref.alloc() : memref<i32>
  return %m, %0, %own : memref<i32>, !row, memref<i32>
}

func.func private @work(%flag: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %start = arith.constant dense<[10, 20, 30, 40]> : !row
  %0 = scf.for %i = %c0 to %c5 step %c1 iter_args(%t = %start) -> !row {
    %next = func.call @bump(%t) : (!row) -> !row
    scf.yield %next : !row
  }
  %1 = scf.if %flag -> !row {
    %other = func.call @same(%start) : (!row) -> !row
    scf.yield %other : !row
  } else {
    scf.yield %0 : !row
  }
  %cell = memref.alloc() : memref<i32>
  %again, %2, %own = call @both(%cell, %1) : (memref<i32>, !row) -> (memref<i32>, !row, memref<i32>)
  %first = tensor.extract %2[%c0] : !row
  memref.store %first, %again[] : memref<i32>
  %seen = memref.load %cell[] : memref<i32>
  call @print_i32(%seen) : (i32) -> ()
  memref.dealloc %cell : memref<i32>
  memref.dealloc %own : memref<i32>
  bufferization.dealloc_tensor %2 : !row
  return
}

func.func @test() {
  %true = arith.constant true
  %false = arith.constant false
  // CHECK: 11
  call @work(%true) : (i1) -> ()
  // CHECK-NEXT: 16
  call @work(%false) : (i1) -> ()
  // CHECK-NEXT: 0
  %live = call @live_buffers() : () -> i32
  call @print_i32(%live) : (i32) -> ()
  return
}
