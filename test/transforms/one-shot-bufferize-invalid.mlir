// RUN: gpuir-opt %s --one-shot-bufferize=bufferize-function-boundaries --split-input-file --verify-diagnostics

func.func @unrestricted(%m: memref<4xi32>) -> tensor<4xi32> {
  // expected-error @below {{to_tensor ops without `restrict` are not supported by One-Shot Analysis}}
  %0 = bufferization.to_tensor %m : memref<4xi32> to tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

func.func @other_buffer(%t: tensor<4xi32>, %u: tensor<4xi32>, %n: index) -> tensor<4xi32> {
  %0 = scf.for %i = %n to %n step %n iter_args(%carried = %t) -> tensor<4xi32> {
    // expected-error @below {{Yield operand #0 is not equivalent to the corresponding iter bbArg}}
    scf.yield %u : tensor<4xi32>
  }
  return %0 : tensor<4xi32>
}

// -----

func.func @no_buffer_form(%t: tensor<4xi32>) -> tensor<4xi32> {
  // expected-error @below {{op was not bufferized}}
  %0 = arith.addi %t, %t : tensor<4xi32>
  return %0 : tensor<4xi32>
}
