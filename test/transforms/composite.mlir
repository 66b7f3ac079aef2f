// RUN: gpuir-opt %s --composite-fixed-point-pass='pipeline=canonicalize,cse' | FileCheck %s
// RUN: gpuir-opt %s --composite-fixed-point-pass='pipeline=canonicalize,cse max-iterations=1 name=Tidy' 2>&1 | grep 'warning: Composite pass "Tidy"'
// RUN: gpuir-opt %s --print-ir=label=first -o /dev/null 2>&1 | grep -A1 'IR Dump first' | grep module

// Each difference is 0 only once cse has merged what the one before it allowed.
// CHECK: module {
// CHECK-LABEL: func.func @rounds(
// CHECK-SAME: %[[ARG0:.*]]: i32, %[[ARG1:.*]]: i32) -> i32 {
// CHECK-NEXT: %[[C0_I32:.*]] = arith.constant 0 : i32
// CHECK-NEXT: return %[[C0_I32]] : i32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @rounds(%x: i32, %y: i32) -> i32 {
  %a = arith.muli %x, %y : i32
  %b = arith.muli %x, %y : i32
  %zero = arith.subi %a, %b : i32
  %same = arith.addi %x, %zero : i32
  %c = arith.ori %same, %y : i32
  %d = arith.ori %x, %y : i32
  %0 = arith.subi %c, %d : i32
  return %0 : i32
}
