// RUN: gpuir-opt %s --promote-buffers-to-stack --verify-results | FileCheck %s --check-prefixes=ALL,STACK
// RUN: gpuir-opt %s --buffer-results-to-out-params='hoist-static-allocs add-result-attr' --memref-expand --verify-results \
// RUN:   | FileCheck %s --check-prefixes=ALL,OUT

// ALL: module {
// ALL-LABEL: func.func private @release(
// ALL-SAME: %[[ARG0:.*]]: memref<?xi32>) {
// ALL-NEXT: memref.dealloc %[[ARG0]] : memref<?xi32>
// ALL-NEXT: return
// ALL-NEXT: }
func.func private @release(%m: memref<?xi32>) {
  memref.dealloc %m : memref<?xi32>
  return
}

// STACK-LABEL: func.func private @filled(
// STACK-SAME: %[[ARG0:.*]]: i32) -> (memref<1xi32>, i32) {
// STACK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// STACK-NEXT: %[[ALLOC:.*]] = memref.alloc() : memref<1xi32>
// STACK-NEXT: memref.store %[[ARG0]], %[[ALLOC]][%[[C0]]] : memref<1xi32>
// STACK-NEXT: return %[[ALLOC]], %[[ARG0]] : memref<1xi32>, i32
// STACK-NEXT: }
// OUT-LABEL: func.func private @filled(
// OUT-SAME: %[[ARG0:.*]]: i32, %[[ARG1:.*]]: memref<1xi32> {bufferize.result}) -> i32 {
// OUT-NEXT: %[[C0:.*]] = arith.constant 0 : index
// OUT-NEXT: memref.store %[[ARG0]], %[[ARG1]][%[[C0]]] : memref<1xi32>
// OUT-NEXT: return %[[ARG0]] : i32
// OUT-NEXT: }
func.func private @filled(%x: i32) -> (memref<1xi32>, i32) {
  %c0 = arith.constant 0 : index
  %returned = memref.alloc() : memref<1xi32>
  memref.store %x, %returned[%c0] : memref<1xi32>
  return %returned, %x : memref<1xi32>, i32
}

// Only the first may go on the stack. MLIR also puts there the one that a callee frees.
// STACK-LABEL: func.func @local(
// STACK-SAME: %[[ARG0:.*]]: i32) -> i32 {
// STACK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// STACK-NEXT: %[[ALLOCA:.*]] = memref.alloca() : memref<1xi32>
// STACK-NEXT: %[[ALLOC:.*]] = memref.alloc() : memref<257xi32>
// STACK-NEXT: %[[ALLOC_0:.*]] = memref.alloc() : memref<2xi32>
// STACK-NEXT: %[[CAST:.*]] = memref.cast %[[ALLOC_0]] : memref<2xi32> to memref<?xi32>
// STACK-NEXT: call @release(%[[CAST]]) : (memref<?xi32>) -> ()
// STACK-NEXT: %[[CALL:.*]]:2 = call @filled(%[[ARG0]]) : (i32) -> (memref<1xi32>, i32)
// STACK-NEXT: memref.copy %[[CALL]]#0, %[[ALLOCA]] : memref<1xi32> to memref<1xi32>
// STACK-NEXT: %[[LOAD:.*]] = memref.load %[[ALLOCA]][%[[C0]]] : memref<1xi32>
// STACK-NEXT: return %[[LOAD]] : i32
// STACK-NEXT: }
// OUT-LABEL: func.func @local(
// OUT-SAME: %[[ARG0:.*]]: i32) -> i32 {
// OUT-NEXT: %[[C0:.*]] = arith.constant 0 : index
// OUT-NEXT: %[[ALLOC:.*]] = memref.alloc() : memref<1xi32>
// OUT-NEXT: %[[ALLOC_0:.*]] = memref.alloc() : memref<257xi32>
// OUT-NEXT: %[[ALLOC_1:.*]] = memref.alloc() : memref<2xi32>
// OUT-NEXT: %[[CAST:.*]] = memref.cast %[[ALLOC_1]] : memref<2xi32> to memref<?xi32>
// OUT-NEXT: call @release(%[[CAST]]) : (memref<?xi32>) -> ()
// OUT-NEXT: %[[ALLOC_2:.*]] = memref.alloc() : memref<1xi32>
// OUT-NEXT: %[[CALL:.*]] = call @filled(%[[ARG0]], %[[ALLOC_2]]) : (i32, memref<1xi32>) -> i32
// OUT-NEXT: memref.copy %[[ALLOC_2]], %[[ALLOC]] : memref<1xi32> to memref<1xi32>
// OUT-NEXT: %[[LOAD:.*]] = memref.load %[[ALLOC]][%[[C0]]] : memref<1xi32>
// OUT-NEXT: return %[[LOAD]] : i32
// OUT-NEXT: }
func.func @local(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %small = memref.alloc() : memref<1xi32>
  %large = memref.alloc() : memref<257xi32>
  %freed = memref.alloc() : memref<2xi32>
  %view = memref.cast %freed : memref<2xi32> to memref<?xi32>
  call @release(%view) : (memref<?xi32>) -> ()
  %0:2 = call @filled(%x) : (i32) -> (memref<1xi32>, i32)
  memref.copy %0#0, %small : memref<1xi32> to memref<1xi32>
  %1 = memref.load %small[%c0] : memref<1xi32>
  return %1 : i32
}

