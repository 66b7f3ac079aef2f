// REQUIRES: codegen
// RUN: gpuir run %s --target gfx90a | FileCheck %s --match-full-lines
func.func @round(%x: f64) attributes {no_inline} {
  %direct = arith.truncf %x : f64 to bf16
  %single = arith.truncf %x : f64 to f32
  %twice = arith.truncf %single : f32 to bf16
  vector.print %direct : bf16
  vector.print %twice : bf16
  return
}

// Just above the tie between 256 and 258, by less than an f32 can hold.
// CHECK: 258
// CHECK-NEXT: 256
func.func @main() {
  %x = arith.constant 257.0000001 : f64
  call @round(%x) : (f64) -> ()
  return
}
