// RUN: gpuir-opt %s --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s

// The builtin types, as written and as printed.

// CHECK: module
// CHECK-NEXT: {a = [i0, si7, ui128, index, none, f4E2M1FN, tf32, f80]}
"test.op"() {a = [i0, si7, ui128, index, none, f4E2M1FN, tf32, f80]} : () -> ()
// CHECK-NEXT: {a = tuple<complex<f32>, tuple<>>}
"test.op"() {a = tuple<complex<f32>, tuple<>>} : () -> ()
// CHECK-NEXT: {a = (i32) -> f32}
"test.op"() {a = (i32) -> (f32)} : () -> ()
// CHECK-NEXT: {a = () -> (() -> ())}
"test.op"() {a = () -> (() -> ())} : () -> ()
// CHECK-NEXT: {a = vector<2x[4]xf16>}
"test.op"() {a = vector<2 x [4] x f16>} : () -> ()
// CHECK-NEXT: {a = tensor<0x4x?xf32, "sorted">}
"test.op"() {a = tensor<0x4x?xf32, "sorted">} : () -> ()
// CHECK-NEXT: {a = tensor<*xi8>}
"test.op"() {a = tensor<*xi8>} : () -> ()
// CHECK-NEXT: {a = memref<4xf32>}
"test.op"() {a = memref<4xf32, affine_map<(i) -> (i)>, 0>} : () -> ()
// CHECK-NEXT: {a = memref<?x4xf32, strided<[?, -1], offset: ?>, 3 : i32>}
"test.op"() {a = memref<?x4xf32, strided<[?, -1], offset: ?>, 3 : i32>} : () -> ()
// CHECK-NEXT: {a = memref<*xf32, 1>}
"test.op"() {a = memref<*xf32, 1>} : () -> ()
// CHECK-NEXT: {a = !other<"text">}
"test.op"() {a = !other<"text">} : () -> ()
// CHECK-NEXT: {a = !other.list<(a) -> b, ">">}
"test.op"() {a = !other<list<(a) -> b, ">">>} : () -> ()
