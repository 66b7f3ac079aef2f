// RUN: gpuir-opt %s --canonicalize --allow-unregistered-dialect --split-input-file | FileCheck %s

// CHECK:      func.func @known_regions(%arg0: index, %arg1: f32) -> (f32, f32, f32) {
// CHECK-NEXT: %0 = "test.once"(%arg0, %arg1) : (index, f32) -> f32
// CHECK-NEXT: return %0, %arg1, %0 : f32, f32, f32
// CHECK-NEXT: }
func.func @known_regions(%i: index, %x: f32) -> (f32, f32, f32) {
  %one = arith.constant 1 : index
  %next = arith.addi %i, %one overflow<nsw> : index
  %once = scf.for %j = %i to %next step %one iter_args(%a = %x) -> f32 {
    %b = "test.once"(%j, %a) : (index, f32) -> f32
    scf.yield %b : f32
  }
  %never = scf.for %j = %i to %i step %one iter_args(%a = %x) -> f32 {
    %b = "test.never"() : () -> f32
    scf.yield %b : f32
  }
  %case = scf.index_switch %one -> f32 case 1 {
    %b = scf.execute_region -> f32 { scf.yield %once : f32 }
    scf.yield %b : f32
  } default {
    scf.yield %x : f32
  }
  return %once, %never, %case : f32, f32, f32
}

// -----

// Of four carried values one never changes, one repeats another, and one is unused.
// CHECK:      func.func @carried(%arg0: index, %arg1: index, %arg2: f32) -> (f32, f32, f32) {
// CHECK-NEXT: %0 = scf.for %arg3 = %arg0 to %arg1 step %arg0 iter_args(%arg4 = %arg2) -> (f32) {
// CHECK-NEXT: %1 = "test.next"(%arg2, %arg4, %arg4) : (f32, f32, f32) -> f32
// CHECK-NEXT: scf.yield %1 : f32
// CHECK-NEXT: }
// CHECK-NEXT: return %arg2, %0, %0 : f32, f32, f32
// CHECK-NEXT: }
func.func @carried(%i: index, %n: index, %x: f32) -> (f32, f32, f32) {
  %r:4 = scf.for %j = %i to %n step %i iter_args(%a = %x, %b = %x, %c = %x, %d = %i) -> (f32, f32, f32, index) {
    %next = "test.next"(%a, %b, %c) : (f32, f32, f32) -> f32
    scf.yield %a, %next, %next, %j : f32, f32, f32, index
  }
  return %r#0, %r#1, %r#2 : f32, f32, f32
}

// -----

// CHECK:      func.func @conditionals(%arg0: i1, %arg1: i1, %arg2: f32, %arg3: f32) -> (f32, i1) {
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: "test.then"(%true) : (i1) -> ()
// CHECK-NEXT: } else {
// CHECK-NEXT: "test.else"() : () -> ()
// CHECK-NEXT: }
// CHECK-NEXT: "test.between"() : () -> ()
// CHECK-NEXT: %0 = arith.andi %arg0, %arg1 : i1
// CHECK-NEXT: scf.if %0 {
// CHECK-NEXT: "test.both"() : () -> ()
// CHECK-NEXT: }
// CHECK-NEXT: %1 = arith.select %arg1, %arg2, %arg3 : f32
// CHECK-NEXT: %2 = arith.xori %arg1, %true : i1
// CHECK-NEXT: return %1, %2 : f32, i1
// CHECK-NEXT: }
func.func @conditionals(%c: i1, %d: i1, %x: f32, %y: f32) -> (f32, i1) {
  %true = arith.constant true
  %false = arith.constant false
  %not = arith.xori %c, %true : i1
  scf.if %c { "test.then"(%c) : (i1) -> () }
  scf.if %not { "test.else"() : () -> () } else {}
  "test.between"() : () -> ()
  scf.if %c { scf.if %d { "test.both"() : () -> () } }
  %r:2 = scf.if %d -> (f32, i1) { scf.yield %x, %false : f32, i1 } else { scf.yield %y, %true : f32, i1 }
  return %r#0, %r#1 : f32, i1
}

// -----

