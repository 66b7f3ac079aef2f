// RUN: gpuir-opt %s --convert-complex-to-standard --verify-results | FileCheck %s --check-prefix=PARTS
// RUN: grep -v complex.exp %s | sed 's/return %%0, %%1 :/return %%a, %%1 :/' | gpuir-opt --convert-complex-to-llvm --verify-results | FileCheck %s --check-prefix=LLVM
// RUN: gpuir-opt %s --convert-complex-to-rocdl-library-calls | FileCheck %s --check-prefix=OCML
!z = complex<f32>

// OCML: func.func private @__ocml_cexp_f32(vector<2xf32>) -> vector<2xf32>

// PARTS-LABEL: @basic(
// PARTS: arith.addf
// PARTS: arith.mulf
// PARTS: arith.divf
// PARTS-NOT: complex.{{(add|mul|div)}}
// PARTS: complex.create
// LLVM-LABEL: @basic(
// LLVM: llvm.extractvalue %{{.*}}[0] : !llvm.struct<(f32, f32)>
// LLVM: llvm.fadd
// LLVM: llvm.fmul
// LLVM: llvm.fdiv
func.func @basic(%a: !z, %b: !z) -> (!z, !z, !z) {
  %0 = complex.add %a, %b : !z
  %1 = complex.mul %a, %b : !z
  %2 = complex.div %a, %b : !z
  return %0, %1, %2 : !z, !z, !z
}

// PARTS-LABEL: @functions(
// PARTS-DAG: math.exp
// PARTS-DAG: math.cos
// PARTS-DAG: math.sqrt
// LLVM-LABEL: @functions(
// LLVM: llvm.intr.sqrt
// OCML-LABEL: @functions(
// OCML: call @__ocml_cexp_f32
// OCML: call @__ocml_cabs_f32
func.func @functions(%a: !z) -> (!z, f32) {
  %0 = complex.exp %a : !z
  %1 = complex.abs %a : !z
  return %0, %1 : !z, f32
}
