// RUN: gpuir-opt %s --split-input-file | FileCheck %s
// RUN: gpuir-opt %s --split-input-file --mlir-print-op-generic | gpuir-opt --split-input-file | FileCheck %s

// CHECK:      func.func @sequential(%arg0: i1, %arg1: index, %arg2: i32, %arg3: f32) {
// CHECK-NEXT: %0 = scf.for %arg4 = %arg1 to %arg1 step %arg1 iter_args(%arg5 = %arg3) -> (f32) {
// CHECK-NEXT: scf.yield %arg5 : f32
// CHECK-NEXT: } {test.note}
// CHECK-NEXT: scf.for unsigned %arg4 = %arg2 to %arg2 step %arg2  : i32 {
// CHECK-NEXT: }
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: }
// CHECK-NEXT: %1 = scf.if %arg0 -> (f32) {
// CHECK-NEXT: scf.yield %arg3 : f32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %0 : f32
// CHECK-NEXT: }
// CHECK-NEXT: %2 = scf.while (%arg4 = %arg3) : (f32) -> i32 {
// CHECK-NEXT: scf.condition(%arg0) %arg2 : i32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg4: i32):
// CHECK-NEXT: scf.yield %arg3 : f32
// CHECK-NEXT: } attributes {test.note}
// CHECK-NEXT: scf.execute_region no_inline {
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: scf.index_switch %arg1
// CHECK-NEXT: case -2 {
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: default {
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @sequential(%c: i1, %i: index, %n: i32, %x: f32) {
  %sum = scf.for %j = %i to %i step %i iter_args(%carried = %x) -> f32 {
    scf.yield %carried : f32
  } {test.note}
  scf.for unsigned %j = %n to %n step %n : i32 {}
  scf.if %c {}
  %chosen = scf.if %c -> f32 { scf.yield %x : f32 } else { scf.yield %sum : f32 }
  %last = scf.while (%a = %x) : (f32) -> i32 {
    scf.condition(%c) %n : i32
  } do {
  ^body(%b: i32):
    scf.yield %x : f32
  } attributes {test.note}
  scf.execute_region no_inline { scf.yield }
  scf.index_switch %i case -2 { scf.yield } default {}
  return
}

// -----

// CHECK:      func.func @parallel(%arg0: index, %arg1: f32, %arg2: tensor<4xf32>) {
// CHECK-NEXT: scf.parallel (%arg3, %arg4) = (%arg0, %arg0) to (%arg0, %arg0) step (%arg0, %arg0) {
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: %0 = scf.parallel (%arg3) = (%arg0) to (%arg0) step (%arg0) init (%arg1) -> f32 {
// CHECK-NEXT: scf.reduce(%arg1 : f32) {
// CHECK-NEXT: ^bb0(%arg4: f32, %arg5: f32):
// CHECK-NEXT: scf.reduce.return %arg4 : f32
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: scf.forall (%arg3, %arg4) in (4, %arg0) {
// CHECK-NEXT: } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
// CHECK-NEXT: %1 = scf.forall (%arg3) = (1) to (%arg0) step (2) shared_outs(%arg4 = %arg2) -> (tensor<4xf32>) {
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @parallel(%i: index, %x: f32, %t: tensor<4xf32>) {
  scf.parallel (%a, %b) = (%i, %i) to (%i, %i) step (%i, %i) {}
  %first = scf.parallel (%a) = (%i) to (%i) step (%i) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^combine(%left: f32, %right: f32):
      scf.reduce.return %left : f32
    }
  }
  scf.forall (%a, %b) in (4, %i) {} {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  %same = scf.forall (%a) = (1) to (%i) step (2) shared_outs(%shared = %t) -> tensor<4xf32> {}
  return
}
