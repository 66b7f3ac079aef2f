// RUN: gpuir-opt %s --convert-to-llvm -o %t.mlir
// RUN: gpuir-runner %t.mlir | FileCheck %s --check-prefix=FLOAT
// RUN: env GPUIR_SIMULATE=1 gpuir-runner %t.mlir -O3 --shared-libs=/nowhere/libmlir_c_runner_utils.so | FileCheck %s --check-prefix=FLOAT
// FLOAT: 7
// FLOAT-NEXT: 1.500000e+00
func.func @main() -> f32 {
  %seven = arith.constant 7 : i32
  vector.print %seven : i32
  %result = arith.constant 1.5 : f32
  return %result : f32
}

// RUN: gpuir-runner %t.mlir -e wide --entry-point-result=i64 | FileCheck %s --check-prefix=WIDE
// RUN: ln -sf "$(command -v gpuir-runner)" %t.mlir-runner
// RUN: env GPUIR_SIMULATE=1 %t.mlir-runner -e wide -entry-point-result=i64 < %t.mlir | FileCheck %s --check-prefix=WIDE
// WIDE: -5000000000
func.func @wide() -> i64 {
  %result = arith.constant -5000000000 : i64
  return %result : i64
}

// RUN: not env GPUIR_SIMULATE=1 gpuir-runner %t.mlir -e absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: error: {{.*}}absent
// RUN: not env GPUIR_SIMULATE=1 gpuir-runner %t.mlir -e wide 2>&1 | FileCheck %s --check-prefix=MISMATCH
// MISMATCH: error: {{.*}}f32
// REQUIRES: codegen
