// RUN: gpuir-opt %s --split-input-file --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// The module around a later piece stands right after the marker.
// CHECK: piece-location.mlir":0:0)
// CHECK: piece-location.mlir":6:9)
func.func private @first()
// -----
func.func private @second()
