// RUN: gpuir-opt %s --split-input-file --verify-diagnostics --convert-math-to-libm | FileCheck %s
// RUN: sed '/^\/\/ -----/q' %s | gpuir-opt --convert-math-to-libm --verify-results -o /dev/null

// CHECK: func.func private @fmaf(f32, f32, f32) -> f32 attributes {llvm.readnone}
// CHECK-NEXT: func.func private @fabsf(f32) -> f32
// CHECK-NEXT: func.func private @pow(f64, f64) -> f64
// CHECK-LABEL: @calls(
// CHECK: call @pow(%arg0, %arg0)
// CHECK-COUNT-2: call @fabsf
// CHECK: arith.extf %arg2 : f16 to f32
func.func @calls(%x: f64, %v: vector<2xbf16>, %h: f16) -> (f64, vector<2xbf16>, f16) {
  %0 = math.powf %x, %x : f64
  %1 = math.absf %v : vector<2xbf16>
  %2 = math.fma %h, %h, %h : f16
  return %0, %1, %2 : f64, vector<2xbf16>, f16
}

// -----

func.func @scalable(%v: vector<[2]xf32>) -> vector<[2]xf32> {
  // expected-error @below {{failed to legalize operation 'math.sin'}}
  %0 = math.sin %v : vector<[2]xf32>
  return %0 : vector<[2]xf32>
}

// -----

// expected-note @below {{by this symbol}}
func.func @tanh(%x: f64) -> f64 {
  // expected-error @below {{needs the library's function 'tanh', but that name is taken}}
  // expected-error @below {{failed to legalize}}
  %0 = math.tanh %x : f64
  return %0 : f64
}
