// REQUIRES: codegen
// RUN: gpuir-opt %s --gpu-module-to-binary='format=isa section=gpu' | FileCheck %s --check-prefix=PTX
// RUN: gpuir-opt %s --gpu-module-to-binary=format=llvm | FileCheck %s --check-prefix=BITCODE
// RUN: gpuir-opt %s --gpu-module-to-binary=format=bin | python3 %S/Inputs/object.py > %t.cubin
// RUN: llvm-readelf --file-header --symbols %t.cubin | FileCheck %s --check-prefix=CUBIN
// RUN: gpuir-opt %s --gpu-module-to-binary | FileCheck %s --check-prefix=FATBIN
// RUN: not gpuir-opt %s --gpu-module-to-binary=toolkit=%t.none 2>&1 | FileCheck %s --check-prefix=TOOLKIT
// RUN: not gpuir-opt %s --gpu-module-to-binary=opts=--no-such-option 2>&1 | FileCheck %s --check-prefix=OPTION

// PTX: properties = {O = 2 : i32, section = "gpu"}, assembly = "
// PTX-SAME: .target sm_80
// PTX-SAME: .entry root
// PTX-SAME: sqrt.
// BITCODE: offload = "BC\C0\DE
// CUBIN: NVIDIA CUDA
// CUBIN: FUNC GLOBAL
// CUBIN-SAME: root
// FATBIN: "P\EDU\BA
// TOOLKIT: error: '__nv_sqrtf' needs libdevice.10.bc, which was not found in
// OPTION: error: `ptxas` invocation failed
gpu.module @device [#nvvm.target<chip = "sm_80">] {
  llvm.func @__nv_sqrtf(f32) -> f32
  llvm.func @root(%out: !llvm.ptr<1>, %x: f32) attributes {gpu.kernel, nvvm.kernel} {
    %y = llvm.call @__nv_sqrtf(%x) : (f32) -> f32
    llvm.store %y, %out : f32, !llvm.ptr<1>
    llvm.return
  }
}
