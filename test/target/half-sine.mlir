// The sine of an f16 is that of the f32, whatever the library's own does.
// REQUIRES: codegen
// RUN: rm -rf %t && gpuir compile %s --target gfx90a --emit llvm -o %t -q
// RUN: llvm-dis < %t/device.gfx90a.bc | FileCheck %s
// CHECK: fpext half
// CHECK: fptrunc float
gpu.module @device {
  gpu.func @sine(%io: memref<f16>) kernel {
    %x = memref.load %io[] : memref<f16>
    %y = math.sin %x : f16
    memref.store %y, %io[] : memref<f16>
    gpu.return
  }
}
