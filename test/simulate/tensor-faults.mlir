// A RUN line makes one function @main.

// RUN: sed 's/@index(/@main(/' %s | not gpuir run - --simulate 2>&1 | FileCheck %s --check-prefix=INDEX
// INDEX: :[[@LINE+5]]:{{.*}} error: 'tensor.insert' op takes the index [3] of a tensor of size [3] [out-of-bounds]
func.func @index() {
  %c3 = arith.constant 3 : index
  %t = tensor.splat %c3[%c3] : tensor<?xindex>

  %0 = tensor.insert %c3 into %t[%c3] : tensor<?xindex>
  return
}

// RUN: sed 's/@slice(/@main(/' %s | not gpuir run - --simulate 2>&1 | FileCheck %s --check-prefix=SLICE
// SLICE: error: 'tensor.extract_slice' op reaches beyond the tensor [out-of-bounds]
func.func @slice() {
  %c2 = arith.constant 2 : index
  %t = tensor.empty() : tensor<4xf32>
  %0 = tensor.extract_slice %t[%c2] [2] [2] : tensor<4xf32> to tensor<2xf32>
  return
}

// RUN: sed 's/@empty(/@main(/' %s | not gpuir run - --simulate 2>&1 | FileCheck %s --check-prefix=EMPTY
// EMPTY: error: 'vector.print' op uses an uninitialized value [uninitialized]
// EMPTY: note: 'tensor.extract' op reads memory that was never written
// EMPTY: note: 'tensor.empty' op allocates that memory
func.func @empty() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = tensor.empty() : tensor<2xindex>
  %0 = tensor.insert %c1 into %t[%c0] : tensor<2xindex>
  %1 = tensor.extract %0[%c1] : tensor<2xindex>
  %2 = tensor.extract %t[%c1] : tensor<2xindex>
  vector.print %1 : index
  return
}

// RUN: sed 's/@product(/@main(/' %s | not gpuir run - --simulate 2>&1 | FileCheck %s --check-prefix=PRODUCT
// PRODUCT: error: 'linalg.matmul' op has an operand of size [2, 3] where it needs [3, 3] [undefined]
func.func @product() {
  %c2 = arith.constant 2 : index
  %t = tensor.empty(%c2) : tensor<?x3xf32>
  %0 = linalg.matmul ins(%t, %t : tensor<?x3xf32>, tensor<?x3xf32>) outs(%t : tensor<?x3xf32>) -> tensor<?x3xf32>
  return
}

// RUN: sed 's/@sum(/@main(/' %s | not gpuir run - --simulate 2>&1 | FileCheck %s --check-prefix=SUM
// SUM: error: 'arith.addf' op has an operand of size [3] where it needs [2] [undefined]
func.func @sum() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = tensor.empty(%c2) : tensor<?xf32>
  %b = tensor.empty(%c3) : tensor<?xf32>
  %0 = arith.addf %a, %b : tensor<?xf32>
  return
}

// RUN: sed 's/@cast(/@main(/' %s | not gpuir run - --simulate 2>&1 | FileCheck %s --check-prefix=CAST
// CAST: error: 'tensor.cast' op has a size that a tensor<3xf32> cannot have [undefined]
func.func @cast() {
  %c2 = arith.constant 2 : index
  %t = tensor.empty(%c2) : tensor<?xf32>
  %0 = tensor.cast %t : tensor<?xf32> to tensor<3xf32>
  return
}

// RUN: sed 's/@twice(/@main(/' %s | not gpuir run - --simulate 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE: error: 'tensor.scatter' op has coordinates that are not unique [undefined]
func.func @twice() {
  %at = arith.constant dense<1> : tensor<2x1xindex>
  %t = tensor.empty() : tensor<2xf32>
  %0 = tensor.scatter %t into %t[%at] scatter_dims([0]) unique : (tensor<2xf32>, tensor<2xf32>, tensor<2x1xindex>) -> tensor<2xf32>
  return
}

// RUN: sed 's/@freed(/@main(/' %s | not gpuir run - --simulate 2>&1 | FileCheck %s --check-prefix=FREED
// FREED: error: 'bufferization.to_tensor' op reads memory that was freed [use-after-free]
// FREED: note: 'bufferization.dealloc' op frees it
func.func @freed() {
  %true = arith.constant true
  %m = memref.alloc() : memref<2xf32>
  bufferization.dealloc (%m : memref<2xf32>) if (%true)
  %0 = bufferization.to_tensor %m : memref<2xf32> to tensor<2xf32>
  return
}
