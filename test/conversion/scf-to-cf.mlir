// RUN: gpuir-opt %s --convert-scf-to-cf --split-input-file | FileCheck %s

// CHECK: #loop_annotation = #llvm.loop_annotation<mustProgress = true>
// CHECK-NEXT: module {
// CHECK-LABEL: func.func @loop_with_a_conditional(
// CHECK-SAME: %[[ARG0:.*]]: i1, %[[ARG1:.*]]: i32) -> i32 {
// CHECK-NEXT: %[[SUBI:.*]] = arith.subi %[[ARG1]], %[[ARG1]] : i32
// CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi ult, %[[SUBI]], %[[ARG1]] : i32
// CHECK-NEXT: %[[SELECT:.*]] = arith.select %[[CMPI]], %[[SUBI]], %[[ARG1]] : i32
// CHECK-NEXT: %[[CMPI_1:.*]] = arith.cmpi ult, %[[ARG1]], %[[ARG1]] : i32
// CHECK-NEXT: cf.br ^bb1(%[[ARG1]], %[[ARG1]], %[[CMPI_1]] : i32, i32, i1)
// CHECK-NEXT: ^bb1(%[[VALUE:.*]]: i32, %[[VALUE_1:.*]]: i32, %[[VALUE_2:.*]]: i1):  // 2 preds: ^bb0, ^bb6
// CHECK-NEXT: cf.cond_br %[[VALUE_2]], ^bb2, ^bb7
// CHECK-NEXT: ^bb2:  // pred: ^bb1
// CHECK-NEXT: cf.cond_br %[[ARG0]], ^bb3, ^bb4
// CHECK-NEXT: ^bb3:  // pred: ^bb2
// CHECK-NEXT: cf.br ^bb5(%[[VALUE_1]] : i32)
// CHECK-NEXT: ^bb4:  // pred: ^bb2
// CHECK-NEXT: cf.br ^bb5(%[[VALUE]] : i32)
// CHECK-NEXT: ^bb5(%[[VALUE_3:.*]]: i32):  // 2 preds: ^bb3, ^bb4
// CHECK-NEXT: cf.br ^bb6
// CHECK-NEXT: ^bb6:  // pred: ^bb5
// CHECK-NEXT: %[[CMPI_2:.*]] = arith.cmpi ult, %[[VALUE]], %[[SELECT]] : i32
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[VALUE]], %[[ARG1]] overflow<nuw> : i32
// CHECK-NEXT: cf.br ^bb1(%[[ADDI]], %[[VALUE_3]], %[[CMPI_2]] : i32, i32, i1) {llvm.loop_annotation = #loop_annotation}
// CHECK-NEXT: ^bb7:  // pred: ^bb1
// CHECK-NEXT: return %[[VALUE_1]] : i32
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

// CHECK: module {
// CHECK-LABEL: func.func @while_and_do_while(
// CHECK-SAME: %[[ARG0:.*]]: i1, %[[ARG1:.*]]: i32) -> i32 {
// CHECK-NEXT: cf.br ^bb1(%[[ARG1]] : i32)
// CHECK-NEXT: ^bb1(%[[VALUE:.*]]: i32):  // 2 preds: ^bb0, ^bb2
// CHECK-NEXT: cf.cond_br %[[ARG0]], ^bb2(%[[VALUE]] : i32), ^bb3
// CHECK-NEXT: ^bb2(%[[VALUE_1:.*]]: i32):  // pred: ^bb1
// CHECK-NEXT: cf.br ^bb1(%[[ARG1]] : i32)
// CHECK-NEXT: ^bb3:  // pred: ^bb1
// CHECK-NEXT: cf.br ^bb4(%[[VALUE]] : i32)
// CHECK-NEXT: ^bb4(%[[VALUE_2:.*]]: i32):  // 2 preds: ^bb3, ^bb4
// CHECK-NEXT: cf.cond_br %[[ARG0]], ^bb4(%[[VALUE_2]] : i32), ^bb5
// CHECK-NEXT: ^bb5:  // pred: ^bb4
// CHECK-NEXT: return %[[VALUE_2]] : i32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @while_and_do_while(%c: i1, %n: i32) -> i32 {
  %r = scf.while (%a = %n) : (i32) -> i32 { scf.condition(%c) %a : i32 } do { ^body(%b: i32): scf.yield %n : i32 }
  %s = scf.while (%a = %r) : (i32) -> i32 { scf.condition(%c) %a : i32 } do { ^body(%b: i32): scf.yield %b : i32 }
  return %s : i32
}

// -----

