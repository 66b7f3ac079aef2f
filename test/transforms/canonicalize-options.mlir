// RUN: gpuir-opt %s --canonicalize=disable-patterns=scf | FileCheck %s --check-prefixes=FOLDED,WITHOUT-SCF
// RUN: gpuir-opt %s --canonicalize=enable-patterns=scf.if | FileCheck %s --check-prefixes=FOLDED,ONLY-IF
// RUN: not gpuir-opt %s --canonicalize="max-iterations=1 test-convergence"
// RUN: gpuir-opt %s --canonicalize=test-convergence | FileCheck %s --check-prefixes=FOLDED,ALL

// FOLDED-NOT:       arith.muli
// WITHOUT-SCF:      arith.addi %arg0, %c2_i32
// WITHOUT-SCF-NEXT: scf.if %true
// ONLY-IF-COUNT-2:  arith.addi {{.*}}, %c1_i32
// ONLY-IF-NEXT:     memref.store
// ALL:              arith.addi %arg0, %c2_i32
// ALL-NEXT:         memref.store
func.func @two_patterns(%x: i32, %cell: memref<i32>) {
  %true = arith.constant true
  %one = arith.constant 1 : i32
  %same = arith.muli %x, %one : i32
  %next = arith.addi %same, %one : i32
  %last = arith.addi %next, %one : i32
  scf.if %true {
    memref.store %last, %cell[] : memref<i32>
  }
  return
}
