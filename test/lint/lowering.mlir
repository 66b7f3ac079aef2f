// RUN: gpuir-opt %s --convert-gpu-to-rocdl=chipset=gfx942:xnack- --rocdl-attach-target=chip=gfx942 --lint
// RUN: not gpuir-opt %s --convert-gpu-to-rocdl=chipset=gfx942 --rocdl-attach-target=chip=gfx950 --lint 2>&1 | FileCheck %s --check-prefix=FP8
// RUN: gpuir-opt %s --convert-gpu-to-rocdl=chipset=gfx942 | not gpuir-opt --rocdl-attach-target=chip=gfx1201 --lint 2>&1 | FileCheck %s --check-prefix=LATER
// RUN: gpuir-opt %s --convert-gpu-to-rocdl=chipset=gfx942 --match-mlir-text | gpuir-opt --rocdl-attach-target=chip=gfx1201 --lint 2>&1 | FileCheck %s --check-prefix=MLIR

// FP8: error: 'amdgpu.ext_packed_fp8' op was lowered for gfx942, and that code is wrong for the target gfx950
// FP8-NOT: error:
// LATER: error: 'amdgpu.raw_buffer_store' op was lowered for gfx942, and that code is wrong for the target gfx1201
// MLIR: warning: 'rocdl.make.buffer.rsrc' op is code for gfx9, but the target is gfx1201
gpu.module @device {
  gpu.func @widen(%out: memref<4xf32>, %i: i32, %packed: vector<4xf8E4M3FNUZ>) kernel {
    %x = amdgpu.ext_packed_fp8 %packed[0] : vector<4xf8E4M3FNUZ> to f32
    amdgpu.raw_buffer_store %x -> %out[%i] : f32 -> memref<4xf32>, i32
    gpu.return
  }
}
