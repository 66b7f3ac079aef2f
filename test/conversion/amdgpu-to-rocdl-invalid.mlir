// RUN: gpuir-opt %s --convert-amdgpu-to-rocdl=chipset=gfx942 --split-input-file --verify-diagnostics
// RUN: not gpuir-opt %s --convert-amdgpu-to-rocdl=chipset=sm_80 2>&1 | FileCheck %s

// CHECK: error: for the --chipset option: Invalid chipset name: sm_80

func.func @other_generation(%h: vector<8xf16>, %c: vector<8xf32>) {
  // expected-error @+2 {{WMMA only supported on gfx11 and gfx12}}
  // expected-error @+1 {{failed to legalize operation 'amdgpu.wmma'}}
  %0 = amdgpu.wmma 16x16x16 %h * %h + %c : vector<8xf16>, vector<8xf16>, vector<8xf32>
  return
}

// -----

func.func @other_kind_of_fp8(%b: f8E5M2) {
  // expected-error @+2 {{uses 'f8E5M2', but the 8-bit floats of this chip are f8E4M3FNUZ and f8E5M2FNUZ}}
  // expected-error @+1 {{failed to legalize operation 'amdgpu.ext_packed_fp8'}}
  %0 = amdgpu.ext_packed_fp8 %b[0] : f8E5M2 to f32
  return
}
