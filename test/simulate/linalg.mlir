// RUN: gpuir run %s --simulate | FileCheck %s --match-full-lines

func.func private @show(%t: tensor<2x2xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %v = vector.transfer_read %t[%c0, %c0], %zero : tensor<2x2xf32>, vector<2x2xf32>
  vector.print %v : vector<2x2xf32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %ones = linalg.fill ins(%one : f32) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>

  // The init may be an input too.
  // CHECK: ( ( 8, 12 ), ( 18, 26 ) )
  %b = linalg.copy ins(%a : tensor<2x2xf32>) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %product = linalg.matmul ins(%b, %b : tensor<2x2xf32>, tensor<2x2xf32>) outs(%b : tensor<2x2xf32>) -> tensor<2x2xf32>
  call @show(%product) : (tensor<2x2xf32>) -> ()

  // CHECK-NEXT: ( ( 1, 4 ), ( 2, 5 ) )
  %shifted = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>],
                             iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<2x2xf32>) outs(%empty : tensor<2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    %j = linalg.index 1 : index
    %0 = arith.index_cast %j : index to i32
    %1 = arith.sitofp %0 : i32 to f32
    %2 = arith.addf %in, %1 : f32
    linalg.yield %2 : f32
  } -> tensor<2x2xf32>
  call @show(%shifted) : (tensor<2x2xf32>) -> ()

  // CHECK-NEXT: ( ( 38, 48 ), ( 68, 78 ) )
  %image = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]]> : tensor<3x3xf32>
  %windows = linalg.conv_2d ins(%image, %a : tensor<3x3xf32>, tensor<2x2xf32>) outs(%ones : tensor<2x2xf32>) -> tensor<2x2xf32>
  call @show(%windows) : (tensor<2x2xf32>) -> ()

  // CHECK-NEXT: ( ( 0.119203, 0.119203 ), ( 0.880797, 0.880797 ) )
  %shares = linalg.softmax dimension(0) ins(%a : tensor<2x2xf32>) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  call @show(%shares) : (tensor<2x2xf32>) -> ()

  // The tile of the first two rows and the last column, transposed.
  // CHECK-NEXT: ( ( 3, 6 ), ( 1, 1 ) )
  // CHECK-NEXT: ( ( 5, 6 ), ( 8, 9 ) )
  %no_tiles = tensor.empty() : tensor<2x2x2x2xf32>
  %tiles = linalg.pack %image padding_value(%one : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [2, 2]
      into %no_tiles : tensor<3x3xf32> -> tensor<2x2x2x2xf32>
  %tile = tensor.extract_slice %tiles[1, 0, 0, 0] [1, 1, 2, 2] [1, 1, 1, 1] : tensor<2x2x2x2xf32> to tensor<2x2xf32>
  call @show(%tile) : (tensor<2x2xf32>) -> ()
  %no_image = tensor.empty() : tensor<3x3xf32>
  %back = linalg.unpack %tiles outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [2, 2]
      into %no_image : tensor<2x2x2x2xf32> -> tensor<3x3xf32>
  %corner = tensor.extract_slice %back[1, 1] [2, 2] [1, 1] : tensor<3x3xf32> to tensor<2x2xf32>
  call @show(%corner) : (tensor<2x2xf32>) -> ()

  // On memrefs, with a layout.
  // CHECK-NEXT: ( ( 1, 4 ), ( 1, 8 ) )
  %m = memref.alloc() : memref<2x2xf32>
  linalg.fill ins(%one : f32) outs(%m : memref<2x2xf32>)
  %column = memref.subview %m[0, 1] [2, 1] [1, 1] : memref<2x2xf32> to memref<2xf32, strided<[2], offset: 1>>
  %source = bufferization.to_buffer %a read_only : tensor<2x2xf32> to memref<2x2xf32>
  linalg.reduce { arith.addf } ins(%source : memref<2x2xf32>) outs(%column : memref<2xf32, strided<[2], offset: 1>>) dimensions = [1]
  %sums = bufferization.to_tensor %m : memref<2x2xf32> to tensor<2x2xf32>
  call @show(%sums) : (tensor<2x2xf32>) -> ()
  return
}