// STACK-LABEL: func.func @reshaped(
// STACK-SAME: %[[ARG0:.*]]: memref<12xi32>) -> memref<?x3xi32> {
// STACK-NEXT: %[[CST:.*]] = arith.constant dense<[4, 3]> : vector<2xi32>
// STACK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// STACK-NEXT: %[[ALLOCA:.*]] = memref.alloca() : memref<2xi32>
// STACK-NEXT: vector.store %[[CST]], %[[ALLOCA]][%[[C0]]] : memref<2xi32>, vector<2xi32>
// STACK-NEXT: %[[RESHAPE:.*]] = memref.reshape %[[ARG0]](%[[ALLOCA]]) : (memref<12xi32>, memref<2xi32>) -> memref<?x3xi32>
// STACK-NEXT: return %[[RESHAPE]] : memref<?x3xi32>
// STACK-NEXT: }
// STACK-NEXT: }
// OUT-LABEL: func.func @reshaped(
// OUT-SAME: %[[ARG0:.*]]: memref<12xi32>) -> memref<?x3xi32> {
// OUT-NEXT: %[[CST:.*]] = arith.constant dense<[4, 3]> : vector<2xi32>
// OUT-NEXT: %[[C0:.*]] = arith.constant 0 : index
// OUT-NEXT: %[[ALLOCA:.*]] = memref.alloca() : memref<2xi32>
// OUT-NEXT: vector.store %[[CST]], %[[ALLOCA]][%[[C0]]] : memref<2xi32>, vector<2xi32>
// OUT-NEXT: %[[C3:.*]] = arith.constant 3 : index
// OUT-NEXT: %[[C0_0:.*]] = arith.constant 0 : index
// OUT-NEXT: %[[LOAD:.*]] = memref.load %[[ALLOCA]][%[[C0_0]]] : memref<2xi32>
// OUT-NEXT: %[[INDEX_CAST:.*]] = arith.index_cast %[[LOAD]] : i32 to index
// OUT-NEXT: %[[REINTERPRET_CAST:.*]] = memref.reinterpret_cast %[[ARG0]] to offset: [0], sizes: [%[[INDEX_CAST]], 3], strides: [3, 1] : memref<12xi32> to memref<?x3xi32>
// OUT-NEXT: return %[[REINTERPRET_CAST]] : memref<?x3xi32>
// OUT-NEXT: }
// OUT-NEXT: }
// On a cycle, stack memory would pile up.
func.func @cycle(%c: i1) {
  %false = arith.constant false
  cf.br ^again(%c : i1)
^again(%more: i1):
  %each = memref.alloc() : memref<3xi32>
  cf.cond_br %more, ^again(%false : i1), ^end
^end:
  %once = memref.alloc() : memref<4xi32>
  return
}

func.func @reshaped(%m: memref<12xi32>) -> memref<?x3xi32> {
  %sizes = arith.constant dense<[4, 3]> : vector<2xi32>
  %c0 = arith.constant 0 : index
  %shape = memref.alloca() : memref<2xi32>
  vector.store %sizes, %shape[%c0] : memref<2xi32>, vector<2xi32>
  %0 = memref.reshape %m(%shape) : (memref<12xi32>, memref<2xi32>) -> memref<?x3xi32>
  return %0 : memref<?x3xi32>
}
