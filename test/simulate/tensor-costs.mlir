// A copy of this tensor takes 131,072 steps, so the updates are in place.
// RUN: sed 's/@in_place(/@main(/' %s | gpuir run - --simulate --max-steps 300000 | FileCheck %s --check-prefix=PLACE
// PLACE: 998
func.func private @set(%t: tensor<1048576xi32>, %at: index) -> tensor<1048576xi32> {
  %value = arith.index_cast %at : index to i32
  %0 = tensor.insert %value into %t[%at] : tensor<1048576xi32>
  return %0 : tensor<1048576xi32>
}

func.func @in_place() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c998 = arith.constant 998 : index
  %c1000 = arith.constant 1000 : index
  %empty = tensor.empty() : tensor<1048576xi32>
  %filled = scf.for %i = %c0 to %c1000 step %c1 iter_args(%t = %empty) -> tensor<1048576xi32> {
    %is_odd = arith.index_cast %i : index to i1
    %next = scf.if %is_odd -> tensor<1048576xi32> {
      %part = tensor.extract_slice %t[0] [2] [1] : tensor<1048576xi32> to tensor<2xi32>
      %0 = tensor.insert_slice %part into %t[%i] [2] [1] : tensor<2xi32> into tensor<1048576xi32>
      scf.yield %0 : tensor<1048576xi32>
    } else {
      %0 = func.call @set(%t, %i) : (tensor<1048576xi32>, index) -> tensor<1048576xi32>
      scf.yield %0 : tensor<1048576xi32>
    }
    scf.yield %next : tensor<1048576xi32>
  }
  %last = tensor.extract %filled[%c998] : tensor<1048576xi32>
  vector.print %last : i32
  return
}

// All these together would pass the simulator's limit on memory.
// RUN: sed 's/@dead(/@main(/' %s | gpuir run - --simulate | FileCheck %s --check-prefix=DEAD
// DEAD: 67108963
func.func @dead() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %large = arith.constant 67108864 : index
  %first = tensor.empty(%c1) : tensor<?xi8>
  %last = scf.for %i = %c0 to %c100 step %c1 iter_args(%t = %first) -> tensor<?xi8> {
    %size = arith.addi %large, %i : index
    %0 = tensor.empty(%size) : tensor<?xi8>
    scf.yield %0 : tensor<?xi8>
  }
  %size = tensor.dim %last, %c0 : tensor<?xi8>
  vector.print %size : index
  return
}
