// Ops on tensors keep their results down to the llvm dialect, on the host and on either vendor's device.
// RUN: gpuir-opt %s --gpu-tensors-to-launches-pipeline --gpu-lower-to-rocdl-pipeline='chip=gfx90a binary-format=llvm' --verify-results --inputs=10 -o %t
// RUN: gpuir-opt %s --gpu-tensors-to-launches-pipeline --gpu-lower-to-nvvm-pipeline='cubin-chip=sm_80 cubin-format=llvm' --verify-results --inputs=10 -o %t
// REQUIRES: codegen
!z = tensor<2xcomplex<f32>>

func.func @reshaped(%t: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %t, %c0 : tensor<?x?xi32>
  %columns = tensor.dim %t, %c1 : tensor<?x?xi32>
  %shape = tensor.from_elements %columns, %rows : tensor<2xindex>
  %0 = tensor.reshape %t(%shape) : (tensor<?x?xi32>, tensor<2xindex>) -> tensor<?x?xi32>
  %1 = arith.muli %0, %0 : tensor<?x?xi32>
  return %1 : tensor<?x?xi32>
}

func.func @products(%a: !z, %b: !z) -> !z {
  %0 = linalg.mul ins(%a, %b : !z, !z) outs(%a : !z) -> !z
  return %0 : !z
}

// A single element is computed on the host.
func.func @on_host(%t: tensor<f32>) -> tensor<f32> {
  %0 = math.erf %t : tensor<f32>
  return %0 : tensor<f32>
}
