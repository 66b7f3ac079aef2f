// Accesses that depend on a memref's strides, on a mask, or on how vectors lie in memory.
// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines
// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt --inline --canonicalize --cse --loop-invariant-code-motion @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines
// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt --canonicalize --loop-invariant-code-motion @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines

memref.global constant @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>
memref.global constant @truths : memref<4xi1> = dense<[false, true, true, false]>
memref.global constant @shape : memref<2xi32> = dense<[2, 6]>

// Prints the lanes as the digits of one number, two for each.
func.func @print_lanes(%lanes: vector<4xi32>) {
  %weights = arith.constant dense<[1000000, 10000, 100, 1]> : vector<4xi32>
  %terms = arith.muli %lanes, %weights : vector<4xi32>
  %number = vector.reduction <add>, %terms : vector<4xi32> into i32
  call @print_i32(%number) : (i32) -> ()
  return
}

func.func @small_stack() {
  %slot = memref.alloca() : memref<16384xi32>
  call @touch(%slot) : (memref<16384xi32>) -> ()
  return
}

func.func @touch(%slot: memref<16384xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  memref.store %zero, %slot[%c0] : memref<16384xi32>
  return
}

func.func @test() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %pad = arith.constant 99 : i32
  %pads = arith.constant dense<99> : vector<4xi32>
  %three = vector.create_mask %c3 : vector<4xi1>
  %grid = memref.get_global @grid : memref<3x4xi32>
  %column = memref.subview %grid[0, 2] [3, 1] [1, 1] : memref<3x4xi32> to memref<3xi32, strided<[4], offset: 2>>

  // CHECK: 2122299
  %masked = vector.maskedload %column[%c0], %three, %pads
      : memref<3xi32, strided<[4], offset: 2>>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  call @print_lanes(%masked) : (vector<4xi32>) -> ()
  // CHECK-NEXT: 22021299
  %order = arith.constant dense<[2, 0, 1, 0]> : vector<4xi32>
  %gathered = vector.gather %column[%c0] [%order], %three, %pads
      : memref<3xi32, strided<[4], offset: 2>>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  call @print_lanes(%gathered) : (vector<4xi32>) -> ()
  // CHECK-NEXT: 13239999
  %down = vector.transfer_read %grid[%c1, %c3], %pad {permutation_map = affine_map<(i, j) -> (i)>}
      : memref<3x4xi32>, vector<4xi32>
  call @print_lanes(%down) : (vector<4xi32>) -> ()

  // CHECK-NEXT: 10100
  %truths = memref.get_global @truths : memref<4xi1>
  %bits = vector.load %truths[%c0] : memref<4xi1>, vector<4xi1>
  %digits = arith.extui %bits : vector<4xi1> to vector<4xi32>
  call @print_lanes(%digits) : (vector<4xi32>) -> ()

  // CHECK-NEXT: 20
  %shape = memref.get_global @shape : memref<2xi32>
  %reshaped = memref.reshape %grid(%shape) : (memref<3x4xi32>, memref<2xi32>) -> memref<?x?xi32>
  %element = memref.load %reshaped[%c1, %c2] : memref<?x?xi32>
  call @print_i32(%element) : (i32) -> ()

  // CHECK-NEXT: 11
  %backwards = memref.reinterpret_cast %grid to offset: [7], sizes: [4], strides: [-1]
      : memref<3x4xi32> to memref<4xi32, strided<[-1], offset: 7>>
  %earlier = memref.load %backwards[%c2] : memref<4xi32, strided<[-1], offset: 7>>
  call @print_i32(%earlier) : (i32) -> ()

  // CHECK-NEXT: 9801
  %cell = memref.alloca() : memref<i32>
  memref.store %pad, %cell[] : memref<i32>
  %old = memref.atomic_rmw muli %pad, %cell[] : (i32, memref<i32>) -> i32
  %product = memref.load %cell[] : memref<i32>
  call @print_i32(%product) : (i32) -> ()

  // CHECK-NEXT: -5
  // CHECK-NEXT: 5
  %negative = arith.constant dense<[-8.0, -5.0, -6.0, 1.0]> : vector<4xf32>
  %most = vector.mask %three { vector.reduction <maximumf>, %negative : vector<4xf32> into f32 } : vector<4xi1> -> f32
  call @print_f32(%most) : (f32) -> ()
  %positive = arith.negf %negative : vector<4xf32>
  %fewest = vector.mask %three { vector.reduction <minimumf>, %positive : vector<4xf32> into f32 } : vector<4xi1> -> f32
  call @print_f32(%fewest) : (f32) -> ()

  // 64 KiB for each trip would overflow the stack.
  %trips = arith.constant 100000 : index
  scf.for %i = %c0 to %trips step %c1 {
    func.call @small_stack() : () -> ()
  }
  // CHECK-NEXT: 100000
  call @print_index(%trips) : (index) -> ()
  return
}
