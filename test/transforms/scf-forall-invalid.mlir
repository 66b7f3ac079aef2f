// RUN: gpuir-opt %s --scf-forall-to-parallel --verify-diagnostics
// RUN: gpuir-opt %s --scf-forall-to-for --verify-diagnostics

func.func @shared(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{only fully bufferized scf.forall ops can be lowered to scf.}}
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {}
  }
  return %r : tensor<4xf32>
}
