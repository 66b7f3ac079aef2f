// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{represented as array of two values}}
  %0 = complex.constant [1.0] : complex<f64>
  return
}

// -----

func.func @f() {
  // expected-error @below {{element types ('f64', 'f64') to match}}
  %0 = complex.constant [1.0, 2.0] : complex<f32>
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @below {{casting bitwidths do not match}}
  %0 = complex.bitcast %z : complex<f32> to i32
  return
}

// -----

func.func @f(%s: f32) {
  // expected-error @below {{requires that either input or output has a complex type}}
  %0 = complex.bitcast %s : f32 to i32
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @below {{complex element type matches result type}}
  %0 = "complex.abs"(%z) : (complex<f32>) -> f64
  return
}
