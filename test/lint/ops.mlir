// RUN: gpuir-opt %s --lint --split-input-file --verify-diagnostics

gpu.module @amd [#rocdl.target<chip = "gfx1100">] {
  llvm.func @f(%x: f32, %i: i32, %c: vector<4xf32>, %h: vector<16xf16>, %sum: vector<8xf32>, %p: i1) {
    // expected-error @below {{'rocdl.mfma.f32.4x4x1f32' op is not supported on gfx1100}}
    %0 = rocdl.mfma.f32.4x4x1f32 %x, %x, %c, %i, %i, %i : (f32, f32, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
    %1 = rocdl.wmma.f32.16x16x16.f16 %h, %h, %sum : (vector<16xf16>, vector<16xf16>, vector<8xf32>) -> vector<8xf32>
    // expected-error @below {{gfx1100 with a wave size of 32 takes 256 and 256}}
    %2 = rocdl.wmma.f32.16x16x16.f16 %h, %h, %c : (vector<16xf16>, vector<16xf16>, vector<4xf32>) -> vector<4xf32>
    // expected-error @below {{the intrinsic 'llvm.amdgcn.sdot2' is not supported on gfx1100}}
    %3 = llvm.call_intrinsic "llvm.amdgcn.sdot2"(%i) : (i32) -> i32
    // expected-error @below {{is only for NVIDIA GPUs, but the target is gfx1100}}
    %4 = nvvm.read.ptx.sreg.tid.x : i32
    // expected-error @below {{promises a result from 64 to 64, but the wave size on gfx1100 is 32}}
    %5 = rocdl.wavefrontsize range <i32, 64, 65> : i32
    %6 = rocdl.ballot %p : i32
    llvm.return
  }
}

// -----

gpu.module @before_lowering [#rocdl.target<chip = "gfx90a">] {
  func.func @f(%h: vector<16xf16>, %sum: vector<8xf32>, %a: vector<8xf16>, %c: vector<4xf32>, %p: i1) {
    // expected-error @below {{'amdgpu.wmma' op is not supported on gfx90a}}
    %0 = amdgpu.wmma 16x16x16 %h * %h + %sum : vector<16xf16>, vector<16xf16>, vector<8xf32>
    // expected-error @below {{is not supported on gfx90a with these sizes and types}}
    %1 = amdgpu.mfma 16x16x32 %a * %a + %c blgp = none : vector<8xf16>, vector<8xf16>, vector<4xf32>
    // expected-error @below {{has room for 32 lanes, but the wave size on gfx90a is 64}}
    %2 = rocdl.ballot %p : i32
    return
  }
}

// -----

gpu.module @nvidia [#nvvm.target<chip = "sm_75", features = "+ptx63">] {
  llvm.func @f(%barrier: !llvm.ptr<3>) {
    // expected-error @below {{'nvvm.mbarrier.inval' op is not supported on sm_75}}
    nvvm.mbarrier.inval %barrier : !llvm.ptr<3>
    // expected-error @below {{needs PTX version 7.5, but the target has 6.3}}
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<alias>}
    // expected-error @below {{is only for AMD GPUs}}
    rocdl.barrier
    llvm.return
  }
}

// -----

// Features count, both the target's and a function's own.
gpu.module @added [#rocdl.target<chip = "gfx900", features = "+dot7-insts">] {
  llvm.func @f(%i: i32) {
    %0 = llvm.call_intrinsic "llvm.amdgcn.udot4"(%i) : (i32) -> i32
    llvm.return
  }
  llvm.func @g(%i: i32) attributes {target_cpu = "gfx906"} {
    %0 = llvm.call_intrinsic "llvm.amdgcn.udot2"(%i) : (i32) -> i32
    llvm.return
  }
}