// CHECK: module {
// CHECK-LABEL: func.func @reduction(
// CHECK-SAME: %[[ARG0:.*]]: index, %[[ARG1:.*]]: f32) -> f32 {
// CHECK-NEXT: %[[SUBI:.*]] = arith.subi %[[ARG0]], %[[ARG0]] : index
// CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi slt, %[[SUBI]], %[[ARG0]] : index
// CHECK-NEXT: %[[SELECT:.*]] = arith.select %[[CMPI]], %[[SUBI]], %[[ARG0]] : index
// CHECK-NEXT: %[[CMPI_1:.*]] = arith.cmpi slt, %[[ARG0]], %[[ARG0]] : index
// CHECK-NEXT: cf.br ^bb1(%[[ARG0]], %[[ARG1]], %[[CMPI_1]] : index, f32, i1)
// CHECK-NEXT: ^bb1(%[[VALUE:.*]]: index, %[[VALUE_1:.*]]: f32, %[[VALUE_2:.*]]: i1):  // 2 preds: ^bb0, ^bb5
// CHECK-NEXT: cf.cond_br %[[VALUE_2]], ^bb2, ^bb6
// CHECK-NEXT: ^bb2:  // pred: ^bb1
// CHECK-NEXT: %[[SUBI_1:.*]] = arith.subi %[[ARG0]], %[[ARG0]] : index
// CHECK-NEXT: %[[CMPI_2:.*]] = arith.cmpi slt, %[[SUBI_1]], %[[ARG0]] : index
// CHECK-NEXT: %[[SELECT_1:.*]] = arith.select %[[CMPI_2]], %[[SUBI_1]], %[[ARG0]] : index
// CHECK-NEXT: %[[CMPI_3:.*]] = arith.cmpi slt, %[[ARG0]], %[[ARG0]] : index
// CHECK-NEXT: cf.br ^bb3(%[[ARG0]], %[[VALUE_1]], %[[CMPI_3]] : index, f32, i1)
// CHECK-NEXT: ^bb3(%[[VALUE_3:.*]]: index, %[[VALUE_4:.*]]: f32, %[[VALUE_5:.*]]: i1):  // 2 preds: ^bb2, ^bb4
// CHECK-NEXT: cf.cond_br %[[VALUE_5]], ^bb4, ^bb5
// CHECK-NEXT: ^bb4:  // pred: ^bb3
// CHECK-NEXT: %[[ADDF:.*]] = arith.addf %[[VALUE_4]], %[[ARG1]] : f32
// CHECK-NEXT: %[[CMPI_4:.*]] = arith.cmpi slt, %[[VALUE_3]], %[[SELECT_1]] : index
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[VALUE_3]], %[[ARG0]] overflow<nsw> : index
// CHECK-NEXT: cf.br ^bb3(%[[ADDI]], %[[ADDF]], %[[CMPI_4]] : index, f32, i1)
// CHECK-NEXT: ^bb5:  // pred: ^bb3
// CHECK-NEXT: %[[CMPI_5:.*]] = arith.cmpi slt, %[[VALUE]], %[[SELECT]] : index
// CHECK-NEXT: %[[ADDI_1:.*]] = arith.addi %[[VALUE]], %[[ARG0]] overflow<nsw> : index
// CHECK-NEXT: cf.br ^bb1(%[[ADDI_1]], %[[VALUE_4]], %[[CMPI_5]] : index, f32, i1)
// CHECK-NEXT: ^bb6:  // pred: ^bb1
// CHECK-NEXT: return %[[VALUE_1]] : f32
// CHECK-NEXT: }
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

// CHECK: module {
// CHECK-LABEL: func.func @switch_in_forall(
// CHECK-SAME: ) {
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[C4:.*]] = arith.constant 4 : index
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: cf.br ^bb1(%[[C0]] : index)
// CHECK-NEXT: ^bb1(%[[VALUE:.*]]: index):  // 2 preds: ^bb0, ^bb7
// CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi slt, %[[VALUE]], %[[C4]] : index
// CHECK-NEXT: cf.cond_br %[[CMPI]], ^bb2, ^bb8
// CHECK-NEXT: ^bb2:  // pred: ^bb1
// CHECK-NEXT: %[[INDEX_CAST:.*]] = arith.index_cast %[[VALUE]] : index to i64
// CHECK-NEXT: cf.switch %[[INDEX_CAST]] : i64, [
// CHECK-NEXT: default: ^bb6,
// CHECK-NEXT: 2: ^bb3
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb3:  // pred: ^bb2
// CHECK-NEXT: cf.br ^bb4
// CHECK-NEXT: ^bb4:  // pred: ^bb3
// CHECK-NEXT: cf.br ^bb5
// CHECK-NEXT: ^bb5:  // pred: ^bb4
// CHECK-NEXT: cf.br ^bb7
// CHECK-NEXT: ^bb6:  // pred: ^bb2
// CHECK-NEXT: cf.br ^bb7
// CHECK-NEXT: ^bb7:  // 2 preds: ^bb5, ^bb6
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[VALUE]], %[[C1]] : index
// CHECK-NEXT: cf.br ^bb1(%[[ADDI]] : index)
// CHECK-NEXT: ^bb8:  // pred: ^bb1
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @switch_in_forall() {
  scf.forall (%i) in (4) {
    scf.index_switch %i case 2 { scf.execute_region { scf.yield } scf.yield } default {}
  }
  return
}

// -----

// MLIR switches on 32 bits, and so takes this case for the index 0.
// CHECK: module {
// CHECK-LABEL: func.func @wide_case(
// CHECK-SAME: %[[ARG0:.*]]: index) {
// CHECK-NEXT: %[[INDEX_CAST:.*]] = arith.index_cast %[[ARG0]] : index to i64
// CHECK-NEXT: cf.switch %[[INDEX_CAST]] : i64, [
// CHECK-NEXT: default: ^bb2,
// CHECK-NEXT: 4294967296: ^bb1
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:  // pred: ^bb0
// CHECK-NEXT: cf.br ^bb3
// CHECK-NEXT: ^bb2:  // pred: ^bb0
// CHECK-NEXT: cf.br ^bb3
// CHECK-NEXT: ^bb3:  // 2 preds: ^bb1, ^bb2
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @wide_case(%i: index) {
  scf.index_switch %i case 4294967296 { scf.yield } default {}
  return
}
