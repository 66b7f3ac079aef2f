// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

// CHECK-LABEL: func.func @indices(
// CHECK-NEXT: %idx12 = index.constant 12
// CHECK-NEXT: %false = index.bool.constant false
// CHECK-NEXT: %0 = index.sizeof
// CHECK-NEXT: %1 = index.floordivs %arg0, %idx12
// CHECK-NEXT: %2 = index.cmp uge(%1, %0)
// CHECK-NEXT: %3 = index.castu %1 : index to ui16
// CHECK-NEXT: return
func.func @indices(%i: index) {
  %0 = index.constant 12
  %1 = index.bool.constant false
  %2 = index.sizeof
  %3 = index.floordivs %i, %0
  %4 = index.cmp uge(%3, %2)
  %5 = index.castu %3 : index to ui16
  return
}
