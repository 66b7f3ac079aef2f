// RUN: gpuir-opt %s --convert-scf-to-cf --split-input-file | FileCheck %s

// CHECK:      #loop_annotation = #llvm.loop_annotation<mustProgress = true>
// CHECK-NEXT: module {
// CHECK-NEXT: func.func @loop_with_a_conditional(%arg0: i1, %arg1: i32) -> i32 {
// CHECK-NEXT: cf.br ^bb1(%arg1, %arg1 : i32, i32)
// CHECK-NEXT: ^bb1(%0: i32, %1: i32):
// CHECK-NEXT: %2 = arith.cmpi ult, %0, %arg1 : i32
// CHECK-NEXT: cf.cond_br %2, ^bb2, ^bb7
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.cond_br %arg0, ^bb3, ^bb4
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: cf.br ^bb5(%1 : i32)
// CHECK-NEXT: ^bb4:
// CHECK-NEXT: cf.br ^bb5(%0 : i32)
// CHECK-NEXT: ^bb5(%3: i32):
// CHECK-NEXT: cf.br ^bb6
// CHECK-NEXT: ^bb6:
// CHECK-NEXT: %4 = arith.subi %arg1, %0 : i32
// CHECK-NEXT: %5 = arith.minui %arg1, %4 : i32
// CHECK-NEXT: %6 = arith.addi %0, %5 : i32
// CHECK-NEXT: cf.br ^bb1(%6, %3 : i32, i32) {llvm.loop_annotation = #loop_annotation}
// CHECK-NEXT: ^bb7:
// CHECK-NEXT: return %1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @loop_with_a_conditional(%c: i1, %n: i32) -> i32 {
  %r = scf.for unsigned %i = %n to %n step %n iter_args(%a = %n) -> i32 : i32 {
    %b = scf.if %c -> i32 { scf.yield %a : i32 } else { scf.yield %i : i32 }
    scf.yield %b : i32
  } {llvm.loop_annotation = #llvm.loop_annotation<mustProgress = true>}
  return %r : i32
}

// -----

// CHECK:      func.func @while_and_do_while(%arg0: i1, %arg1: i32) -> i32 {
// CHECK-NEXT: cf.br ^bb1(%arg1 : i32)
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: cf.cond_br %arg0, ^bb2(%0 : i32), ^bb3
// CHECK-NEXT: ^bb2(%1: i32):
// CHECK-NEXT: cf.br ^bb1(%arg1 : i32)
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: cf.br ^bb4(%0 : i32)
// CHECK-NEXT: ^bb4(%2: i32):
// CHECK-NEXT: cf.cond_br %arg0, ^bb4(%2 : i32), ^bb5
// CHECK-NEXT: ^bb5:
// CHECK-NEXT: return %2 : i32
// CHECK-NEXT: }
func.func @while_and_do_while(%c: i1, %n: i32) -> i32 {
  %r = scf.while (%a = %n) : (i32) -> i32 { scf.condition(%c) %a : i32 } do { ^body(%b: i32): scf.yield %n : i32 }
  %s = scf.while (%a = %r) : (i32) -> i32 { scf.condition(%c) %a : i32 } do { ^body(%b: i32): scf.yield %b : i32 }
  return %s : i32
}

// -----

// CHECK:      func.func @reduction(%arg0: index, %arg1: f32) -> f32 {
// CHECK-NEXT: cf.br ^bb1(%arg0, %arg1 : index, f32)
// CHECK-NEXT: ^bb1(%0: index, %1: f32):
// CHECK-NEXT: %2 = arith.cmpi slt, %0, %arg0 : index
// CHECK-NEXT: cf.cond_br %2, ^bb2, ^bb6
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.br ^bb3(%arg0, %1 : index, f32)
// CHECK-NEXT: ^bb3(%3: index, %4: f32):
// CHECK-NEXT: %5 = arith.cmpi slt, %3, %arg0 : index
// CHECK-NEXT: cf.cond_br %5, ^bb4, ^bb5
// CHECK-NEXT: ^bb4:
// CHECK-NEXT: %6 = arith.addf %4, %arg1 : f32
// CHECK-NEXT: %7 = arith.addi %3, %arg0 : index
// CHECK-NEXT: cf.br ^bb3(%7, %6 : index, f32)
// CHECK-NEXT: ^bb5:
// CHECK-NEXT: %8 = arith.addi %0, %arg0 : index
// CHECK-NEXT: cf.br ^bb1(%8, %4 : index, f32)
// CHECK-NEXT: ^bb6:
// CHECK-NEXT: return %1 : f32
// CHECK-NEXT: }
func.func @reduction(%i: index, %x: f32) -> f32 {
  %sum = scf.parallel (%a, %b) = (%i, %i) to (%i, %i) step (%i, %i) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^combine(%left: f32, %right: f32):
      %both = arith.addf %left, %right : f32
      scf.reduce.return %both : f32
    }
  }
  return %sum : f32
}

// -----

// CHECK:      func.func @switch_in_forall() {
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: cf.br ^bb1(%c0 : index)
// CHECK-NEXT: ^bb1(%0: index):
// CHECK-NEXT: %1 = arith.cmpi slt, %0, %c4 : index
// CHECK-NEXT: cf.cond_br %1, ^bb2, ^bb8
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %2 = arith.index_cast %0 : index to i64
// CHECK-NEXT: cf.switch %2 : i64, [
// CHECK-NEXT: default: ^bb6,
// CHECK-NEXT: 2: ^bb3
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: cf.br ^bb4
// CHECK-NEXT: ^bb4:
// CHECK-NEXT: cf.br ^bb5
// CHECK-NEXT: ^bb5:
// CHECK-NEXT: cf.br ^bb7
// CHECK-NEXT: ^bb6:
// CHECK-NEXT: cf.br ^bb7
// CHECK-NEXT: ^bb7:
// CHECK-NEXT: %3 = arith.addi %0, %c1 : index
// CHECK-NEXT: cf.br ^bb1(%3 : index)
// CHECK-NEXT: ^bb8:
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @switch_in_forall() {
  scf.forall (%i) in (4) {
    scf.index_switch %i case 2 { scf.execute_region { scf.yield } scf.yield } default {}
  }
  return
}

// -----

// MLIR switches on 32 bits, and so takes this case for the index 0.
// CHECK:      func.func @wide_case(%arg0: index) {
// CHECK-NEXT: %0 = arith.index_cast %arg0 : index to i64
// CHECK:      4294967296: ^bb1
func.func @wide_case(%i: index) {
  scf.index_switch %i case 4294967296 { scf.yield } default {}
  return
}
