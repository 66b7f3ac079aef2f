// RUN: gpuir-opt %s --int-range-optimizations --verify-results | FileCheck %s --check-prefixes=BOTH,FOLD
// RUN: gpuir-opt %s --arith-int-range-narrowing=int-bitwidths-supported=8,32 --verify-results | FileCheck %s --check-prefixes=BOTH,NARROW

// BOTH: module {
// FOLD-LABEL: func.func @counter(
// FOLD-SAME: %[[ARG0:.*]]: memref<8xi1>) {
// FOLD-NEXT: %[[TRUE:.*]] = arith.constant true
// FOLD-NEXT: %[[C0:.*]] = arith.constant 0 : index
// FOLD-NEXT: %[[C1:.*]] = arith.constant 1 : index
// FOLD-NEXT: %[[C8:.*]] = arith.constant 8 : index
// FOLD-NEXT: scf.for %[[ARG1:.*]] = %[[C0]] to %[[C8]] step %[[C1]] {
// FOLD-NEXT: memref.store %[[TRUE]], %[[ARG0]][%[[ARG1]]] : memref<8xi1>
// FOLD-NEXT: }
// FOLD-NEXT: return
// FOLD-NEXT: }
// NARROW-LABEL: func.func @counter(
// NARROW-SAME: %[[ARG0:.*]]: memref<8xi1>) {
// NARROW-NEXT: %[[C8_I8:.*]] = arith.constant 8 : i8
// NARROW-NEXT: %[[C0:.*]] = arith.constant 0 : index
// NARROW-NEXT: %[[C1:.*]] = arith.constant 1 : index
// NARROW-NEXT: %[[C8:.*]] = arith.constant 8 : index
// NARROW-NEXT: scf.for %[[ARG1:.*]] = %[[C0]] to %[[C8]] step %[[C1]] {
// NARROW-NEXT: %[[INDEX_CASTUI:.*]] = arith.index_castui %[[ARG1]] : index to i8
// NARROW-NEXT: %[[REMUI:.*]] = arith.remui %[[INDEX_CASTUI]], %[[C8_I8]] : i8
// NARROW-NEXT: %[[INDEX_CASTUI_1:.*]] = arith.index_castui %[[REMUI]] : i8 to index
// NARROW-NEXT: %[[INDEX_CASTUI_2:.*]] = arith.index_castui %[[ARG1]] : index to i8
// NARROW-NEXT: %[[CMPI:.*]] = arith.cmpi ult, %[[INDEX_CASTUI_2]], %[[C8_I8]] : i8
// NARROW-NEXT: memref.store %[[CMPI]], %[[ARG0]][%[[INDEX_CASTUI_1]]] : memref<8xi1>
// NARROW-NEXT: }
// NARROW-NEXT: return
// NARROW-NEXT: }
func.func @counter(%m: memref<8xi1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %at = arith.remui %i, %c8 : index
    %is_inside = arith.cmpi ult, %i, %c8 : index
    memref.store %is_inside, %m[%at] : memref<8xi1>
  }
  return
}

// These fit a byte only as unsigned numbers, and the ops read them as signed. MLIR narrows them to i8.
// BOTH-LABEL: func.func @signed_ops(
// BOTH-SAME: %[[ARG0:.*]]: i8, %[[ARG1:.*]]: i8) -> (i32, i1) {
// BOTH-NEXT: %[[EXTUI:.*]] = arith.extui %[[ARG0]] : i8 to i32
// BOTH-NEXT: %[[EXTUI_1:.*]] = arith.extui %[[ARG1]] : i8 to i32
// BOTH-NEXT: %[[MAXSI:.*]] = arith.maxsi %[[EXTUI]], %[[EXTUI_1]] : i32
// BOTH-NEXT: %[[CMPI:.*]] = arith.cmpi slt, %[[EXTUI]], %[[EXTUI_1]] : i32
// BOTH-NEXT: return %[[MAXSI]], %[[CMPI]] : i32, i1
// BOTH-NEXT: }
func.func @signed_ops(%a: i8, %b: i8) -> (i32, i1) {
  %x = arith.extui %a : i8 to i32
  %y = arith.extui %b : i8 to i32
  %0 = arith.maxsi %x, %y : i32
  %1 = arith.cmpi slt, %x, %y : i32
  return %0, %1 : i32, i1
}

