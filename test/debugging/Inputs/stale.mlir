// RUN: gpuir-opt %s --split-input-file --cse | FileCheck %s --check-prefixes=BOTH,CSE
// RUN: gpuir-opt < %s --split-input-file \
// RUN:   --canonicalize | FileCheck %s --check-prefixes=BOTH,FOLD

// A comment that stays.
// BOTH-LABEL: stale
func.func @alike(%a: i32) -> i32 attributes {text = "{{%0 [[x]]", grid = dense<[[1], [2]]> : vector<2x1xi8>} {
  %0 = arith.muli %a, %a : i32 // CSE: stale
  return %0 : i32
}

// -----

func.func @unlike(%c: i1, %m: memref<i32>) {
  scf.if %c {
    %0 = memref.load %m[] : memref<i32>
    %1 = arith.subi %0, %0 : i32
    memref.store %1, %m[] : memref<i32>
  } else {
    %0 = memref.load %m[] : memref<i32>
    %1 = arith.addi %0, %0 : i32
    memref.store %1, %m[] : memref<i32>
  }
  return
}
