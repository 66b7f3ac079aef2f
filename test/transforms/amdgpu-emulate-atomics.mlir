// RUN: gpuir-opt %s --amdgpu-emulate-atomics=chipset=gfx900 --verify-results | FileCheck %s
// RUN: gpuir-opt %s --amdgpu-emulate-atomics=chipset=gfx1200 | FileCheck %s --check-prefix=NATIVE
// NATIVE-NOT: cmpswap

// A NaN on either side is passed over.
// CHECK-LABEL: @maximum(
// CHECK: %0 = amdgpu.raw_buffer_load %arg1[%c1_i32]
// CHECK-NEXT: cf.br ^bb1(%0 : f32)
// CHECK: %2 = arith.maxnumf %arg0, %1
// CHECK-NEXT: %3 = amdgpu.raw_buffer_atomic_cmpswap %2, %1 -> %arg1[%c1_i32]
// CHECK: cf.cond_br %6, ^bb2, ^bb1(%3 : f32)
func.func @maximum(%x: f32, %buffer: memref<4xf32>) {
  %one = arith.constant 1 : i32
  amdgpu.raw_buffer_atomic_fmax %x -> %buffer[%one] : f32 -> memref<4xf32>, i32
  return
}

// The body of an scf.if has one block.
// CHECK-LABEL: @in_region(
// CHECK: scf.while
// CHECK: vector.bitcast %{{.*}} : vector<2xf16> to vector<1xi32>
// CHECK: arith.cmpi ne
// CHECK-NEXT: scf.condition
func.func @in_region(%x: vector<2xf16>, %buffer: memref<4xf16>, %c: i1) {
  %two = arith.constant 2 : i32
  scf.if %c {
    amdgpu.raw_buffer_atomic_fadd %x -> %buffer[%two] : vector<2xf16> -> memref<4xf16>, i32
  }
  return
}
