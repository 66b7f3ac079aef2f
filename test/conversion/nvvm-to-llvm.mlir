// RUN: gpuir-opt %s --convert-nvvm-to-llvm --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @predicated
llvm.func @predicated(%s: !llvm.ptr<3>, %c: !llvm.ptr<7>, %map: !llvm.ptr, %i: i32, %h: i16, %p: i1) {
  // CHECK-NEXT: nvvm.mbarrier.init
  nvvm.mbarrier.init %s, %i : !llvm.ptr<3>, i32
  // CHECK-NEXT: "@$2 mbarrier.init.shared.b64 [$0], $1;", "r,r,b" %arg0, %arg3, %arg5
  nvvm.mbarrier.init %s, %i, predicate = %p : !llvm.ptr<3>, i32, i1
  // CHECK-NEXT: "@$6 cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [$0], [$1, {$2,$3} ], [$4], $5;", "l,l,r,r,r,h,b"
  nvvm.cp.async.bulk.tensor.shared.cluster.global %c, %map, %s, box[%i, %i] multicast_mask = %h predicate = %p : !llvm.ptr<7>, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @placeholders
llvm.func @placeholders(%x: f32) -> f32 {
  %n = llvm.mlir.constant(3 : i32) : i32
  // CHECK: %1 = llvm.inline_asm has_side_effects asm_dialect = att "op $1, $0, $2;", "=f,=l,n,0" %0, %arg0
  %r = nvvm.inline_ptx "op {$w0}, {$rw0}, {$r0};" ro(%n : i32) rw(%x : f32) -> i64
  // CHECK-NEXT: %2 = llvm.extractvalue %1[0]
  // CHECK: llvm.return %2
  llvm.return %x : f32
}

// Only later uses see the new value, even when it is the only output.
// CHECK-LABEL: @one_updated_register
llvm.func @one_updated_register(%x: i32) -> i32 {
  // CHECK-NEXT: %0 = llvm.mul %arg0, %arg0
  %square = llvm.mul %x, %x : i32
  // CHECK-NEXT: %1 = llvm.inline_asm has_side_effects asm_dialect = att "add.s32 $0, $0, 1;", "=r,0" %arg0
  nvvm.inline_ptx "add.s32 {$rw0}, {$rw0}, 1;" rw(%x : i32)
  // CHECK-NEXT: llvm.return %1
  llvm.return %x : i32
}

// CHECK-LABEL: @wgmma
llvm.func @wgmma(%d: !llvm.struct<(i32, i32, i32, i32)>, %l: i64) {
  // CHECK: m64n8k32.s32.s8.u8.satfinite {$0, $1, $2, $3}, $8, $9, p;
  // CHECK-SAME: "=r,=r,=r,=r,0,1,2,3,l,l,n"
  %0 = nvvm.wgmma.mma_async %l, %l, %d, <m = 64, n = 8, k = 32>, D[<s32>, <one>, <satfinite>], A[<s8>, <one>, <row>], B[<u8>, <one>, <col>] : !llvm.struct<(i32, i32, i32, i32)> -> !llvm.struct<(i32, i32, i32, i32)>
  llvm.return
}

// -----

llvm.func @no_register_for_a_byte(%x: i8) {
  // expected-error @below {{The 'i8' is not supported}}
  nvvm.inline_ptx "op {$r0};" ro(%x : i8)
  llvm.return
}
