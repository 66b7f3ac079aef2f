// RUN: gpuir-opt %s --mlir-print-op-generic --mlir-print-local-scope | FileCheck %s

// The generic form shows the maps and the body that a name stands for.

// CHECK: "builtin.module"() ({
// CHECK-NEXT: "func.func"() <{function_type = (memref<?x?x?x?x?xf16>, memref<?x?x?x?x?xf16>, memref<?x?x?x?x?xf32>) -> (), sym_name = "batch_mmt4d"}> ({
// CHECK-NEXT: ^bb0(%[[ARG26:.*]]: memref<?x?x?x?x?xf16>, %[[ARG27:.*]]: memref<?x?x?x?x?xf16>, %[[ARG28:.*]]: memref<?x?x?x?x?xf32>):
// CHECK-NEXT: "linalg.batch_mmt4d"(%[[ARG26]], %[[ARG27]], %[[ARG28]]) <{operandSegmentSizes = array<i32: 2, 1>}> ({
// CHECK-NEXT: ^bb0(%[[ARG29:.*]]: f16, %[[ARG30:.*]]: f16, %[[ARG31:.*]]: f32):
// CHECK-NEXT: %[[EXTF:.*]] = "arith.extf"(%[[ARG29]]) : (f16) -> f32
// CHECK-NEXT: %[[EXTF_1:.*]] = "arith.extf"(%[[ARG30]]) : (f16) -> f32
// CHECK-NEXT: %[[MULF:.*]] = "arith.mulf"(%[[EXTF]], %[[EXTF_1]]) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
// CHECK-NEXT: %[[ADDF:.*]] = "arith.addf"(%[[ARG31]], %[[MULF]]) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
// CHECK-NEXT: "linalg.yield"(%[[ADDF]]) : (f32) -> ()
// CHECK-NEXT: }) {linalg.memoized_indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d3, d4, d6)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d2, d3, d5, d6)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d2, d4, d5)>]} : (memref<?x?x?x?x?xf16>, memref<?x?x?x?x?xf16>, memref<?x?x?x?x?xf32>) -> ()
// CHECK-NEXT: "func.return"() : () -> ()
// CHECK-NEXT: }) : () -> ()
// CHECK-NEXT: "func.func"() <{function_type = (memref<?x?x?x?xf16>, memref<?x?x?x?xf16>, memref<?x?x?x?xf32>) -> (), sym_name = "conv_2d_nhwc_hwcf"}> ({
// CHECK-NEXT: ^bb0(%[[ARG20:.*]]: memref<?x?x?x?xf16>, %[[ARG21:.*]]: memref<?x?x?x?xf16>, %[[ARG22:.*]]: memref<?x?x?x?xf32>):
// CHECK-NEXT: "linalg.conv_2d_nhwc_hwcf"(%[[ARG20]], %[[ARG21]], %[[ARG22]]) <{dilations = dense<[2, 3]> : tensor<2xi64>, operandSegmentSizes = array<i32: 2, 1>, strides = dense<[5, 6]> : tensor<2xi64>}> ({
// CHECK-NEXT: ^bb0(%[[ARG23:.*]]: f16, %[[ARG24:.*]]: f16, %[[ARG25:.*]]: f32):
// CHECK-NEXT: %[[EXTF_2:.*]] = "arith.extf"(%[[ARG23]]) : (f16) -> f32
// CHECK-NEXT: %[[EXTF_3:.*]] = "arith.extf"(%[[ARG24]]) : (f16) -> f32
// CHECK-NEXT: %[[MULF_1:.*]] = "arith.mulf"(%[[EXTF_2]], %[[EXTF_3]]) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
// CHECK-NEXT: %[[ADDF_1:.*]] = "arith.addf"(%[[ARG25]], %[[MULF_1]]) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
// CHECK-NEXT: "linalg.yield"(%[[ADDF_1]]) : (f32) -> ()
// CHECK-NEXT: }) {linalg.memoized_indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1 * 5 + d4 * 2, d2 * 6 + d5 * 3, d6)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d4, d5, d6, d3)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d2, d3)>]} : (memref<?x?x?x?xf16>, memref<?x?x?x?xf16>, memref<?x?x?x?xf32>) -> ()
// CHECK-NEXT: "func.return"() : () -> ()
// CHECK-NEXT: }) : () -> ()
// CHECK-NEXT: "func.func"() <{function_type = (memref<?x?x?x?xi8>, memref<?x?x?xi8>, i32, i32, memref<?x?x?x?xi32>) -> (), sym_name = "depthwise_conv_2d_nhwc_hwc_q"}> ({
// CHECK-NEXT: ^bb0(%[[ARG10:.*]]: memref<?x?x?x?xi8>, %[[ARG11:.*]]: memref<?x?x?xi8>, %[[ARG12:.*]]: i32, %[[ARG13:.*]]: i32, %[[ARG14:.*]]: memref<?x?x?x?xi32>):
// CHECK-NEXT: "linalg.depthwise_conv_2d_nhwc_hwc_q"(%[[ARG10]], %[[ARG11]], %[[ARG12]], %[[ARG13]], %[[ARG14]]) <{dilations = dense<[2, 3]> : tensor<2xi64>, operandSegmentSizes = array<i32: 4, 1>, strides = dense<[5, 6]> : tensor<2xi64>}> ({
// CHECK-NEXT: ^bb0(%[[ARG15:.*]]: i8, %[[ARG16:.*]]: i8, %[[ARG17:.*]]: i32, %[[ARG18:.*]]: i32, %[[ARG19:.*]]: i32):
// CHECK-NEXT: %[[EXTSI:.*]] = "arith.extsi"(%[[ARG15]]) : (i8) -> i32
// CHECK-NEXT: %[[SUBI:.*]] = "arith.subi"(%[[EXTSI]], %[[ARG17]]) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
// CHECK-NEXT: %[[EXTSI_1:.*]] = "arith.extsi"(%[[ARG16]]) : (i8) -> i32
// CHECK-NEXT: %[[SUBI_1:.*]] = "arith.subi"(%[[EXTSI_1]], %[[ARG18]]) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
// CHECK-NEXT: %[[MULI:.*]] = "arith.muli"(%[[SUBI]], %[[SUBI_1]]) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
// CHECK-NEXT: %[[ADDI:.*]] = "arith.addi"(%[[ARG19]], %[[MULI]]) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
// CHECK-NEXT: "linalg.yield"(%[[ADDI]]) : (i32) -> ()
// CHECK-NEXT: }) {linalg.memoized_indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 5 + d4 * 2, d2 * 6 + d5 * 3, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> ()>, affine_map<(d0, d1, d2, d3, d4, d5) -> ()>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>]} : (memref<?x?x?x?xi8>, memref<?x?x?xi8>, i32, i32, memref<?x?x?x?xi32>) -> ()
// CHECK-NEXT: "func.return"() : () -> ()
// CHECK-NEXT: }) : () -> ()
// CHECK-NEXT: "func.func"() <{function_type = (memref<?x?x?xi8>, memref<?xi8>, memref<?x?x?xi32>) -> (), sym_name = "pooling_nwc_max_unsigned"}> ({
// CHECK-NEXT: ^bb0(%[[ARG4:.*]]: memref<?x?x?xi8>, %[[ARG5:.*]]: memref<?xi8>, %[[ARG6:.*]]: memref<?x?x?xi32>):
// CHECK-NEXT: "linalg.pooling_nwc_max_unsigned"(%[[ARG4]], %[[ARG5]], %[[ARG6]]) <{dilations = dense<2> : tensor<1xi64>, operandSegmentSizes = array<i32: 2, 1>, strides = dense<5> : tensor<1xi64>}> ({
// CHECK-NEXT: ^bb0(%[[ARG7:.*]]: i8, %[[ARG8:.*]]: i8, %[[ARG9:.*]]: i32):
// CHECK-NEXT: %[[EXTUI:.*]] = "arith.extui"(%[[ARG7]]) : (i8) -> i32
// CHECK-NEXT: %[[MAXUI:.*]] = "arith.maxui"(%[[ARG9]], %[[EXTUI]]) : (i32, i32) -> i32
// CHECK-NEXT: "linalg.yield"(%[[MAXUI]]) : (i32) -> ()
// CHECK-NEXT: }) {linalg.memoized_indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1 * 5 + d3 * 2, d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>]} : (memref<?x?x?xi8>, memref<?xi8>, memref<?x?x?xi32>) -> ()
// CHECK-NEXT: "func.return"() : () -> ()
// CHECK-NEXT: }) : () -> ()
// CHECK-NEXT: "func.func"() <{function_type = (memref<?x?xf32>, memref<?x?xf32>) -> (), sym_name = "reciprocal"}> ({
// CHECK-NEXT: ^bb0(%[[ARG0:.*]]: memref<?x?xf32>, %[[ARG1:.*]]: memref<?x?xf32>):
// CHECK-NEXT: "linalg.reciprocal"(%[[ARG0]], %[[ARG1]]) <{operandSegmentSizes = array<i32: 1, 1>}> ({
// CHECK-NEXT: ^bb0(%[[ARG2:.*]]: f32, %[[ARG3:.*]]: f32):
// CHECK-NEXT: %[[CONSTANT:.*]] = "arith.constant"() <{value = 1.000000e+00 : f32}> : () -> f32
// CHECK-NEXT: %[[DIVF:.*]] = "arith.divf"(%[[CONSTANT]], %[[ARG2]]) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
// CHECK-NEXT: "linalg.yield"(%[[DIVF]]) : (f32) -> ()
// CHECK-NEXT: }) : (memref<?x?xf32>, memref<?x?xf32>) -> ()
// CHECK-NEXT: "func.return"() : () -> ()
// CHECK-NEXT: }) : () -> ()
// CHECK-NEXT: }) : () -> ()
func.func @batch_mmt4d(%a0: memref<?x?x?x?x?xf16>, %a1: memref<?x?x?x?x?xf16>, %a2: memref<?x?x?x?x?xf32>) {
  linalg.batch_mmt4d ins(%a0, %a1 : memref<?x?x?x?x?xf16>, memref<?x?x?x?x?xf16>) outs(%a2 : memref<?x?x?x?x?xf32>)
  return
}

