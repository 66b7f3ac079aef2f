// RUN: gpuir-opt %s --canonicalize | FileCheck %s

llvm.func @members(%a: i32, %inner: !llvm.struct<(i32, i32)>, %outer: !llvm.struct<(struct<(i32, i32)>, i32)>) -> !llvm.array<4 x i32> {
  %0 = llvm.insertvalue %a, %outer[1] : !llvm.struct<(struct<(i32, i32)>, i32)>
  %1 = llvm.insertvalue %inner, %0[0] : !llvm.struct<(struct<(i32, i32)>, i32)>
  %2 = llvm.extractvalue %1[1] : !llvm.struct<(struct<(i32, i32)>, i32)>
  %3 = llvm.extractvalue %1[0, 1] : !llvm.struct<(struct<(i32, i32)>, i32)>
  %4 = llvm.extractvalue %0[0] : !llvm.struct<(struct<(i32, i32)>, i32)>
  %5 = llvm.extractvalue %4[0] : !llvm.struct<(i32, i32)>
  %u = llvm.mlir.poison : !llvm.array<4 x i32>
  %6 = llvm.insertvalue %2, %u[0] : !llvm.array<4 x i32>
  %7 = llvm.insertvalue %3, %6[1] : !llvm.array<4 x i32>
  %8 = llvm.insertvalue %5, %7[2] : !llvm.array<4 x i32>
  llvm.return %8 : !llvm.array<4 x i32>
}
llvm.func @use(...)
llvm.func @constant_members() {
  %poison = llvm.mlir.poison : !llvm.struct<(i32, f32)>
  %zero = llvm.mlir.zero : !llvm.struct<(i32, ptr)>
  %pair = llvm.mlir.constant([1 : i32, 2.0 : f32]) : !llvm.struct<(i32, f32)>
  %list = llvm.mlir.constant(dense<[3, 4]> : tensor<2xi32>) : !llvm.array<2 x i32>
  %grid = llvm.mlir.constant(dense<[[5, 6], [7, 8]]> : tensor<2x2xi32>) : !llvm.array<2 x array<2 x i32>>
  %splat = llvm.mlir.constant(dense<9> : tensor<2x2xi32>) : !llvm.array<2 x vector<2xi32>>
  %0 = llvm.extractvalue %poison[1] : !llvm.struct<(i32, f32)>
  %1 = llvm.extractvalue %zero[0] : !llvm.struct<(i32, ptr)>
  %2 = llvm.extractvalue %pair[1] : !llvm.struct<(i32, f32)>
  %3 = llvm.extractvalue %list[1] : !llvm.array<2 x i32>
  %4 = llvm.extractvalue %grid[1, 1] : !llvm.array<2 x array<2 x i32>>
  %5 = llvm.extractvalue %splat[1] : !llvm.array<2 x vector<2xi32>>
  llvm.call @use(%0, %1, %2, %3, %4, %5) vararg(!llvm.func<void (...)>) : (f32, i32, f32, i32, i32, vector<2xi32>) -> ()
  llvm.return
}
llvm.func @integers(%a: i32) {
  %minus = llvm.mlir.constant(-1 : i8) : i8
  %two = llvm.mlir.constant(2 : i32) : i32
  %zero = llvm.mlir.zero : i32
  %index = llvm.mlir.constant(4 : index) : i64
  %0 = llvm.zext %minus : i8 to i32
  %1 = llvm.shl %0, %two : i32
  %2 = llvm.or %1, %two : i32
  %3 = llvm.shl %two, %0 : i32
  %4 = llvm.add %two, %a : i32
  %5 = llvm.icmp "ne" %a, %a : i32
  %6 = llvm.or %zero, %two : i32
  %7 = llvm.or %index, %index : i64
  llvm.call @use(%2, %3, %4, %5, %6, %7, %zero) vararg(!llvm.func<void (...)>) : (i32, i32, i32, i1, i32, i64, i32) -> ()
  llvm.return
}
llvm.func @pointers(%p: !llvm.ptr, %x: f32, %v: vector<1xf32>) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %huge = llvm.mlir.constant(268435456 : i64) : i64
  %0 = llvm.getelementptr %p[%zero] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %1 = llvm.getelementptr %p[%huge, %one] : (!llvm.ptr, i64, i64) -> !llvm.ptr, !llvm.array<2 x i32>
  %2 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %3 = llvm.addrspacecast %2 : !llvm.ptr<1> to !llvm.ptr<3>
  %4 = llvm.bitcast %x : f32 to i32
  %5 = llvm.bitcast %4 : i32 to f32
  %slot = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %6 = llvm.icmp "eq" %null, %slot : !llvm.ptr
  %7 = llvm.shufflevector %v, %v [0] : vector<1xf32>
  llvm.call @use(%0, %1, %3, %5, %6, %7) vararg(!llvm.func<void (...)>) : (!llvm.ptr, !llvm.ptr, !llvm.ptr<3>, f32, i1, vector<1xf32>) -> ()
  llvm.return
}

