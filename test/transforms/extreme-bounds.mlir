// Loops whose bounds and steps, known only at run time, are near the limits of `index`.
// RUN: gpuir run --simulate --target sm_90 %s | FileCheck %s
// RUN: gpuir-opt %s --convert-scf-to-cf --verify-results | gpuir run --simulate --target sm_90 - | FileCheck %s
// RUN: gpuir-opt %s --scf-parallel-loop-tiling=parallel-loop-tile-sizes=4 --convert-scf-to-cf --verify-results -o /dev/null
// RUN: gpuir-opt %s --scf-parallel-loop-tiling='parallel-loop-tile-sizes=4 no-min-max-bounds' --verify-results -o /dev/null
// RUN: gpuir-opt %s --gpu-map-parallel-loops --convert-parallel-loops-to-gpu --lower-affine --convert-scf-to-cf \
// RUN:   --verify-results | tee %t | gpuir run --simulate --target sm_90 - | FileCheck %s
// RUN: grep -c gpu.launch %t | grep -x 2

// CHECK: {{^}}3
// CHECK-NEXT: {{^}}4
// CHECK-NEXT: {{^}}1
// CHECK-NEXT: {{^}}0
// CHECK-NEXT: {{^}}0
func.func @main() {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %least = arith.constant -9223372036854775808 : index
  %largest = arith.constant 9223372036854775807 : index
  %near = arith.constant 9223372036854775802 : index
  %quarter = arith.constant 4611686018427387904 : index
  call @count(%near, %largest, %two) : (index, index, index) -> ()
  call @count(%least, %largest, %quarter) : (index, index, index) -> ()
  call @count(%two, %largest, %largest) : (index, index, index) -> ()
  call @count(%largest, %least, %two) : (index, index, index) -> ()
  call @unreached(%zero, %zero) : (index, index) -> ()
  return
}

func.func @count(%lower: index, %upper: index, %step: index) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %trips = gpu.alloc host_shared () : memref<i32>
  memref.store %zero, %trips[] : memref<i32>
  scf.parallel (%i) = (%lower) to (%upper) step (%step) {
    %old = memref.atomic_rmw addi %one, %trips[] : (i32, memref<i32>) -> i32
  }
  %total = memref.load %trips[] : memref<i32>
  vector.print %total : i32
  gpu.dealloc %trips : memref<i32>
  return
}

// The inner loop's step may be anything, since the outer one does not run.
func.func @unreached(%size: index, %step: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.parallel (%i) = (%c0) to (%size) step (%c1) {
    scf.parallel (%j) = (%c0) to (%c8) step (%step) {
      gpu.printf "reached\n"
    }
  }
  vector.print %size : index
  return
}
