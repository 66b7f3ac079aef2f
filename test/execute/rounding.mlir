// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt --expand-small-floats @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines
// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt --inline --canonicalize --expand-small-floats @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines

// Near 20, f8E4M3FN holds the even numbers.
func.func @modes(%x: f32) {
  %nearest = arith.truncf %x : f32 to f8E4M3FN
  %away = arith.truncf %x to_nearest_away : f32 to f8E4M3FN
  %down = arith.truncf %x downward : f32 to f8E4M3FN
  %up = arith.truncf %x upward : f32 to f8E4M3FN
  %inward = arith.truncf %x toward_zero : f32 to f8E4M3FN
  call @print_f8(%nearest) : (f8E4M3FN) -> ()
  call @print_f8(%away) : (f8E4M3FN) -> ()
  call @print_f8(%down) : (f8E4M3FN) -> ()
  call @print_f8(%up) : (f8E4M3FN) -> ()
  call @print_f8(%inward) : (f8E4M3FN) -> ()
  return
}

func.func @print_f8(%x: f8E4M3FN) {
  %wide = arith.extf %x : f8E4M3FN to f32
  call @print_f32(%wide) : (f32) -> ()
  return
}

func.func @half_upward(%x: f32) {
  %half = arith.truncf %x upward : f32 to f16
  %bits = arith.bitcast %half : f16 to i16
  %number = arith.extui %bits : i16 to i32
  call @print_i32(%number) : (i32) -> ()
  return
}

func.func @near_zero(%x: f32, %zero: f32) {
  %log = math.log1p %x : f32
  %exp = math.expm1 %x : f32
  %negative = arith.negf %zero : f32
  %most = arith.maximumf %zero, %negative : f32
  %least = arith.minimumf %negative, %zero : f32
  call @print_f32(%log) : (f32) -> ()
  call @print_f32(%exp) : (f32) -> ()
  call @print_f32(%most) : (f32) -> ()
  call @print_f32(%least) : (f32) -> ()
  return
}

func.func @test() {
  // CHECK: -20
  // CHECK-NEXT: -22
  // CHECK-NEXT: -22
  // CHECK-NEXT: -20
  // CHECK-NEXT: -20
  %tie = arith.constant -21.0 : f32
  call @modes(%tie) : (f32) -> ()
  // CHECK-NEXT: 15361
  %above_one = arith.constant 1.0001 : f32
  call @half_upward(%above_one) : (f32) -> ()
  // CHECK-NEXT: 1e-10
  // CHECK-NEXT: 1e-10
  // CHECK-NEXT: 0
  // CHECK-NEXT: -0
  %tiny = arith.constant 1.0e-10 : f32
  %zero = arith.constant 0.0 : f32
  call @near_zero(%tiny, %zero) : (f32, f32) -> ()
  return
}
