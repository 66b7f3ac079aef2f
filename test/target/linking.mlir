// REQUIRES: codegen
// RUN: echo 'define i32 @answer() { ret i32 12345 }' | llvm-as -o %t.bc
// RUN: gpuir-opt %s --rocdl-attach-target=chip=gfx90a --gpu-module-to-binary='format=isa l=%t.bc' | FileCheck %s
// RUN: gpuir-opt %s --rocdl-attach-target='chip=gfx90a l=%t.bc' --gpu-module-to-binary=format=isa | FileCheck %s
// RUN: not gpuir-opt %s --rocdl-attach-target=chip=gfx90a --gpu-module-to-binary 2>&1 | FileCheck %s --check-prefix=UNDEFINED
// RUN: not gpuir-opt %s --rocdl-attach-target=chip=gfx90a --gpu-module-to-binary='l=%t.bc toolkit=%t.none' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TOOLKIT

// CHECK-NOT: __ocml_exp2_f32
// CHECK: 0x3039
// UNDEFINED: error: undefined function 'answer'
// TOOLKIT: error: '__ocml_exp2_f32' needs ocml.bc, which was not found in
gpu.module @device {
  llvm.func @answer() -> i32
  llvm.func @__ocml_exp2_f32(f32) -> f32
  llvm.func @use(%ints: !llvm.ptr<1>, %floats: !llvm.ptr<1>, %x: f32) attributes {gpu.kernel, rocdl.kernel} {
    %n = llvm.call @answer() : () -> i32
    llvm.store %n, %ints : i32, !llvm.ptr<1>
    %y = llvm.call @__ocml_exp2_f32(%x) : (f32) -> f32
    llvm.store %y, %floats : f32, !llvm.ptr<1>
    llvm.return
  }
}
