// RUN: gpuir-opt %s --mlir-print-op-generic --mlir-print-local-scope | FileCheck %s

// The generic form shows the maps and the body that a name stands for.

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
