// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

// CHECK-LABEL: func.func @undefined(
// CHECK-NEXT: %0 = ub.poison : vector<2xf32>
// CHECK-NEXT: ub.unreachable
func.func @undefined() {
  %0 = ub.poison <#ub.poison> : vector<2xf32>
  ub.unreachable
}
