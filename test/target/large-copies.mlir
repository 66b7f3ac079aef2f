// REQUIRES: codegen
// RUN: rm -rf %t && gpuir compile %s --target sm_90 --emit isa -o %t
// RUN: FileCheck %s --input-file=%t/m.sm_90.ptx

// LLVM alone makes two loops of this, the second of which copies back what the first has written.
// CHECK-LABEL: .entry swap
// CHECK-NOT: st.global
// CHECK-COUNT-64: ld.global.b32
// CHECK-COUNT-64: st.global.b32
// CHECK-NOT: ld.global
gpu.module @m {
  gpu.func @swap(%a: memref<32xf32>, %b: memref<32xf32>) kernel {
    %c0 = arith.constant 0 : index
    %x = vector.load %a[%c0] : memref<32xf32>, vector<32xf32>
    %y = vector.load %b[%c0] : memref<32xf32>, vector<32xf32>
    vector.store %x, %b[%c0] : memref<32xf32>, vector<32xf32>
    vector.store %y, %a[%c0] : memref<32xf32>, vector<32xf32>
    gpu.return
  }
}
