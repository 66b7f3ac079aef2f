// RUN: gpuir-opt %s --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK:      module {
// CHECK-NEXT: func.func @f(%arg0: i32 loc(unknown)) {
// CHECK-NEXT: return loc(unknown)
// CHECK-NEXT: } loc(unknown)
// CHECK-NEXT: } loc(unknown)
func.func @f(%a: i32 loc("f.c":1:7)) {
  return loc("f.c":2:3)
} loc("f")
