// RUN: gpuir-opt %s --gpu-lower-to-nvvm-pipeline --verify-results | grep llvm.intr.uadd.with.overflow
func.func @rows(%a: vector<2x3xi8>, %b: vector<2x3xi8>) -> (vector<2x3xi8>, vector<2x3xi8>, vector<2x3xi1>) {
  %low, %high = arith.mulsi_extended %a, %b : vector<2x3xi8>
  %sum, %carry = arith.addui_extended %low, %b : vector<2x3xi8>, vector<2x3xi1>
  return %high, %sum, %carry : vector<2x3xi8>, vector<2x3xi8>, vector<2x3xi1>
}
