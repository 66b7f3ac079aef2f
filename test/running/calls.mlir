// What the example kernels do not reach: assembly, clusters, a second device, empty sizes and strided registration.
// REQUIRES: codegen
// RUN: gpuir compile %s --target sm_90 --emit exe -o %t -q
// RUN: env ARGUMENTS=i %S/Inputs/stand-in cuda %t/calls.sm_90 | FileCheck %s --match-full-lines --check-prefixes=CHECK,CUDA
// RUN: gpuir compile %s --target gfx90a --emit exe -o %t -q
// RUN: env ARGUMENTS=i %S/Inputs/stand-in hip %t/calls.gfx90a | FileCheck %s --match-full-lines --check-prefixes=CHECK,HIP
// The stand-in also demands that the caller's own device is current in the end.
// RUN: env CURRENT=1 ARGUMENTS=i %S/Inputs/stand-in cuda %t/calls.sm_90 | FileCheck %s --match-full-lines --check-prefixes=CHECK,CUDA
module attributes {gpu.container_module} {
  gpu.binary @kernels [#gpu.object<#nvvm.target<chip = "sm_90">, properties = {O = 3 : i32}, assembly = ".version 8.0">,
                       #gpu.object<#rocdl.target<chip = "gfx90a">, bin = "\7FELF">]
  gpu.binary @unused [#gpu.object<#nvvm.target<chip = "sm_90">, "none">, #gpu.object<#rocdl.target<chip = "gfx90a">, "none">]

  // A constant size that the chip lacks would not compile.
  func.func @four() -> index attributes {no_inline} {
    %four = arith.constant 4 : index
    return %four : index
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %first = arith.constant 0 : i32
    %second = arith.constant 1 : i32

    // The device chosen first is the only one opened.
    // CHECK: Init 0
    // CUDA-NEXT: DeviceGet 1
    // CUDA-NEXT: DevicePrimaryCtxRetain device1
    // CHECK-NEXT: on device1
    gpu.set_default_device %second

    // CHECK-NEXT: StreamCreate stream0
    // CUDA-NEXT: ModuleLoadData module0 ptx O3
    // HIP-NEXT: ModuleLoadData module0 elf
    // CHECK-NEXT: ModuleGetFunction module0 kernel
    // CUDA-NEXT: FuncSetAttribute kernel max-dynamic-shared=60000
    // CHECK-NEXT: LaunchKernel kernel grid=1,2,3 block=4,8,1 shared=60000 stream0 3
    %bytes = arith.constant 60000 : i32
    %t0 = gpu.wait async
    %t1 = gpu.launch_func async [%t0] @kernels::@kernel blocks in (%c1, %c2, %c3) threads in (%c4, %c8, %c1)
        dynamic_shared_memory_size %bytes args(%c3 : index)

    // CHECK-NEXT: ModuleGetFunction module0 kernel
    %t2 = gpu.launch_func async [%t1] @kernels::@kernel blocks in (%c1, %c0, %c1) threads in (%c1, %c1, %c1) args(%c3 : index)
    %empty, %t3 = gpu.alloc async [%t2] (%c0) : memref<?xi32>
    %t4 = gpu.memset async [%t3] %empty, %first : memref<?xi32>, i32
    %t5 = gpu.memcpy async [%t4] %empty, %empty : memref<?xi32>, memref<?xi32>
    %t6 = gpu.dealloc async [%t5] %empty : memref<?xi32>

    // CHECK-NEXT: MemAllocManaged buffer0 12
    // CHECK-NEXT: MemsetD16Async buffer0 48640 x 6 stream0
    // CHECK-NEXT: StreamSynchronize stream0
    // CHECK-NEXT: StreamDestroy stream0
    // CHECK-NEXT: -1.5
    %shared = gpu.alloc host_shared () : memref<2x3xf16>
    %half = arith.constant -1.5 : f16
    %t7 = gpu.memset async [%t6] %shared, %half : memref<2x3xf16>, f16
    gpu.wait [%t7]
    %last = memref.load %shared[%c1, %c2] : memref<2x3xf16>
    vector.print %last : f16
    // CHECK: MemFree buffer0
    gpu.dealloc %shared : memref<2x3xf16>

    // Two rows of three, eight elements apart, reach over 11 elements.
    // CHECK: MemHostRegister pinned0 44
    // CHECK-NEXT: MemHostUnregister pinned0
    %host = memref.alloca() : memref<4x8xf32>
    %tile = memref.subview %host[1, 2] [2, 3] [1, 1] : memref<4x8xf32> to memref<2x3xf32, strided<[8, 1], offset: 10>>
    %unranked = memref.cast %tile : memref<2x3xf32, strided<[8, 1], offset: 10>> to memref<*xf32>
    gpu.host_register %unranked : memref<*xf32>
    gpu.host_unregister %unranked : memref<*xf32>

    // Each device gets the module.
    // CHECK: on device0
    // CHECK-NEXT: ModuleLoadData module1 {{.*}}
    // CUDA: LaunchKernelEx cluster=1,1,1 kernel grid=2,1,1 block=8,1,1 shared=0 stream2 1
    // HIP: LaunchKernel kernel grid=2,1,1 block=8,1,1 shared=0 stream2 1
    gpu.set_default_device %first
    gpu.launch_func @kernels::@kernel clusters in (%c1, %c1, %c1) blocks in (%c2, %c1, %c1) threads in (%c8, %c1, %c1) args(%c1 : index)

    // CUDA: FuncSetAttribute kernel non-portable-cluster=1
    // CUDA-NEXT: LaunchKernelEx cluster=4,2,2 kernel grid=8,4,2 block=3,1,1 shared=0 stream3 2
    // HIP: error: clusters of more than one block cannot be launched through HIP
    // HIP-NEXT: status 1
    %four = func.call @four() : () -> index
    %two = arith.divui %four, %c2 : index
    gpu.launch_func @kernels::@kernel clusters in (%four, %two, %two) blocks in (%c8, %c4, %c2) threads in (%c3, %c1, %c1) args(%c2 : index)

    // CUDA: ModuleUnload module1
    // CUDA-NEXT: on device1
    // CUDA-NEXT: ModuleUnload module0
    // CUDA-NEXT: DevicePrimaryCtxRelease device0
    // CUDA-NEXT: DevicePrimaryCtxRelease device1
    // CUDA-NEXT: driver ends with 0 leaks
    // CUDA-NEXT: status 0
    return
  }
}
