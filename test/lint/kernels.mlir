// RUN: gpuir-opt %s --lint --split-input-file --verify-diagnostics

gpu.module @marks [#rocdl.target<chip = "gfx90a">] {
  // expected-error @below {{is a kernel for NVIDIA by 'nvvm.kernel', but the target is gfx90a}}
  llvm.func @other() attributes {gpu.kernel, nvvm.kernel} {
    llvm.return
  }
  // expected-warning @below {{has 'gpu.kernel' but not 'rocdl.kernel'}}
  llvm.func @unmarked() attributes {gpu.kernel} {
    // expected-error @below {{calls the kernel 'other'}}
    llvm.call @other() : () -> ()
    llvm.return
  }
  // expected-error @below {{can have no result, but returns 'i32'}}
  llvm.func @result(%x: i32) -> i32 attributes {rocdl.kernel} {
    llvm.return %x : i32
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @source {
    // expected-note @below {{definition}}
    llvm.func @fill(%out: !llvm.ptr<1>, %v: i32) attributes {gpu.kernel, nvvm.kernel} {
      llvm.return
    }
  }
  gpu.binary @built [#gpu.object<#rocdl.target, kernels = <[#gpu.kernel_metadata<"fill", !llvm.func<void (f32)>>]>, bin = "x">]
  func.func @main(%n: i64, %p: !llvm.ptr, %x: f32, %i: i32, %m: memref<4xf32>) {
    gpu.launch_func @source::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) : i64 args(%p : !llvm.ptr, %i : i32)
    gpu.launch_func @source::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) : i64 args(%m : memref<4xf32>, %i : i32)
    // expected-error @below {{got 1 kernel operands but expected 2}}
    gpu.launch_func @source::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) : i64 args(%p : !llvm.ptr)
    // expected-error @below {{passes 'f32' as argument 1, where the kernel takes 'i32'}}
    gpu.launch_func @source::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) : i64 args(%p : !llvm.ptr, %x : f32)
    // expected-error @below {{launches 'flil', but 'built' has no such kernel}}
    gpu.launch_func @built::@flil blocks in (%n, %n, %n) threads in (%n, %n, %n) : i64
    // expected-error @below {{passes 'i32' as argument 0, where the kernel takes 'f32'}}
    gpu.launch_func @built::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) : i64 args(%i : i32)
    scf.execute_region {
      // expected-error @below {{kernel container 'absent' is undefined}}
      gpu.launch_func @absent::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) : i64
      scf.yield
    }
    return
  }
}

// -----

// expected-error @below {{selects the object at index 1, but its objects are numbered 0 to 0}}
gpu.binary @by_index <#gpu.select_object<1>> [#gpu.object<#nvvm.target, "a">]
// expected-error @below {{has none for exactly that target}}
gpu.module @by_target <#gpu.select_object<#nvvm.target<chip = "sm_90">>> [#nvvm.target<chip = "sm_80">] {
}

// -----

gpu.module @shared [#nvvm.target<chip = "sm_80">, #rocdl.target<chip = "gfx90a">] {
  memref.global "private" @tile : memref<8192xf32, #gpu.address_space<workgroup>>
  func.func @helper(%i: index) -> f32 {
    %tile = memref.get_global @tile : memref<8192xf32, #gpu.address_space<workgroup>>
    %x = memref.load %tile[%i] : memref<8192xf32, #gpu.address_space<workgroup>>
    return %x : f32
  }
  gpu.func @small(%i: index) kernel {
    %x = func.call @helper(%i) : (index) -> f32
    gpu.return
  }
  // expected-error @below {{65536 bytes of workgroup-local memory exceeds the limit of 49152 on sm_80}}
  gpu.func @large(%i: index) workgroup(%own: memref<8192xf32, #gpu.address_space<workgroup>>) kernel {
    %x = func.call @helper(%i) : (index) -> f32
    memref.store %x, %own[%i] : memref<8192xf32, #gpu.address_space<workgroup>>
    gpu.return
  }
}

// -----

// expected-warning @below {{no-such-file.bc does not exist or is not a file. It was looked for in}}
gpu.module @linking [#rocdl.target, #nvvm.target<link = ["no-such-file.bc"]>] {
  llvm.func @__ocml_sin_f32(f32) -> f32
  llvm.func @__nv_sinf(f32) -> f32
  llvm.func @f(%x: f32) {
    %0 = llvm.call @__ocml_sin_f32(%x) : (f32) -> f32
    // expected-warning @below {{undefined function '__nv_sinf': it is in libdevice}}
    %1 = llvm.call @__nv_sinf(%x) : (f32) -> f32
    llvm.return
  }
}
