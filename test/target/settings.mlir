// Each setting, and each op that the chips do differently, shows in the code.
// REQUIRES: codegen
// RUN: rm -rf %t && gpuir compile %s --target sm_80,gfx90a --emit isa -o %t -q
// RUN: FileCheck %s --check-prefix=PTX < %t/device.sm_80.ptx
// RUN: FileCheck %s --check-prefix=AMD < %t/device.gfx90a.s
// RUN: gpuir-opt %s --gpu-lower-to-nvvm-pipeline='cubin-chip=sm_80 cubin-format=isa' | FileCheck %s --check-prefix=PTX
// RUN: sed 's/gpu.module @device/& [#nvvm.target<chip = "sm_80", flags = {fast, ftz}>]/' %s | gpuir compile - --emit isa -o %t -q
// RUN: FileCheck %s --check-prefix=FAST < %t/device.sm_80.ptx
// RUN: gpuir-opt %s --rocdl-attach-target='chip=gfx1100 wave64=true' | gpuir compile - --emit isa -o %t -q
// RUN: FileCheck %s --check-prefix=WAVE < %t/device.gfx1100.s
// RUN: not gpuir-opt %s --gpu-lower-to-rocdl-pipeline='chip=gfx90a rocdl-cmd-options=--no-such-option' 2>&1 | FileCheck %s --check-prefix=OPTS
// RUN: not gpuir compile %s --target gfx11-generic --abi 500 -o %t 2>&1 | FileCheck %s --check-prefix=ABI
// RUN: not gpuir-opt %s --nvvm-attach-target=chip=sm80 --lint 2>&1 | FileCheck %s --check-prefix=CHIP
// RUN: gpuir compile %s --target sm_80,sm_110 --emit fatbin -o %t -q
// RUN: gpuir inspect %t/device.sm_80.fatbin | FileCheck %s --check-prefix=FATBIN

// PTX-DAG: .extern .shared .align 16 .b8 __dynamic_shmem__0[]
// PTX-DAG: .shared .align {{[0-9]+}} .b8 __wg_alloc_0[256]
// PTX-DAG: sqrt.rn.f32
// FAST: sqrt.approx.ftz.f32
// AMD: .group_segment_fixed_size: 256
// AMD: .max_flat_workgroup_size: 1024
// WAVE: .wavefront_size: 64
// OPTS: error: {{.*}}no-such-option
// ABI: error: {{.*}}500
// CHIP: sm_80
// FATBIN: fatbin
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @kernel(%io: memref<64xf32>, %small: memref<64xf8E5M2>, %i: index) kernel {
      %c0 = arith.constant 0 : index
      %own = memref.alloca() : memref<64xf32, #gpu.address_space<workgroup>>
      %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      %given = memref.view %bytes[%c0][]
          : memref<?xi8, #gpu.address_space<workgroup>> to memref<64xf32, #gpu.address_space<workgroup>>
      %t = gpu.thread_id x
      %narrow = memref.load %small[%t] : memref<64xf8E5M2>
      %x = arith.extf %narrow : f8E5M2 to f32
      %root = math.sqrt %x : f32
      memref.store %root, %own[%t] : memref<64xf32, #gpu.address_space<workgroup>>
      memref.store %x, %given[%t] : memref<64xf32, #gpu.address_space<workgroup>>
      gpu.barrier
      %a = memref.load %own[%i] : memref<64xf32, #gpu.address_space<workgroup>>
      %b = memref.load %given[%i] : memref<64xf32, #gpu.address_space<workgroup>>
      %sum = arith.addf %a, %b : f32
      memref.store %sum, %io[%t] : memref<64xf32>
      gpu.return
    }
  }
  func.func @launch(%io: memref<64xf32>, %small: memref<64xf8E5M2>, %threads: index) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @device::@kernel blocks in (%c1, %c1, %c1) threads in (%threads, %c1, %c1)
        args(%io : memref<64xf32>, %small : memref<64xf8E5M2>, %c1 : index)
    return
  }
}
