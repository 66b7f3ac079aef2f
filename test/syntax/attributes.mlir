// RUN: gpuir-opt %s --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s

// The builtin attributes and locations, as written and as printed.

// CHECK: module
// CHECK-NEXT: {a = -1 : i8}
"test.op"() {a = 255 : i8} : () -> ()
// CHECK-NEXT: {a = [1, true, 255 : ui8, 2.000000e+00, unit]}
"test.op"() {a = [1, 1 : i1, 0xff : ui8, 2.0, unit]} : () -> ()
// CHECK-NEXT: {a = 340282366920938463463374607431768211455 : ui128}
"test.op"() {a = 340282366920938463463374607431768211455 : ui128} : () -> ()
// CHECK-NEXT: {a = 9.997550e-02 : f16}
"test.op"() {a = 0.1 : f16} : () -> ()
// CHECK-NEXT: {a = 3.14159274 : f32}
"test.op"() {a = 3.14159274 : f32} : () -> ()
// CHECK-NEXT: {a = 0x4B800000 : f32}
"test.op"() {a = 16777216.0 : f32} : () -> ()
// CHECK-NEXT: {a = 0x7FF0000000000000 : f64}
"test.op"() {a = 1.0e400} : () -> ()
// CHECK-NEXT: {a = 0x7F : f8E4M3FN}
"test.op"() {a = 1000.0 : f8E4M3FN} : () -> ()
// CHECK-NEXT: {a = 6.000000e+00 : f4E2M1FN}
"test.op"() {a = 100.0 : f4E2M1FN} : () -> ()
// CHECK-NEXT: {a = 0.000000e+00 : f8E5M2FNUZ}
"test.op"() {a = -0.0 : f8E5M2FNUZ} : () -> ()
// CHECK-NEXT: {a = 4.000000e+00 : f8E8M0FNU}
"test.op"() {a = 5.0 : f8E8M0FNU} : () -> ()
// CHECK-NEXT: {a = "tab\09\22\FF" : i8}
"test.op"() {a = "tab\t\"\FF" : i8} : () -> ()
// CHECK-NEXT: {a = {dense, i32 = i32, "z z" = @a::@"b c"}}
"test.op"() {a = {"z z" = @a::@"b c", dense, "i32" = i32}} : () -> ()
// CHECK-NEXT: {a = [array<i1: true>, array<i64>, array<f32: -1.000000e+00>]}
"test.op"() {a = [array<i1: true>, array<i64>, array<f32: -1.0>]} : () -> ()
// CHECK-NEXT: {a = dense<7> : vector<2xi4>}
"test.op"() {a = dense<[7, 7]> : vector<2xi4>} : () -> ()
// CHECK-NEXT: {a = dense<[1, -1]> : tensor<2xi16>}
"test.op"() {a = dense<"0x0100FFFF"> : tensor<2xi16>} : () -> ()
// CHECK-NEXT: {a = dense<[true, false, true]> : tensor<3xi1>}
"test.op"() {a = dense<"0x05"> : tensor<3xi1>} : () -> ()
// CHECK-NEXT: {a = dense<(1,-2)> : tensor<complex<i8>>}
"test.op"() {a = dense<(1, -2)> : tensor<complex<i8>>} : () -> ()
// CHECK-NEXT: {a = dense<> : tensor<0xf32>}
"test.op"() {a = dense<> : tensor<0xf32>} : () -> ()
// CHECK-NEXT: {a = dense<["a", "b"]> : tensor<2x!other.text>}
"test.op"() {a = dense<["a", "b"]> : tensor<2x!other.text>} : () -> ()
// CHECK-NEXT: {a = sparse<[1, 3], [5, 6]> : tensor<4xi8>}
"test.op"() {a = sparse<[1, 3], [5, 6]> : tensor<4xi8>} : () -> ()
// CHECK-NEXT: {a = [distinct[0]<>, distinct[1]<1 : i64>, distinct[0]<>]}
"test.op"() {a = [distinct[7]<>, distinct[3]<1>, distinct[7]<>]} : () -> ()
// CHECK-NEXT: {a = affine_map<(d0, d1)[s0] -> (d0 + d1 + 2, d0 * s0 - d1 * 3, 1, d0 mod 8)>}
"test.op"() {a = affine_map<(i, mod)[n] -> (2 + mod + i, n * i - 3 * mod, (i * 4 + 1) mod 2, i - (i floordiv 8) * 8)>} : () -> ()
// CHECK-NEXT: {a = affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 - 2 == 0)>}
"test.op"() {a = affine_set<(i)[n] : (i <= n, i == 2)>} : () -> ()
// CHECK-NEXT: {a = loc(callsite("f"("a":1:2 to :5) at fused<"m">["b":3:4 to 5:6]))}
"test.op"() {a = loc(callsite("f"("a":1:2 to :5) at fused<"m">["b":3:4 to 5:6, unknown]))} : () -> ()
// CHECK-NEXT: {a = #other.thing<[1]> : i32}
"test.op"() {a = #other.thing<[1]> : i32} : () -> ()
