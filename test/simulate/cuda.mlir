// RUN: %S/Inputs/both-levels sm_90 %s | FileCheck %s --match-full-lines

// CUDA's own printf lacks these sizes, so lowering replaces them.
// RUN: gpuir-opt %s --gpu-kernel-outlining --convert-gpu-to-nvvm | sed 's/"%%d %%u/"%%hhd /' > %t
// RUN: not gpuir run %t --target sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=SIZE
// SIZE: prints with the size 'hh', which CUDA lacks [undefined]

func.func @main() {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%x, %y, %z) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %word = arith.constant 509 : i32
    %long = arith.constant -5000000000 : index
    %real = arith.constant 2.5 : f32
    // CHECK: -3 253 18446744068709551616 -5000000000 2.500000 sizes
    gpu.printf "%hhd %hhu %zu %td %f sizes\n", %word, %word, %long, %long, %real : i32, i32, index, index, f32

    %low = arith.constant 0x33221100 : i32
    %high = arith.constant 0x77665544 : i32
    %one = arith.constant 1 : i32
    %0 = nvvm.prmt <f4e> %one, %low, %high : i32
    %1 = nvvm.prmt <b4e> %one, %low, %high : i32
    %2 = nvvm.prmt <rc8> %one, %low : i32
    %3 = nvvm.prmt <ecl> %one, %low : i32
    %4 = nvvm.prmt <ecr> %one, %low : i32
    %5 = nvvm.prmt <rc16> %one, %low : i32
    // CHECK-NEXT: 44332211 66770011 11111111 33221111 11111100 33223322
    gpu.printf "%x %x %x %x %x %x\n", %0, %1, %2, %3, %4, %5 : i32, i32, i32, i32, i32, i32

    // Conversions make one NaN of all, as an H200 does.
    %nan = arith.constant 0xFFC00001 : f32
    %6 = nvvm.convert.float.to.tf32 %nan {rnd = #nvvm.fp_rnd_mode<rn>}
    %7 = nvvm.convert.f32x2.to.f8x2 %nan, %nan {rnd = #nvvm.fp_rnd_mode<rn>, sat = #nvvm.sat_mode<satfinite>} : i16 (f8E5M2)
    %8 = nvvm.convert.f32x2.to.f8x2 %nan, %nan {rnd = #nvvm.fp_rnd_mode<rn>, sat = #nvvm.sat_mode<satfinite>} : i16 (f8E4M3FN)
    // CHECK-NEXT: 7fffe000 7f7f 7f7f
    gpu.printf "%x %x %x\n", %6, %7, %8 : i32, i16, i16
    gpu.terminator
  }
  return
}
