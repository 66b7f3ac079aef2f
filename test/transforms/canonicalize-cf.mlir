// RUN: gpuir-opt %s --canonicalize --allow-unregistered-dialect --split-input-file | FileCheck %s

// CHECK:      func.func @constant_condition(%arg0: i32) -> i32 {
// CHECK-NEXT: return %arg0 : i32
// CHECK-NEXT: }
func.func @constant_condition(%a: i32) -> i32 {
  %true = arith.constant true
  cf.assert %true, "holds"
  cf.cond_br %true, ^yes(%a : i32), ^no
^yes(%b: i32):
  return %b : i32
^no:
  "test.stop"() : () -> ()
}

// -----

// CHECK:      func.func @forwarding_arms_become_a_select(%arg0: i1, %arg1: i32, %arg2: i32) -> i32 {
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT: return %0 : i32
// CHECK-NEXT: }
func.func @forwarding_arms_become_a_select(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^left(%a : i32), ^right
^left(%x: i32):
  cf.br ^join(%x : i32)
^right:
  cf.br ^join(%b : i32)
^join(%y: i32):
  return %y : i32
}

// -----

// CHECK:      func.func @condition_is_known_in_an_arm(%arg0: i1) -> i1 {
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: "test.effect"() : () -> ()
// CHECK-NEXT: return %true : i1
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: "test.stop"(%false) : (i1) -> ()
// CHECK-NEXT: }
func.func @condition_is_known_in_an_arm(%c: i1) -> i1 {
  cf.cond_br %c, ^again, ^no
^again:
  "test.effect"() : () -> ()
  cf.cond_br %c, ^yes, ^no
^yes:
  return %c : i1
^no:
  "test.stop"(%c) : (i1) -> ()
}

// -----

// CHECK:      func.func @unreachable_arm(%arg0: i1) {
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @unreachable_arm(%c: i1) {
  cf.cond_br %c, ^never, ^end
^never:
  ub.unreachable
^end:
  return
}

// -----

// CHECK:      func.func @endless_forwarding(%arg0: i1) {
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.br ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: }
func.func @endless_forwarding(%c: i1) {
  cf.cond_br %c, ^ping, ^pong
^ping:
  cf.br ^pong
^pong:
  cf.br ^ping
}

// -----

// CHECK:      func.func @switches(%arg0: i32) {
// CHECK-NEXT: cf.switch %arg0 : i32, [
// CHECK-NEXT: default: ^bb1,
// CHECK-NEXT: 1: ^bb3
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.switch %arg0 : i32, [
// CHECK-NEXT: default: ^bb2,
// CHECK-NEXT: 3: ^bb3
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: "test.a"() : () -> ()
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: "test.b"() : () -> ()
// CHECK-NEXT: }
func.func @switches(%n: i32) {
  cf.switch %n : i32, [default: ^rest, 1: ^one]
^one:
  cf.switch %n : i32, [default: ^a, 1: ^b]
^rest:
  cf.switch %n : i32, [default: ^a, 1: ^b, 2: ^a, 3: ^b]
^a:
  "test.a"() : () -> ()
^b:
  "test.b"() : () -> ()
}