func.func @conv_2d_nhwc_hwcf(%a0: memref<?x?x?x?xf16>, %a1: memref<?x?x?x?xf16>, %a2: memref<?x?x?x?xf32>) {
  linalg.conv_2d_nhwc_hwcf {dilations = dense<[2, 3]> : tensor<2xi64>, strides = dense<[5, 6]> : tensor<2xi64>} ins(%a0, %a1 : memref<?x?x?x?xf16>, memref<?x?x?x?xf16>) outs(%a2 : memref<?x?x?x?xf32>)
  return
}

func.func @depthwise_conv_2d_nhwc_hwc_q(%a0: memref<?x?x?x?xi8>, %a1: memref<?x?x?xi8>, %a2: i32, %a3: i32, %a4: memref<?x?x?x?xi32>) {
  linalg.depthwise_conv_2d_nhwc_hwc_q {dilations = dense<[2, 3]> : tensor<2xi64>, strides = dense<[5, 6]> : tensor<2xi64>} ins(%a0, %a1, %a2, %a3 : memref<?x?x?x?xi8>, memref<?x?x?xi8>, i32, i32) outs(%a4 : memref<?x?x?x?xi32>)
  return
}

func.func @pooling_nwc_max_unsigned(%a0: memref<?x?x?xi8>, %a1: memref<?xi8>, %a2: memref<?x?x?xi32>) {
  linalg.pooling_nwc_max_unsigned {dilations = dense<[2]> : tensor<1xi64>, strides = dense<[5]> : tensor<1xi64>} ins(%a0, %a1 : memref<?x?x?xi8>, memref<?xi8>) outs(%a2 : memref<?x?x?xi32>)
  return
}

func.func @reciprocal(%a0: memref<?x?xf32>, %a1: memref<?x?xf32>) {
  linalg.reciprocal ins(%a0 : memref<?x?xf32>) outs(%a1 : memref<?x?xf32>)
  return
}
