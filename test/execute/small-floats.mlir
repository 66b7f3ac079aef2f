// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt --arith-expand='include-f4e2m1 include-f8e8m0' \
// RUN:   | gpuir-opt @%S/Inputs/lower.flags | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines

func.func @through_f4(%x: f32) {
  %narrow = arith.truncf %x : f32 to f4E2M1FN
  %wide = arith.extf %narrow : f4E2M1FN to f32
  call @print_f32(%wide) : (f32) -> ()
  return
}

func.func @through_e8m0(%x: f32) {
  %narrow = arith.truncf %x : f32 to f8E8M0FNU
  %wide = arith.extf %narrow : f8E8M0FNU to f32
  call @print_f32(%wide) : (f32) -> ()
  return
}

func.func @test() {
  %half = arith.constant 0.5 : f32
  %near_three = arith.constant 2.9 : f32
  %large = arith.constant 1024.0 : f32
  // CHECK: 0.5
  call @through_f4(%half) : (f32) -> ()
  // CHECK-NEXT: 3
  call @through_f4(%near_three) : (f32) -> ()
  // CHECK-NEXT: 6
  call @through_f4(%large) : (f32) -> ()
  // CHECK-NEXT: 0.5
  call @through_e8m0(%half) : (f32) -> ()
  // CHECK-NEXT: 2
  call @through_e8m0(%near_three) : (f32) -> ()
  // CHECK-NEXT: 1024
  call @through_e8m0(%large) : (f32) -> ()
  return
}
