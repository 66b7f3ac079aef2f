// RUN: gpuir-opt %s --arith-emulate-unsupported-floats=source-types=bf16 --verify-results | FileCheck %s --check-prefix=ARITH
// RUN: gpuir-opt %s --math-extend-to-supported-types --verify-results | FileCheck %s --check-prefix=MATH
// RUN: gpuir-opt %s --math-extend-to-supported-types=extra-types=bf16 | FileCheck %s --check-prefix=EXTRA
// RUN: not gpuir-opt %s --arith-emulate-unsupported-floats="source-types=bf16 target-type=f16" 2>&1 | FileCheck %s --check-prefix=NARROW
// RUN: not gpuir-opt %s --arith-emulate-unsupported-floats=source-types=f32 2>&1 | FileCheck %s --check-prefix=SAME
// RUN: not gpuir-opt %s --math-extend-to-supported-types=target-type=i8 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// NARROW: error: 'arith.addf' op works on 'bf16', which the target type 'f16' is no wider than
// SAME: error: target type cannot be an unsupported source type
// UNKNOWN: could not map target type 'i8' to a known floating-point type

// ARITH-LABEL: @sum(
// ARITH-NEXT: %0 = arith.extf %arg0 fastmath<contract> : bf16 to f32
// ARITH-NEXT: %1 = arith.addf %0, %0 : f32
// ARITH-NEXT: %2 = arith.truncf %1 fastmath<contract> : f32 to bf16
// ARITH-NEXT: math.sqrt %2 : bf16
// MATH-LABEL: @sum(
// MATH-NEXT: %0 = arith.addf %arg0, %arg0 : bf16
// MATH-NEXT: %1 = arith.extf %0 fastmath<contract> : bf16 to f32
// MATH-NEXT: %2 = math.sqrt %1 : f32
// EXTRA: math.sqrt %0 : bf16
func.func @sum(%x: bf16) -> bf16 {
  %0 = arith.addf %x, %x : bf16
  %1 = math.sqrt %0 : bf16
  return %1 : bf16
}

// ARITH-LABEL: @masked(
// ARITH: %[[SUM:.*]] = vector.mask %arg1 { vector.reduction <maximumf>, %{{.*}} : vector<4xf32> into f32 }
// ARITH-NEXT: arith.truncf %[[SUM]]
func.func @masked(%x: vector<4xbf16>, %mask: vector<4xi1>, %acc: bf16) -> bf16 {
  %0 = vector.mask %mask { vector.reduction <maximumf>, %x, %acc : vector<4xbf16> into bf16 } : vector<4xi1> -> bf16
  return %0 : bf16
}

// Rounding to f32 first would move a number that is just above a tie of bf16 onto it.
// ARITH-LABEL: @from_integers(
// ARITH: %[[ODD:.*]] = arith.select {{.*}} : i32
// ARITH-NEXT: arith.uitofp %[[ODD]] : i32 to f32
func.func @from_integers(%n: i64, %m: i32) -> (bf16, bf16) {
  %0 = arith.sitofp %n : i64 to bf16
  %1 = arith.uitofp %m : i32 to bf16
  return %0, %1 : bf16, bf16
}

func.func @above_tie(%c: i1) -> (bf16, bf16) {
  %a = arith.constant 0x40400001 : i32
  %b = arith.constant 0x403fffff : i32
  %m = arith.select %c, %a, %b : i32
  %wide = arith.extui %m : i32 to i64
  %minus = arith.constant -1048576 : i64
  %n = arith.muli %wide, %minus : i64
  %0:2 = call @from_integers(%n, %m) : (i64, i32) -> (bf16, bf16)
  return %0#0, %0#1 : bf16, bf16
}

// ARITH-LABEL: @conversion(
// ARITH-NEXT: arith.scaling_truncf %arg0, %arg1 : bf16
func.func @conversion(%x: bf16, %scale: f8E8M0FNU) -> f4E2M1FN {
  %0 = arith.scaling_truncf %x, %scale : bf16, f8E8M0FNU to f4E2M1FN
  return %0 : f4E2M1FN
}
