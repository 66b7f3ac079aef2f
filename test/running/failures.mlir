// REQUIRES: codegen
// RUN: gpuir compile %s --target sm_90 --target gfx90a --emit exe -o %t -q

// RUN: env FAIL=cuLaunchKernel %S/Inputs/stand-in cuda %t/failures.sm_90 | FileCheck %s --check-prefix=CUDA
// CUDA: before
// CUDA: error: cuLaunchKernel failed: out of memory (CUDA_ERROR_OUT_OF_MEMORY, 2)
// CUDA-NEXT: status 1

// RUN: env FAIL=hipModuleLaunchKernel %S/Inputs/stand-in hip %t/failures.gfx90a | FileCheck %s --check-prefix=HIP
// HIP: error: hipModuleLaunchKernel failed: out of memory (hipErrorOutOfMemory, 2)
// HIP-NEXT: status 1

// RUN: env FAIL=cuInit %S/Inputs/stand-in cuda %t/failures.sm_90 | FileCheck %s --check-prefix=INIT
// INIT: error: cuInit failed: out of memory
// INIT-NEXT: status 1

// RUN: env FAIL=cuModuleLoadDataEx %S/Inputs/stand-in cuda %t/failures.sm_90 | FileCheck %s --check-prefix=LOG
// LOG: error: cuModuleLoadDataEx failed
// LOG-NEXT: the compiler's log
// LOG-NEXT: status 1

// RUN: env FAIL=hipModuleUnload %S/Inputs/stand-in hip %t/failures.gfx90a | FileCheck %s --check-prefix=AT-EXIT
// AT-EXIT: error: hipModuleUnload failed
// AT-EXIT-NEXT: status 1

// RUN: not env GPUIR_DRIVER=%t/none.so %t/failures.sm_90 2>&1 | FileCheck %s --check-prefix=MISSING -DNAME=CUDA
// RUN: not env GPUIR_DRIVER=%t/none.so %t/failures.gfx90a 2>&1 | FileCheck %s --check-prefix=MISSING -DNAME=HIP
// MISSING: error: cannot load the [[NAME]] driver that GPUIR_DRIVER names: {{.*}}none.so

// RUN: %S/Inputs/stand-in hip %t/failures.sm_90 | FileCheck %s --check-prefix=SYMBOL
// SYMBOL: error: the CUDA driver has no cuInit
// SYMBOL-NEXT: status 1

// With no GPUIR_DRIVER, the driver is found by its usual name.
// RUN: cp %t/failures.sm_90.cuda.so %t/libcuda.so.1 && cp %t/failures.gfx90a.hip.so %t/libamdhip64.so.7
// RUN: env LD_LIBRARY_PATH=%t %t/failures.sm_90 | FileCheck %s --check-prefix=FOUND
// RUN: env LD_LIBRARY_PATH=%t %t/failures.gfx90a | FileCheck %s --check-prefix=FOUND
// FOUND: driver ends with 0 leaks

// RUN: not env CC=%t/none gpuir compile %s --target gfx90a --emit exe -o %t 2>&1 | FileCheck %s --check-prefix=CC
// CC: cannot start '{{.*}}none' to link
func.func @main() {
  %c1 = arith.constant 1 : index
  vector.print str "before\n"
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    gpu.terminator
  }
  return
}
