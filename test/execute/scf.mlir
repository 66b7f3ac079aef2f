// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines
// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt --inline --canonicalize --cse @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines

func.func @fibonacci(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %c0, %b = %c1) -> (index, index) {
    %sum = arith.addi %a, %b : index
    scf.yield %b, %sum : index, index
  }
  return %0#0 : index
}

func.func @collatz_steps(%start: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0:2 = scf.while (%n = %start, %steps = %c0) : (index, index) -> (index, index) {
    %goes_on = arith.cmpi ne, %n, %c1 : index
    scf.condition(%goes_on) %n, %steps : index, index
  } do {
  ^bb0(%n: index, %steps: index):
    %odd = arith.index_cast %n : index to i1
    %next = scf.if %odd -> index {
      %c3 = arith.constant 3 : index
      %triple = arith.muli %n, %c3 : index
      %up = arith.addi %triple, %c1 : index
      scf.yield %up : index
    } else {
      %down = arith.shrui %n, %c1 : index
      scf.yield %down : index
    }
    %more = arith.addi %steps, %c1 : index
    scf.yield %next, %more : index, index
  }
  return %0#1 : index
}

// The sum of i * j over i in 0..n and odd j in 1..n.
func.func @sum_of_products(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = scf.parallel (%i, %j) = (%c0, %c1) to (%n, %n) step (%c1, %c2) init (%c0) -> index {
    %product = arith.muli %i, %j : index
    scf.reduce(%product : index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  return %0 : index
}

func.func @pick(%n: index) -> index {
  %0 = scf.index_switch %n -> index
  case 10 {
    %rounded = affine.apply affine_map<()[s0] -> ((-s0) floordiv 4 + (-s0) mod 4 * 100)>()[%n]
    scf.yield %rounded : index
  }
  default {
    scf.yield %n : index
  }
  return %0 : index
}

func.func @test() {
  %c0 = arith.constant 0 : index
  %c10 = arith.constant 10 : index
  %c27 = arith.constant 27 : index
  %0 = call @fibonacci(%c10) : (index) -> index
  %1 = call @fibonacci(%c0) : (index) -> index
  %2 = call @collatz_steps(%c27) : (index) -> index
  %3 = call @sum_of_products(%c10) : (index) -> index
  %4 = call @pick(%c10) : (index) -> index
  %5 = call @pick(%c27) : (index) -> index
  // CHECK: 55
  call @print_index(%0) : (index) -> ()
  // CHECK-NEXT: 0
  call @print_index(%1) : (index) -> ()
  // CHECK-NEXT: 111
  call @print_index(%2) : (index) -> ()
  // CHECK-NEXT: 1125
  call @print_index(%3) : (index) -> ()
  // CHECK-NEXT: 197
  call @print_index(%4) : (index) -> ()
  // CHECK-NEXT: 27
  call @print_index(%5) : (index) -> ()
  return
}
