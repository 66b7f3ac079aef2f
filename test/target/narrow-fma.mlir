// REQUIRES: codegen
// RUN: rm -rf %t && gpuir compile %s --target sm_75,sm_90,gfx90a --emit isa -o %t
// RUN: FileCheck %s --input-file=%t/m.sm_90.ptx --check-prefixes=HALF,NATIVE --implicit-check-not=fma.rn.f32
// RUN: FileCheck %s --input-file=%t/m.sm_75.ptx --check-prefix=HALF --implicit-check-not=fma.rn.f32
// RUN: not grep -E 'v_(fma|fmac|mad)_f32' %t/m.gfx90a.s
// RUN: sed '/^gpu.module/,/^}/d' %s | gpuir run - --target sm_90 | FileCheck %s --match-full-lines

// HALF: fma.rn.f16
// NATIVE: fma.rn.bf16
gpu.module @m {
  gpu.func @k(%h: f16, %b: bf16, %hs: memref<f16>, %bs: memref<bf16>) kernel {
    %0 = math.fma %h, %h, %h : f16
    memref.store %0, %hs[] : memref<f16>
    %1 = math.fma %b, %b, %b : bf16
    memref.store %1, %bs[] : memref<bf16>
    gpu.return
  }
}

func.func @show(%a: bf16, %b: bf16, %c: bf16) attributes {no_inline} {
  %0 = math.fma %a, %b, %c : bf16
  vector.print %0 : bf16
  return
}

// The product is 385, halfway between two values, so the least addend decides.
func.func @main() {
  %a = arith.constant 2.5 : bf16
  %b = arith.constant 154.0 : bf16
  %up = arith.constant 1.0e-34 : bf16
  %down = arith.constant -1.0e-34 : bf16
  %infinity = arith.constant 0x7F80 : bf16
  %minus = arith.negf %a : bf16
  // CHECK: 386
  call @show(%a, %b, %up) : (bf16, bf16, bf16) -> ()
  // CHECK-NEXT: 384
  call @show(%a, %b, %down) : (bf16, bf16, bf16) -> ()
  // CHECK-NEXT: -386
  call @show(%minus, %b, %down) : (bf16, bf16, bf16) -> ()
  // CHECK-NEXT: inf
  call @show(%a, %b, %infinity) : (bf16, bf16, bf16) -> ()
  return
}
