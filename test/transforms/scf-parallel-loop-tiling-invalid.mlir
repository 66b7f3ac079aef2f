// RUN: not gpuir-opt %s --scf-parallel-loop-tiling=parallel-loop-tile-sizes=2,0 2>&1 | FileCheck %s --check-prefix=ZERO
// RUN: not gpuir-opt %s --scf-parallel-loop-tiling=parallel-loop-tile-sizes=two 2>&1 | FileCheck %s --check-prefix=WORD

// ZERO: error: tile size cannot be 0
// WORD: 'two' value invalid for long argument!
module {}
