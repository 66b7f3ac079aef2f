// A launch in a loop takes no more stack on each turn: these would need over 20 MB.
// REQUIRES: codegen
// RUN: gpuir compile %s --target gfx90a --emit exe -o %t -q
// RUN: ulimit -s 1024 && env ARGUMENTS=i %S/Inputs/stand-in hip %t/launch-loop.gfx90a | tail -n 6 | FileCheck %s
// CHECK: shared=0 stream0 19999
// CHECK: status 0
module attributes {gpu.container_module} {
  gpu.binary @kernels [#gpu.object<#rocdl.target<chip = "gfx90a">, bin = "\7FELF">]
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %count = arith.constant 20000 : index
    %large = arith.constant dense<0> : vector<256xi32>
    %stream = gpu.wait async
    scf.for %i = %c0 to %count step %c1 {
      %done = gpu.launch_func async [%stream] @kernels::@kernel blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%i : index, %large : vector<256xi32>)
    }
    gpu.wait [%stream]
    return
  }
}
