// RUN: gpuir-opt %s --inline=default-pipeline= --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: gpuir-opt %s --inline=inlining-threshold=0 | FileCheck %s --check-prefix=NEVER
// RUN: gpuir-opt %s --inline='default-pipeline= op-pipelines=func.func(cse)' | FileCheck %s --check-prefix=CSE
// RUN: not gpuir-opt %s --inline=default-pipeline=csee 2>&1 | FileCheck %s --check-prefix=BAD

// CHECK: arith.constant 1 : i32 loc(callsite("inner" at callsite("middle" at "outer")))
// NEVER: call @unused_constant()
// CSE-NOT: arith.constant
// CSE: func.func @main
// CSE-NEXT: return
// BAD: error: for the --default-pipeline option: 'csee' does not refer to a registered pass
func.func private @unused_constant() {
  %one = arith.constant 1 : i32 loc(callsite("inner" at "middle"))
  return
}
func.func @main() {
  call @unused_constant() : () -> () loc("outer")
  return
}
