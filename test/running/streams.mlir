// A stream lives until its last token is waited for, however control flow passes the tokens on.
// REQUIRES: codegen
// RUN: gpuir compile %s --target gfx90a --emit exe -o %t -q
// RUN: %S/Inputs/stand-in hip %t/streams.gfx90a | FileCheck %s --match-full-lines
module attributes {gpu.container_module} {
  gpu.binary @kernels [#gpu.object<#rocdl.target<chip = "gfx90a">, bin = "\7FELF">]
  llvm.func @mgpuStreamCreate() -> !llvm.ptr
  llvm.func @mgpuStreamDestroy(!llvm.ptr)

  func.func @wait_for(%token: !gpu.async.token) attributes {no_inline} {
    gpu.wait [%token]
    return
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index

    // CHECK: LaunchKernel carried {{.*}} stream0
    // CHECK: LaunchKernel carried {{.*}} stream0
    // CHECK-NEXT: StreamSynchronize stream0
    // CHECK-NEXT: StreamDestroy stream0
    %start = gpu.wait async
    %carried = scf.for %i = %c0 to %c2 step %c1 iter_args(%token = %start) -> !gpu.async.token {
      %next = gpu.launch_func async [%token] @kernels::@carried blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      scf.yield %next : !gpu.async.token
    }
    gpu.wait [%carried]

    // A wait in a loop, one in a callee and a second one leave the stream to the last.
    // CHECK-NEXT: StreamCreate stream1
    // CHECK-COUNT-4: StreamSynchronize stream1
    // CHECK-NEXT: StreamSynchronize stream1
    // CHECK-NEXT: StreamDestroy stream1
    %shared = gpu.wait async
    scf.for %i = %c0 to %c2 step %c1 {
      gpu.wait [%shared]
    }
    func.call @wait_for(%shared) : (!gpu.async.token) -> ()
    gpu.wait [%shared]
    gpu.wait [%shared]

    // CHECK-NEXT: StreamCreate stream2
    // CHECK-NEXT: StreamCreate stream3
    // CHECK: StreamWaitEvent stream2 event0
    // CHECK: LaunchKernel named {{.*}} stream2
    // CHECK: EventRecord event1 stream2
    // CHECK: StreamWaitEvent stream4 event1
    // CHECK: StreamSynchronize stream4
    %own = llvm.call @mgpuStreamCreate() : () -> !llvm.ptr
    %before = gpu.wait async
    %after = gpu.launch_func async [%before] <%own : !llvm.ptr> @kernels::@named blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
    gpu.wait [%after]
    llvm.call @mgpuStreamDestroy(%own) : (!llvm.ptr) -> ()

    // CHECK: driver ends with 0 leaks
    // CHECK-NEXT: status 0
    return
  }
}
