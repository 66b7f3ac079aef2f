// RUN: gpuir-opt %s --convert-cf-to-llvm | FileCheck %s

func.func @branches(%n: index, %flag: i32, %c: i1) -> index {
  cf.assert %c, "no"
  cf.switch %flag : i32, [default: ^bb1(%n : index), 7: ^bb2]
^bb1(%m: index):
  cf.cond_br %c weights([1, 3]), ^bb1(%m : index), ^bb2
^bb2:
  cf.assert %c, "again"
  return %n : index
}

// CHECK: llvm.mlir.global private constant @assert_msg_0(dense<[97, 103, 97, 105, 110, 0]> : tensor<6xi8>) {addr_space = 0 : i32} : !llvm.array<6 x i8>
// CHECK-NEXT: llvm.func @abort()
// CHECK-NEXT: llvm.func @puts(!llvm.ptr)
// CHECK-NEXT: llvm.mlir.global private constant @assert_msg(dense<[110, 111, 0]> : tensor<3xi8>) {addr_space = 0 : i32} : !llvm.array<3 x i8>
// CHECK-NEXT: func.func @branches(%arg0: index, %arg1: i32, %arg2: i1) -> index {
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : index to i64
// CHECK-NEXT: llvm.cond_br %arg2, ^bb1, ^bb5
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: llvm.switch %arg1 : i32, ^bb2(%0 : i64) [
// CHECK-NEXT: 7: ^bb3
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb2(%1: i64):
// CHECK-NEXT: llvm.cond_br %arg2 weights([1, 3]), ^bb2(%1 : i64), ^bb3
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: llvm.cond_br %arg2, ^bb4, ^bb6
// CHECK-NEXT: ^bb4:
// CHECK-NEXT: return %arg0 : index
// CHECK-NEXT: ^bb5:
// CHECK-NEXT: %2 = llvm.mlir.addressof @assert_msg : !llvm.ptr
// CHECK-NEXT: %3 = llvm.getelementptr %2[0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<3 x i8>
// CHECK-NEXT: llvm.call @puts(%3) : (!llvm.ptr) -> ()
// CHECK-NEXT: llvm.call @abort() : () -> ()
// CHECK-NEXT: llvm.unreachable
// CHECK-NEXT: ^bb6:
// CHECK-NEXT: %4 = llvm.mlir.addressof @assert_msg_0 : !llvm.ptr
// CHECK-NEXT: %5 = llvm.getelementptr %4[0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<6 x i8>
// CHECK-NEXT: llvm.call @puts(%5) : (!llvm.ptr) -> ()
// CHECK-NEXT: llvm.call @abort() : () -> ()
// CHECK-NEXT: llvm.unreachable
// CHECK-NEXT: }
