// REQUIRES: codegen
// RUN: rm -rf %t && gpuir compile %s --target sm_90 --emit isa -o %t
// RUN: FileCheck %s --input-file=%t/m.sm_90.ptx
// RUN: gpuir compile %s --target sm_90 -o %t

// Of a register that a float instruction wrote, ptxas would store the value as an integer, and not the low bits.
gpu.module @m {
  // CHECK-LABEL: .entry halves
  // CHECK: add.rn.f64 [[SUM:%rd[0-9]+]],
  // CHECK: { .reg .b64 %low0; and.b64 %low0, [[SUM]], 4294967295; st.global.b32 [%rd{{[0-9]+}}], %low0; }
  gpu.func @halves(%x: f64, %out: memref<i64>) kernel {
    %sum = arith.addf %x, %x : f64
    %bits = arith.bitcast %sum : f64 to i64
    memref.store %bits, %out[] {alignment = 4} : memref<i64>
    gpu.return
  }

  // CHECK-LABEL: .entry byte
  // CHECK: add.rn.f32 [[SUM:%r[0-9]+]],
  // CHECK: { .reg .b32 %low0; and.b32 %low0, [[SUM]], 255; st.global.b8 [%rd{{[0-9]+}}], %low0; }
  gpu.func @byte(%x: f32, %out: memref<i8>) kernel {
    %sum = arith.addf %x, %x : f32
    %bits = arith.bitcast %sum : f32 to i32
    %low = arith.trunci %bits : i32 to i8
    memref.store %low, %out[] : memref<i8>
    gpu.return
  }

  // The same register holds an integer here.
  // CHECK-LABEL: .entry converted
  // CHECK-NOT: %low
  // CHECK: st.global.b8
  gpu.func @converted(%x: f32, %out: memref<i8>) kernel {
    %whole = arith.fptosi %x : f32 to i32
    %low = arith.trunci %whole : i32 to i8
    memref.store %low, %out[] : memref<i8>
    gpu.return
  }
}
