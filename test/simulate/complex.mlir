// The expected values are those of Python's cmath.
// RUN: gpuir run %s --simulate | FileCheck %s --match-full-lines

func.func private @show(%z: complex<f64>) {
  %re = complex.re %z : complex<f64>
  %im = complex.im %z : complex<f64>
  vector.print %re : f64 punctuation <comma>
  vector.print %im : f64
  return
}

func.func @main() {
  %a = complex.constant [3.0, -4.0] : complex<f64>
  %b = complex.constant [-0.5, 1.25] : complex<f64>
  %huge = complex.constant [1.0e308, -1.0e308] : complex<f64>
  %cut = complex.constant [-4.0, -0.0] : complex<f64>
  %minus3 = arith.constant -3 : i32
  // CHECK: 2.5, -2.75
  %add = complex.add %a, %b : complex<f64>
  call @show(%add) : (complex<f64>) -> ()
  // CHECK-NEXT: 3.5, -5.25
  %sub = complex.sub %a, %b : complex<f64>
  call @show(%sub) : (complex<f64>) -> ()
  // CHECK-NEXT: 3.5, 5.75
  %mul = complex.mul %a, %b : complex<f64>
  call @show(%mul) : (complex<f64>) -> ()
  // CHECK-NEXT: -3.58621, -0.965517
  %div = complex.div %a, %b : complex<f64>
  call @show(%div) : (complex<f64>) -> ()
  // CHECK-NEXT: -1.1206, 0.880797
  %pow = complex.pow %a, %b : complex<f64>
  call @show(%pow) : (complex<f64>) -> ()
  // CHECK-NEXT: 1.82629, -0.0656426
  %atan2 = complex.atan2 %a, %b : complex<f64>
  call @show(%atan2) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.5, -1.25
  %neg = complex.neg %b : complex<f64>
  call @show(%neg) : (complex<f64>) -> ()
  // CHECK-NEXT: -0.5, -1.25
  %conj = complex.conj %b : complex<f64>
  call @show(%conj) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.191253, 0.575588
  %exp = complex.exp %b : complex<f64>
  call @show(%exp) : (complex<f64>) -> ()
  // CHECK-NEXT: -0.808747, 0.575588
  %expm1 = complex.expm1 %b : complex<f64>
  call @show(%expm1) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.297354, 1.9513
  %log = complex.log %b : complex<f64>
  call @show(%log) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.297354, 1.19029
  %log1p = complex.log1p %b : complex<f64>
  call @show(%log1p) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.650496, 0.960805
  %sqrt = complex.sqrt %b : complex<f64>
  call @show(%sqrt) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.483177, -0.713668
  %rsqrt = complex.rsqrt %b : complex<f64>
  call @show(%rsqrt) : (complex<f64>) -> ()
  // CHECK-NEXT: -0.371391, 0.928477
  %sign = complex.sign %b : complex<f64>
  call @show(%sign) : (complex<f64>) -> ()
  // CHECK-NEXT: -0.905359, 1.40582
  %sin = complex.sin %b : complex<f64>
  call @show(%sin) : (complex<f64>) -> ()
  // CHECK-NEXT: 1.65725, 0.768001
  %cos = complex.cos %b : complex<f64>
  call @show(%cos) : (complex<f64>) -> ()
  // CHECK-NEXT: -0.126109, 0.906725
  %tan = complex.tan %b : complex<f64>
  call @show(%tan) : (complex<f64>) -> ()
  // CHECK-NEXT: -1.58396, 0.806635
  %tanh = complex.tanh %b : complex<f64>
  call @show(%tanh) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.372627, 0.170569
  %powi = complex.powi %b, %minus3 : complex<f64>, i32
  call @show(%powi) : (complex<f64>) -> ()
  // CHECK-NEXT: 1, 0
  %one = complex.div %huge, %huge : complex<f64>
  call @show(%one) : (complex<f64>) -> ()
  // CHECK-NEXT: 1.09868e+154, -4.5509e+153
  %root = complex.sqrt %huge : complex<f64>
  call @show(%root) : (complex<f64>) -> ()
  // CHECK-NEXT: 0, -2
  %below = complex.sqrt %cut : complex<f64>
  call @show(%below) : (complex<f64>) -> ()
  // CHECK-NEXT: 5, -0.927295
  %abs = complex.abs %a : complex<f64>
  %angle = complex.angle %a : complex<f64>
  %polar = complex.create %abs, %angle : complex<f64>
  call @show(%polar) : (complex<f64>) -> ()
  // CHECK-NEXT: 1
  %differs = complex.neq %b, %conj : complex<f64>
  vector.print %differs : i1
  // The real part has the low bits.
  // CHECK-NEXT: 1065353216
  %single = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %bits = complex.bitcast %single : complex<f32> to i64
  vector.print %bits : i64
  return
}
