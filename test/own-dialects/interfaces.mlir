// Passes know a user's loops, calls and functions by their clauses alone.
// RUN: gpuir-opt %s --dialect-file %S/Inputs/flow.ops --loop-invariant-code-motion | FileCheck %s --check-prefix=HOISTED
// RUN: gpuir-opt %s --dialect-file %S/Inputs/flow.ops --inline | FileCheck %s --check-prefix=INLINED

// HOISTED-LABEL: @repeated
// HOISTED-NEXT: arith.muli
// HOISTED-NEXT: flow.repeat
// HOISTED: arith.addi
// HOISTED: flow.once
// HOISTED-NEXT: arith.subi
// INLINED-LABEL: @repeated
// INLINED-NOT: flow.call
// INLINED: arith.xori
func.func @repeated(%n: index, %x: i32) -> i32 {
  %0 = flow.repeat %n, %x : i32 {
  ^body(%sum: i32):
    %square = arith.muli %x, %x : i32
    %next = arith.addi %sum, %square : i32
    flow.yield %next : i32
  }
  %1 = flow.once : i32 {
    %difference = arith.subi %0, %x : i32
    %mixed = flow.call @mix(%difference, %x) : (i32, i32) -> i32
    flow.yield %mixed : i32
  }
  return %1 : i32
}

"flow.func"() <{sym_name = "mix", function_type = (i32, i32) -> i32}> ({
^entry(%a: i32, %b: i32):
  %0 = arith.xori %a, %b : i32
  flow.yield %0 : i32
}) : () -> ()