// A byte cannot be shifted so far.
// FOLD-LABEL: func.func @long_shift(
// FOLD-SAME: %[[ARG0:.*]]: i8) -> i32 {
// FOLD-NEXT: %[[C31_I32:.*]] = arith.constant 31 : i32
// FOLD-NEXT: %[[EXTUI:.*]] = arith.extui %[[ARG0]] : i8 to i32
// FOLD-NEXT: %[[ANDI:.*]] = arith.andi %[[EXTUI]], %[[C31_I32]] : i32
// FOLD-NEXT: %[[SHRUI:.*]] = arith.shrui %[[EXTUI]], %[[ANDI]] : i32
// FOLD-NEXT: return %[[SHRUI]] : i32
// FOLD-NEXT: }
// NARROW-LABEL: func.func @long_shift(
// NARROW-SAME: %[[ARG0:.*]]: i8) -> i32 {
// NARROW-NEXT: %[[C31_I8:.*]] = arith.constant 31 : i8
// NARROW-NEXT: %[[EXTUI:.*]] = arith.extui %[[ARG0]] : i8 to i32
// NARROW-NEXT: %[[ANDI:.*]] = arith.andi %[[ARG0]], %[[C31_I8]] : i8
// NARROW-NEXT: %[[EXTUI_1:.*]] = arith.extui %[[ANDI]] : i8 to i32
// NARROW-NEXT: %[[SHRUI:.*]] = arith.shrui %[[EXTUI]], %[[EXTUI_1]] : i32
// NARROW-NEXT: return %[[SHRUI]] : i32
// NARROW-NEXT: }
func.func @long_shift(%a: i8) -> i32 {
  %x = arith.extui %a : i8 to i32
  %far = arith.andi %x, %x : i32
  %mask = arith.constant 31 : i32
  %amount = arith.andi %far, %mask : i32
  %0 = arith.shrui %x, %amount : i32
  return %0 : i32
}

// The sum may pass 127.
// FOLD-LABEL: func.func @flags(
// FOLD-SAME: %[[ARG0:.*]]: i7, %[[ARG1:.*]]: i7) -> i32 {
// FOLD-NEXT: %[[EXTUI:.*]] = arith.extui %[[ARG0]] : i7 to i32
// FOLD-NEXT: %[[EXTUI_1:.*]] = arith.extui %[[ARG1]] : i7 to i32
// FOLD-NEXT: %[[ADDI:.*]] = arith.addi %[[EXTUI]], %[[EXTUI_1]] overflow<nsw, nuw> : i32
// FOLD-NEXT: return %[[ADDI]] : i32
// FOLD-NEXT: }
// NARROW-LABEL: func.func @flags(
// NARROW-SAME: %[[ARG0:.*]]: i7, %[[ARG1:.*]]: i7) -> i32 {
// NARROW-NEXT: %[[EXTUI:.*]] = arith.extui %[[ARG0]] : i7 to i32
// NARROW-NEXT: %[[EXTUI_1:.*]] = arith.extui %[[ARG1]] : i7 to i32
// NARROW-NEXT: %[[TRUNCI:.*]] = arith.trunci %[[EXTUI]] : i32 to i8
// NARROW-NEXT: %[[TRUNCI_1:.*]] = arith.trunci %[[EXTUI_1]] : i32 to i8
// NARROW-NEXT: %[[ADDI:.*]] = arith.addi %[[TRUNCI]], %[[TRUNCI_1]] overflow<nuw> : i8
// NARROW-NEXT: %[[EXTUI_2:.*]] = arith.extui %[[ADDI]] : i8 to i32
// NARROW-NEXT: return %[[EXTUI_2]] : i32
// NARROW-NEXT: }
func.func @flags(%a: i7, %b: i7) -> i32 {
  %x = arith.extui %a : i7 to i32
  %y = arith.extui %b : i7 to i32
  %0 = arith.addi %x, %y overflow<nsw, nuw> : i32
  return %0 : i32
}

// The range of %x grows with each call, and the analysis must still end.
// BOTH-LABEL: func.func private @climb(
// BOTH-SAME: %[[ARG0:.*]]: i64, %[[ARG1:.*]]: i1) -> i64 {
// BOTH-NEXT: %[[FALSE:.*]] = arith.constant false
// BOTH-NEXT: %[[C1_I64:.*]] = arith.constant 1 : i64
// BOTH-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG0]], %[[C1_I64]] : i64
// BOTH-NEXT: scf.if %[[ARG1]] {
// BOTH-NEXT: %[[CALL:.*]] = func.call @climb(%[[ADDI]], %[[FALSE]]) : (i64, i1) -> i64
// BOTH-NEXT: }
// BOTH-NEXT: return %[[ARG0]] : i64
// BOTH-NEXT: }
func.func private @climb(%x: i64, %n: i1) -> i64 {
  %one = arith.constant 1 : i64
  %next = arith.addi %x, %one : i64
  scf.if %n {
    %false = arith.constant false
    %0 = func.call @climb(%next, %false) : (i64, i1) -> i64
  }
  return %x : i64
}
// BOTH-LABEL: func.func @start(
// BOTH-SAME: %[[ARG0:.*]]: i1) -> i64 {
// BOTH-NEXT: %[[C0_I64:.*]] = arith.constant 0 : i64
// BOTH-NEXT: %[[CALL:.*]] = call @climb(%[[C0_I64]], %[[ARG0]]) : (i64, i1) -> i64
// BOTH-NEXT: return %[[CALL]] : i64
// BOTH-NEXT: }
// BOTH-NEXT: }
func.func @start(%n: i1) -> i64 {
  %zero = arith.constant 0 : i64
  %0 = call @climb(%zero, %n) : (i64, i1) -> i64
  return %0 : i64
}
