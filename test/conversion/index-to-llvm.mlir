// RUN: gpuir-opt %s --convert-index-to-llvm=index-bitwidth=32 | FileCheck %s

// CHECK-LABEL: func.func @narrow_index(
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : index to i32
// CHECK-NEXT: %1 = llvm.mlir.constant(32 : i32) : i32
// CHECK-NEXT: %2 = llvm.mlir.constant(0 : i32) : i32
// CHECK-NEXT: %3 = llvm.mlir.constant(1 : i32) : i32
// CHECK-NEXT: %4 = llvm.sub %0, %3 : i32
// CHECK-NEXT: %5 = llvm.udiv %4, %1 : i32
// CHECK-NEXT: %6 = llvm.add %5, %3 : i32
// CHECK-NEXT: %7 = llvm.icmp "eq" %0, %2 : i32
// CHECK-NEXT: %8 = llvm.select %7, %2, %6 : i1, i32
// CHECK-NEXT: %9 = llvm.sext %8 : i32 to i64
// CHECK-NEXT: return %9 : i64
func.func @narrow_index(%n: index) -> i64 {
  %0 = index.sizeof
  %1 = index.ceildivu %n, %0
  %2 = index.casts %1 : index to i64
  return %2 : i64
}