// CHECK: llvm.func @members(%arg0: i32, %arg1: !llvm.struct<(i32, i32)>, %arg2: !llvm.struct<(struct<(i32, i32)>, i32)>) -> !llvm.array<4 x i32> {
// CHECK-NEXT: %0 = llvm.mlir.poison : !llvm.array<4 x i32>
// CHECK-NEXT: %1 = llvm.insertvalue %arg0, %arg2[1] : !llvm.struct<(struct<(i32, i32)>, i32)>
// CHECK-NEXT: %2 = llvm.insertvalue %arg1, %1[0] : !llvm.struct<(struct<(i32, i32)>, i32)>
// CHECK-NEXT: %3 = llvm.extractvalue %2[0, 1] : !llvm.struct<(struct<(i32, i32)>, i32)>
// CHECK-NEXT: %4 = llvm.extractvalue %arg2[0, 0] : !llvm.struct<(struct<(i32, i32)>, i32)>
// CHECK-NEXT: %5 = llvm.insertvalue %arg0, %0[0] : !llvm.array<4 x i32>
// CHECK-NEXT: %6 = llvm.insertvalue %3, %5[1] : !llvm.array<4 x i32>
// CHECK-NEXT: %7 = llvm.insertvalue %4, %6[2] : !llvm.array<4 x i32>
// CHECK-NEXT: llvm.return %7 : !llvm.array<4 x i32>
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @use(...)
// CHECK-NEXT: llvm.func @constant_members() {
// CHECK-NEXT: %0 = llvm.mlir.constant(dense<{{\[\[}}5, 6], [7, 8]]> : tensor<2x2xi32>) : !llvm.array<2 x array<2 x i32>>
// CHECK-NEXT: %1 = llvm.mlir.constant(dense<9> : tensor<2x2xi32>) : !llvm.array<2 x vector<2xi32>>
// CHECK-NEXT: %2 = llvm.mlir.poison : f32
// CHECK-NEXT: %3 = llvm.mlir.zero : i32
// CHECK-NEXT: %4 = llvm.mlir.constant(2.000000e+00 : f32) : f32
// CHECK-NEXT: %5 = llvm.mlir.constant(4 : i32) : i32
// CHECK-NEXT: %6 = llvm.extractvalue %0[1, 1] : !llvm.array<2 x array<2 x i32>>
// CHECK-NEXT: %7 = llvm.extractvalue %1[1] : !llvm.array<2 x vector<2xi32>>
// CHECK-NEXT: llvm.call @use(%2, %3, %4, %5, %6, %7) vararg(!llvm.func<void (...)>) : (f32, i32, f32, i32, i32, vector<2xi32>) -> ()
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @integers(%arg0: i32) {
// CHECK-NEXT: %0 = llvm.mlir.constant(4 : i64) : i64
// CHECK-NEXT: %1 = llvm.mlir.constant(false) : i1
// CHECK-NEXT: %2 = llvm.mlir.constant(2 : i32) : i32
// CHECK-NEXT: %3 = llvm.mlir.zero : i32
// CHECK-NEXT: %4 = llvm.mlir.constant(255 : i32) : i32
// CHECK-NEXT: %5 = llvm.mlir.constant(1022 : i32) : i32
// CHECK-NEXT: %6 = llvm.shl %2, %4 : i32
// CHECK-NEXT: %7 = llvm.add %arg0, %2 : i32
// CHECK-NEXT: llvm.call @use(%5, %6, %7, %1, %2, %0, %3) vararg(!llvm.func<void (...)>) : (i32, i32, i32, i1, i32, i64, i32) -> ()
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @pointers(%arg0: !llvm.ptr, %arg1: f32, %arg2: vector<1xf32>) {
// CHECK-NEXT: %0 = llvm.mlir.constant(false) : i1
// CHECK-NEXT: %1 = llvm.mlir.constant(268435456 : i64) : i64
// CHECK-NEXT: %2 = llvm.getelementptr %arg0[%1, 1] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<2 x i32>
// CHECK-NEXT: %3 = llvm.addrspacecast %arg0 : !llvm.ptr to !llvm.ptr<3>
// CHECK-NEXT: llvm.call @use(%arg0, %2, %3, %arg1, %0, %arg2) vararg(!llvm.func<void (...)>) : (!llvm.ptr, !llvm.ptr, !llvm.ptr<3>, f32, i1, vector<1xf32>) -> ()
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
