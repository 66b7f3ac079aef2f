// RUN: gpuir-opt %s --convert-ub-to-llvm | FileCheck %s

// CHECK-LABEL: func.func @undefined(
// CHECK-NEXT: %0 = llvm.mlir.poison : !llvm.array<2 x vector<3xi64>>
// CHECK-NEXT: llvm.unreachable
func.func @undefined() {
  %0 = ub.poison : vector<2x3xindex>
  ub.unreachable
}
