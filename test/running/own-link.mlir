// A C program links a host object and the runtime's source, which compiles without warnings.
// REQUIRES: codegen
// RUN: gpuir compile %s --target sm_90 --emit host-object -o %t -q
// RUN: gpuir runtime hip | cc -std=c11 -Wall -Wextra -Werror -fsyntax-only -x c -
// RUN: gpuir runtime cuda > %t/runtime.c
// RUN: cc -Wall -Wextra -Werror %S/Inputs/caller.c %t/own-link.sm_90.o %t/runtime.c -pthread -ldl -lm -o %t/program
// RUN: %S/Inputs/stand-in cuda %t/program | FileCheck %s

// Every linker runs the constructors in this section.
// RUN: llvm-readelf --sections %t/own-link.sm_90.o | FileCheck %s --check-prefix=SECTIONS
// SECTIONS: .init_array.123
module attributes {gpu.container_module} {
  gpu.binary @kernels [#gpu.object<#nvvm.target<chip = "sm_90">, bin = "\7FELF">]

  // CHECK: LaunchKernel kernel grid=7,1,1
  func.func @launch(%blocks: index) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @kernels::@kernel blocks in (%blocks, %c1, %c1) threads in (%c1, %c1, %c1)
    return
  }

  // CHECK: TensorMapEncodeTiled type=6 buffer0 sizes=128,64 stride=256 box=64,8 steps=1,1 modes=0,3,0,0
  // CHECK-NEXT: MemcpyAsync buffer1 <- host 128
  func.func @describe() {
    %c8 = arith.constant 8 : index
    %c64 = arith.constant 64 : index
    %matrix = gpu.alloc() : memref<64x128xf16>
    %unranked = memref.cast %matrix : memref<64x128xf16> to memref<*xf16>
    %map = nvgpu.tma.create.descriptor %unranked box[%c8, %c64] : memref<*xf16>
        -> !nvgpu.tensormap.descriptor<tensor = memref<8x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
    return
  }
}

// CHECK: MemHostRegister pinned0 12
// CHECK-NEXT: MemHostGetDevicePointer pinned0
// CHECK-NEXT: first element 6
// CHECK: EventSynchronize event0
// CHECK: status 0