// CHECK:      func.func @while_knows_its_condition(%arg0: i32) {
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: scf.while : () -> () {
// CHECK-NEXT: %0 = "test.next"() : () -> i32
// CHECK-NEXT: %1 = arith.cmpi slt, %0, %arg0 : i32
// CHECK-NEXT: scf.condition(%1)
// CHECK-NEXT: } do {
// CHECK-NEXT: "test.use"(%false, %true) : (i1, i1) -> ()
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @while_knows_its_condition(%n: i32) {
  %r:2 = scf.while : () -> (i32, i1) {
    %a = "test.next"() : () -> i32
    %less = arith.cmpi slt, %a, %n : i32
    scf.condition(%less) %a, %less : i32, i1
  } do {
  ^body(%b: i32, %held: i1):
    %more = arith.cmpi sge, %b, %n : i32
    "test.use"(%more, %held) : (i1, i1) -> ()
    scf.yield
  }
  return
}

// -----

// CHECK:      func.func @while_sinks_a_guard(%arg0: i32) -> i32 {
// CHECK-NEXT: %0 = scf.while : () -> i32 {
// CHECK-NEXT: %1:2 = "test.next"() : () -> (i32, i1)
// CHECK-NEXT: scf.condition(%1#1) %1#0 : i32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg1: i32):
// CHECK-NEXT: %1 = "test.work"(%arg1) : (i32) -> i32
// CHECK-NEXT: "test.use"(%1) : (i32) -> ()
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: return %arg0 : i32
// CHECK-NEXT: }
func.func @while_sinks_a_guard(%n: i32) -> i32 {
  %r = scf.while : () -> i32 {
    %a, %c = "test.next"() : () -> (i32, i1)
    %b = scf.if %c -> i32 {
      %worked = "test.work"(%a) : (i32) -> i32
      scf.yield %worked : i32
    } else {
      scf.yield %n : i32
    }
    scf.condition(%c) %b : i32
  } do {
  ^body(%b: i32):
    "test.use"(%b) : (i32) -> ()
    scf.yield
  }
  return %r : i32
}

// -----

// CHECK:      func.func @while_aligns_arguments(%arg0: i32, %arg1: f32) -> (f32, i32) {
// CHECK-NEXT: %0:2 = scf.while (%arg2 = %arg0, %arg3 = %arg1) : (i32, f32) -> (i32, f32) {
// CHECK-NEXT: %1 = "test.more"() : () -> i1
// CHECK-NEXT: scf.condition(%1) %arg2, %arg3 : i32, f32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg2: i32, %arg3: f32):
// CHECK-NEXT: %1:2 = "test.step"(%arg3, %arg2) : (f32, i32) -> (i32, f32)
// CHECK-NEXT: scf.yield %1#0, %1#1 : i32, f32
// CHECK-NEXT: }
// CHECK-NEXT: return %0#1, %0#0 : f32, i32
// CHECK-NEXT: }
func.func @while_aligns_arguments(%n: i32, %x: f32) -> (f32, i32) {
  %r:2 = scf.while (%a = %n, %b = %x) : (i32, f32) -> (f32, i32) {
    %c = "test.more"() : () -> i1
    scf.condition(%c) %b, %a : f32, i32
  } do {
  ^body(%b: f32, %a: i32):
    %next:2 = "test.step"(%b, %a) : (f32, i32) -> (i32, f32)
    scf.yield %next#0, %next#1 : i32, f32
  }
  return %r#0, %r#1 : f32, i32
}

// -----

// CHECK:      func.func @parallel_dimensions(%arg0: index, %arg1: tensor<f32>) -> tensor<f32> {
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: scf.parallel (%arg2, %arg3) = (%c0, %c0) to (%arg0, %arg0) step (%c1, %c1) {
// CHECK-NEXT: "test.use"(%c0, %arg2, %arg3) : (index, index, index) -> ()
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: scf.forall (%arg2) in (%arg0) {
// CHECK-NEXT: "test.use"(%c0, %arg2, %arg1) : (index, index, tensor<f32>) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: scf.forall (%arg2) in (1) {
// CHECK-NEXT: "test.use"(%c0) : (index) -> ()
// CHECK-NEXT: } {mapping = [#gpu.thread<x>]}
// CHECK-NEXT: return %arg1 : tensor<f32>
// CHECK-NEXT: }
func.func @parallel_dimensions(%n: index, %t: tensor<f32>) -> tensor<f32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.parallel (%i, %j) = (%zero, %zero) to (%one, %n) step (%one, %one) {
    scf.parallel (%k) = (%zero) to (%n) step (%one) {
      "test.use"(%i, %j, %k) : (index, index, index) -> ()
    }
  }
  %same = scf.forall (%i, %j) in (%one, %n) shared_outs(%shared = %t) -> tensor<f32> {
    "test.use"(%i, %j, %shared) : (index, index, tensor<f32>) -> ()
  }
  scf.forall (%i) in (1) { "test.use"(%i) : (index) -> () } {mapping = [#gpu.thread<x>]}
  return %same : tensor<f32>
}

// -----

// As an unsigned number the step is 200, so the loop runs once. MLIR reads it as negative, and drops the body.
// CHECK:      func.func @large_unsigned_step() {
// CHECK-NEXT: "test.once"() : () -> ()
// CHECK-NEXT: return
func.func @large_unsigned_step() {
  %zero = arith.constant 0 : i8
  %step = arith.constant 200 : i8
  scf.for unsigned %i = %zero to %step step %step : i8 {
    "test.once"() : () -> ()
  }
  return
}
