// RUN: ulimit -d 2000000
// RUN: gpuir-opt %s --canonicalize --cse | FileCheck %s
// RUN: not gpuir-opt %s --convert-arith-to-llvm 2>&1 | FileCheck %s --check-prefix=ROWS

// A splat is folded without its elements.
// CHECK: arith.constant dense<6> : tensor<1000000x1000000x1000000xi32>
func.func @splat() -> tensor<1000000x1000000x1000000xi32> {
  %a = arith.constant dense<3> : tensor<1000000x1000000x1000000xi32>
  %b = arith.addi %a, %a : tensor<1000000x1000000x1000000xi32>
  return %b : tensor<1000000x1000000x1000000xi32>
}

// ROWS: huge-shapes.mlir:15:8: error: 'arith.mulf' op works on more than 262144 rows, too many to lower
func.func @rows(%a: vector<1000000x1000000x4xf32>) -> vector<1000000x1000000x4xf32> {
  %b = arith.mulf %a, %a : vector<1000000x1000000x4xf32>
  return %b : vector<1000000x1000000x4xf32>
}
