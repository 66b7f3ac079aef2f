// RUN: gpuir-opt %s --llvm-optimize-for-nvvm-target --llvm-request-c-wrappers | FileCheck %s
// RUN: gpuir-opt %s --ensure-debug-info-scope-on-llvm-func=emission-kind=Full --mlir-print-debuginfo > %t
// RUN: grep 'di_compile_unit<.*DW_LANG_C.*emissionKind = Full' %t
// RUN: grep 'di_subprogram<id = .*name = "quotient".*line = 7, .*"Definition|Optimized"' %t
// RUN: grep 'di_file<"other.py" in "lib">' %t

// CHECK: module {
// CHECK-LABEL: llvm.func @quotient(
// CHECK-SAME: %[[ARG0:.*]]: f16, %[[ARG1:.*]]: f16) -> f16 {
// CHECK-NEXT: %[[CONSTANT:.*]] = llvm.mlir.constant(0 : ui32) : i32
// CHECK-NEXT: %[[CONSTANT_1:.*]] = llvm.mlir.constant(2139095040 : ui32) : i32
// CHECK-NEXT: %[[FPEXT:.*]] = llvm.fpext %[[ARG0]] : f16 to f32
// CHECK-NEXT: %[[FPEXT_1:.*]] = llvm.fpext %[[ARG1]] : f16 to f32
// CHECK-NEXT: %[[F:.*]] = nvvm.rcp.approx.ftz.f %[[FPEXT_1]] : f32
// CHECK-NEXT: %[[FMUL:.*]] = llvm.fmul %[[FPEXT]], %[[F]] : f32
// CHECK-NEXT: %[[FNEG:.*]] = llvm.fneg %[[FPEXT_1]] : f32
// CHECK-NEXT: %[[FMA:.*]] = llvm.intr.fma(%[[FMUL]], %[[FNEG]], %[[FPEXT]]) : (f32, f32, f32) -> f32
// CHECK-NEXT: %[[FMA_1:.*]] = llvm.intr.fma(%[[FMA]], %[[F]], %[[FMUL]]) : (f32, f32, f32) -> f32
// CHECK-NEXT: %[[BITCAST:.*]] = llvm.bitcast %[[FMUL]] : f32 to i32
// CHECK-NEXT: %[[AND:.*]] = llvm.and %[[BITCAST]], %[[CONSTANT_1]] : i32
// CHECK-NEXT: %[[ICMP:.*]] = llvm.icmp "eq" %[[AND]], %[[CONSTANT]] : i32
// CHECK-NEXT: %[[ICMP_1:.*]] = llvm.icmp "eq" %[[AND]], %[[CONSTANT_1]] : i32
// CHECK-NEXT: %[[OR:.*]] = llvm.or %[[ICMP]], %[[ICMP_1]] : i1
// CHECK-NEXT: %[[SELECT:.*]] = llvm.select %[[OR]], %[[FMUL]], %[[FMA_1]] : i1, f32
// CHECK-NEXT: %[[FPTRUNC:.*]] = llvm.fptrunc %[[SELECT]] : f32 to f16
// CHECK-NEXT: llvm.return %[[FPTRUNC]] : f16
// CHECK-NEXT: }
llvm.func @quotient(%a: f16, %b: f16) -> f16 {
  %0 = llvm.fdiv %a, %b : f16 loc("lib/other.py":3:1)
  llvm.return %0 : f16
} loc("kernel.py":7:1)

// CHECK-LABEL: func.func @wrapped(
// CHECK-SAME: ) attributes {llvm.emit_c_interface} {
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @wrapped() {
  return
}
