// Integers at the edges of their types, lowered as written, folded, and rewritten with unknown operands.
// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines
// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt --inline --canonicalize --cse --loop-invariant-code-motion @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines
// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt --canonicalize --loop-invariant-code-motion @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines

func.func @through_i8(%x: index) {
  %signed = arith.index_cast %x : index to i8
  %a = arith.index_cast %signed : i8 to index
  %unsigned = arith.index_castui %x : index to i8
  %b = arith.index_castui %unsigned : i8 to index
  call @print_index(%a) : (index) -> ()
  call @print_index(%b) : (index) -> ()
  return
}

func.func @ceilings(%x: index, %y: index) {
  %a = index.ceildivs %x, %y
  %b = arith.ceildivsi %x, %y : index
  %c = affine.apply affine_map<(x)[y] -> (x ceildiv y)>(%x)[%y]
  call @print_index(%a) : (index) -> ()
  call @print_index(%b) : (index) -> ()
  call @print_index(%c) : (index) -> ()
  return
}

func.func @switch(%x: index) {
  %chosen = scf.index_switch %x -> i32
  case 3 {
    %three = arith.constant 3 : i32
    scf.yield %three : i32
  }
  default {
    %other = arith.constant -1 : i32
    scf.yield %other : i32
  }
  call @print_i32(%chosen) : (i32) -> ()
  return
}

func.func @lanes_below(%bound: index) {
  %mask = vector.create_mask %bound : vector<8xi1>
  %ones = arith.extui %mask : vector<8xi1> to vector<8xi32>
  %count = vector.reduction <add>, %ones : vector<8xi32> into i32
  call @print_i32(%count) : (i32) -> ()
  return
}

func.func @semi_affine(%a: index, %b: index, %size: index) {
  %0 = affine.apply affine_map<(a, b)[s] -> ((a * s + b) floordiv s)>(%a, %b)[%size]
  %1 = affine.apply affine_map<(a, b)[s] -> ((a * s + b) mod s)>(%a, %b)[%size]
  call @print_index(%0) : (index) -> ()
  call @print_index(%1) : (index) -> ()
  return
}

func.func @difference_is_negative(%x: index, %y: index) {
  %zero = index.constant 0
  %difference = index.sub %x, %y
  %is_negative = index.cmp slt(%difference, %zero)
  %number = arith.extui %is_negative : i1 to i32
  call @print_i32(%number) : (i32) -> ()
  return
}

// The loop never runs, so nothing may divide before it.
func.func @unreached(%trips: index, %x: i32, %divisor: i32, %size: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %trips step %c1 {
    %a = arith.remsi %x, %divisor : i32
    %b = arith.remui %x, %divisor : i32
    %c = arith.floordivsi %x, %divisor : i32
    %d = affine.apply affine_map<()[s] -> (100 mod s)>()[%size]
    func.call @print_i32(%a) : (i32) -> ()
    func.call @print_i32(%b) : (i32) -> ()
    func.call @print_i32(%c) : (i32) -> ()
    func.call @print_index(%d) : (index) -> ()
  }
  call @print_i32(%x) : (i32) -> ()
  return
}

func.func @test() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c9 = arith.constant 9 : index
  %least = arith.constant -9223372036854775808 : index
  %wide = arith.constant 4294967299 : index

  // CHECK: -112
  // CHECK-NEXT: 144
  %c400 = arith.constant 400 : index
  call @through_i8(%c400) : (index) -> ()
  // CHECK-COUNT-3: -4611686018427387904
  call @ceilings(%least, %c2) : (index, index) -> ()
  // CHECK-NEXT: -1
  call @switch(%wide) : (index) -> ()
  // CHECK-NEXT: 8
  // CHECK-NEXT: 0
  %below = arith.constant -4294967293 : index
  call @lanes_below(%wide) : (index) -> ()
  call @lanes_below(%below) : (index) -> ()
  // CHECK-NEXT: 4
  // CHECK-NEXT: 1
  call @semi_affine(%c2, %c9, %c4) : (index, index, index) -> ()
  // CHECK-NEXT: 0
  call @difference_is_negative(%least, %c2) : (index, index) -> ()
  // CHECK-NEXT: 7
  %seven = arith.constant 7 : i32
  %zero = arith.constant 0 : i32
  call @unreached(%c0, %seven, %zero, %c0) : (index, i32, i32, index) -> ()
  return
}
