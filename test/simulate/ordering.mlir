// Correct programs raise no alarm. Each has twins, made by editing a marked line, which must be reported.
// REQUIRES: codegen
// RUN: %S/Inputs/both-levels sm_90 %s | FileCheck %s --match-full-lines --check-prefixes=CHECK,NVIDIA
// RUN: sed '/call @nvidia/d; /^func.func private @nvidia/,/^}/d' %s > %t
// RUN: %S/Inputs/both-levels gfx90a %t | FileCheck %s --match-full-lines
// RUN: %S/Inputs/both-levels gfx1100 %t | FileCheck %s --match-full-lines
// RACE: error: {{.*}}[race]
// DEADLOCK: error: {{.*}}[deadlock]
// BARRIER: error: {{.*}}[barrier]
// UNINITIALIZED: error: {{.*}}[uninitialized]
// INACTIVE: error: {{.*}}[inactive-lane]

func.func private @zeros() -> memref<256xi32> {
  %i0 = arith.constant 0 : i32
  %m = gpu.alloc() : memref<256xi32>
  gpu.memset %m, %i0 : memref<256xi32>, i32
  return %m : memref<256xi32>
}

func.func private @print(%m: memref<256xi32>, %i: index) {
  %copy = memref.alloca() : memref<256xi32>
  gpu.memcpy %copy, %m : memref<256xi32>, memref<256xi32>
  %0 = memref.load %copy[%i] : memref<256xi32>
  vector.print %0 : i32
  return
}

func.func private @at(%m: memref<256xi32>, %i: index) -> !llvm.ptr {
  %0 = memref.extract_aligned_pointer_as_index %m : memref<256xi32> -> index
  %1 = arith.index_cast %0 : index to i64
  %2 = llvm.inttoptr %1 : i64 to !llvm.ptr
  %3 = arith.index_cast %i : index to i64
  %4 = llvm.getelementptr %2[%3] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  return %4 : !llvm.ptr
}

// m[to] = m[from] + amount
func.func private @add(%m: memref<256xi32>, %to: index, %from: index, %amount: index) {
  %0 = memref.load %m[%from] : memref<256xi32>
  %1 = arith.index_cast %amount : index to i32
  %2 = arith.addi %0, %1 : i32
  memref.store %2, %m[%to] : memref<256xi32>
  return
}

// The first block waits for a flag that the second sets.
// RUN: sed '/ publishes$/s/release/monotonic/' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: sed '/ subscribes$/s/acquire/monotonic/' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: sed '/ publishes$/d' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=DEADLOCK
func.func private @flag() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i41 = arith.constant 41 : i32
  %m = func.call @zeros() : () -> memref<256xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %flag = func.call @at(%m, %c0) : (memref<256xi32>, index) -> !llvm.ptr
    %is_reader = arith.cmpi eq, %bx, %c0 : index
    scf.if %is_reader {
      scf.while : () -> () {
        %0 = llvm.load %flag atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32 // subscribes
        %1 = arith.cmpi eq, %0, %i0 : i32
        scf.condition(%1)
      } do {
        scf.yield
      }
      func.call @add(%m, %c2, %c1, %c1) : (memref<256xi32>, index, index, index) -> ()
    } else {
      memref.store %i41, %m[%c1] : memref<256xi32>
      llvm.store %i1, %flag atomic release {alignment = 4 : i64} : i32, !llvm.ptr // publishes
    }
    gpu.terminator
  }
  func.call @print(%m, %c2) : (memref<256xi32>, index) -> ()
  // CHECK: 42
  return
}

// Each block leaves 40 values, and the one that draws the last ticket sums them all.
// RUN: sed '/ before the ticket$/d' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: sed '/ after the ticket$/d' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: sed '/ gathers the block$/d' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
func.func private @last_block() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c40 = arith.constant 40 : index
  %c200 = arith.constant 200 : index
  %c254 = arith.constant 254 : index
  %c255 = arith.constant 255 : index
  %i1 = arith.constant 1 : i32
  %i4 = arith.constant 4 : i32
  %m = func.call @zeros() : () -> memref<256xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c5, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c40, %sy = %c1, %sz = %c1) {
    %id = gpu.global_id x
    func.call @add(%m, %id, %id, %id) : (memref<256xi32>, index, index, index) -> ()
    gpu.barrier // gathers the block
    %is_first = arith.cmpi eq, %tx, %c0 : index
    scf.if %is_first {
      %tickets = func.call @at(%m, %c255) : (memref<256xi32>, index) -> !llvm.ptr
      llvm.fence release // before the ticket
      %ticket = llvm.atomicrmw add %tickets, %i1 monotonic : !llvm.ptr, i32
      %is_last = arith.cmpi eq, %ticket, %i4 : i32
      scf.if %is_last {
        llvm.fence acquire // after the ticket
        scf.for %i = %c0 to %c200 step %c1 {
          %0 = memref.load %m[%i] : memref<256xi32>
          %1 = arith.index_cast %0 : i32 to index
          func.call @add(%m, %c254, %c254, %1) : (memref<256xi32>, index, index, index) -> ()
        }
      }
    }
    gpu.terminator
  }
  func.call @print(%m, %c254) : (memref<256xi32>, index) -> ()
  // CHECK-NEXT: 19900
  return
}

// All lanes of all blocks take one lock.
// RUN: sed '/ locks$/s/acquire/monotonic/' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: sed '/ unlocks$/s/release/monotonic/' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: sed '/ unlocks$/d' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=DEADLOCK
func.func private @lock() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c40 = arith.constant 40 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %true = arith.constant true
  %m = func.call @zeros() : () -> memref<256xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c3, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c40, %sy = %c1, %sz = %c1) {
    %lock = func.call @at(%m, %c0) : (memref<256xi32>, index) -> !llvm.ptr
    scf.while : () -> () {
      %0 = llvm.cmpxchg %lock, %i0, %i1 acquire monotonic : !llvm.ptr, i32 // locks
      %has_lock = llvm.extractvalue %0[1] : !llvm.struct<(i32, i1)>
      scf.if %has_lock {
        func.call @add(%m, %c1, %c1, %tx) : (memref<256xi32>, index, index, index) -> ()
        llvm.store %i0, %lock atomic release {alignment = 4 : i64} : i32, !llvm.ptr // unlocks
      }
      %again = arith.xori %has_lock, %true : i1
      scf.condition(%again)
    } do {
      scf.yield
    }
    gpu.terminator
  }
  func.call @print(%m, %c1) : (memref<256xi32>, index) -> ()
  // CHECK-NEXT: 2340
  return
}

// After a barrier for the whole grid, each thread reads a value of another block.
// RUN: sed '/ before the grid$/d' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: sed '/ after the grid$/d' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: sed '/ counts the blocks$/s/ult/ule/' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=DEADLOCK
func.func private @grid_barrier() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c40 = arith.constant 40 : index
  %c119 = arith.constant 119 : index
  %c120 = arith.constant 120 : index
  %c125 = arith.constant 125 : index
  %c255 = arith.constant 255 : index
  %c1000 = arith.constant 1000 : index
  %i1 = arith.constant 1 : i32
  %i3 = arith.constant 3 : i32
  %m = func.call @zeros() : () -> memref<256xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c3, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c40, %sy = %c1, %sz = %c1) {
    %id = gpu.global_id x
    func.call @add(%m, %id, %id, %id) : (memref<256xi32>, index, index, index) -> ()
    gpu.barrier // before the grid
    %is_first = arith.cmpi eq, %tx, %c0 : index
    scf.if %is_first {
      %count = func.call @at(%m, %c255) : (memref<256xi32>, index) -> !llvm.ptr
      %0 = llvm.atomicrmw add %count, %i1 release : !llvm.ptr, i32
      scf.while : () -> () {
        %1 = llvm.load %count atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
        %2 = arith.cmpi ult, %1, %i3 : i32 // counts the blocks
        scf.condition(%2)
      } do {
        scf.yield
      }
    }
    gpu.barrier // after the grid
    %from = arith.subi %c119, %id : index
    %to = arith.addi %c120, %id : index
    func.call @add(%m, %to, %from, %c1000) : (memref<256xi32>, index, index, index) -> ()
    gpu.terminator
  }
  func.call @print(%m, %c125) : (memref<256xi32>, index) -> ()
  // CHECK-NEXT: 1114
  return
}

// A plain load starts each compare-and-swap loop.
// RUN: sed '/ the update$/s/^/func.call @add(%%m, %%c0, %%c0, %%c1) : (memref<256xi32>, index, index, index) -> ()/' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
func.func private @swap_loops() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c70 = arith.constant 70 : index
  %i3 = arith.constant 3 : i32
  %m = func.call @zeros() : () -> memref<256xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c70, %sy = %c1, %sz = %c1) {
    %t = arith.index_cast %tx : index to i32
    // the update
    %0 = memref.generic_atomic_rmw %m[%c0] : memref<256xi32> {
    ^bb0(%old: i32):
      %new = arith.addi %old, %t : i32
      memref.atomic_yield %new : i32
    }
    %cell = func.call @at(%m, %c1) : (memref<256xi32>, index) -> !llvm.ptr
    %start = llvm.load %cell : !llvm.ptr -> i32
    %1 = scf.while (%guess = %start) : (i32) -> i32 {
      %wanted = arith.addi %guess, %i3 : i32
      %pair = llvm.cmpxchg %cell, %guess, %wanted monotonic monotonic : !llvm.ptr, i32
      %found = llvm.extractvalue %pair[0] : !llvm.struct<(i32, i1)>
      %again = arith.cmpi ne, %found, %guess : i32
      scf.condition(%again) %found : i32
    } do {
    ^bb0(%found: i32):
      scf.yield %found : i32
    }
    gpu.terminator
  }
  func.call @print(%m, %c0) : (memref<256xi32>, index) -> ()
  // CHECK-NEXT: 4830
  func.call @print(%m, %c1) : (memref<256xi32>, index) -> ()
  // CHECK-NEXT: 420
  return
}

// All threads store one value to one place, and each its own byte and half of a word.
// RUN: sed '/ the same value$/s/%%i7/%%t/' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: sed '/ its own byte$/s/%%id/%%tx/' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
func.func private @neighbours() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %i7 = arith.constant 7 : i32
  %m = func.call @zeros() : () -> memref<256xi32>
  %bytes = gpu.alloc() : memref<6xi8>
  %halves = gpu.alloc() : memref<6xf16>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c1, %sz = %c1) {
    %id = gpu.global_id x
    %t = arith.index_cast %id : index to i32
    memref.store %i7, %m[%c0] : memref<256xi32> // the same value
    %byte = arith.trunci %t : i32 to i8
    memref.store %byte, %bytes[%id] : memref<6xi8> // its own byte
    %half = arith.sitofp %t : i32 to f16
    memref.store %half, %halves[%id] : memref<6xf16>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %0 = vector.load %bytes[%c0] : memref<6xi8>, vector<6xi8>
    %1 = vector.load %halves[%c0] : memref<6xf16>, vector<6xf16>
    %2 = arith.fptosi %1 : vector<6xf16> to vector<6xi8>
    %3 = arith.muli %0, %2 : vector<6xi8>
    %4 = vector.reduction <add>, %3 : vector<6xi8> into i8
    %5 = arith.index_cast %4 : i8 to index
    func.call @add(%m, %c0, %c0, %5) : (memref<256xi32>, index, index, index) -> ()
    gpu.terminator
  }
  func.call @print(%m, %c0) : (memref<256xi32>, index) -> ()
  // CHECK-NEXT: 62
  return
}

// The third kernel waits for the tokens of two streams.
// RUN: sed '/ joins$/s/%%left, //' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
func.func private @streams() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i3 = arith.constant 3 : i32
  %i20 = arith.constant 20 : i32
  %m = func.call @zeros() : () -> memref<256xi32>
  %one = gpu.wait async
  %other = gpu.wait async
  %left = gpu.launch async [%one] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %i20, %m[%c0] : memref<256xi32>
    gpu.terminator
  }
  %right = gpu.launch async [%other] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %i3, %m[%c1] : memref<256xi32>
    gpu.terminator
  }
  %both = gpu.wait async [%left, %right] // joins
  %done = gpu.launch async [%both] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %0 = memref.load %m[%c1] : memref<256xi32>
    %1 = arith.index_cast %0 : i32 to index
    func.call @add(%m, %c2, %c0, %1) : (memref<256xi32>, index, index, index) -> ()
    gpu.terminator
  }
  gpu.wait [%done]
  func.call @print(%m, %c2) : (memref<256xi32>, index) -> ()
  // CHECK-NEXT: 23
  return
}

// Values that were never written, or that come from lanes that do not exist, are computed with and discarded.
// RUN: sed '/ discards the unwritten$/s/%%i1/%%twice/' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=UNINITIALIZED
// RUN: sed '/ discards the absent$/s/%%i0/%%above#0/' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=INACTIVE
func.func private @discarded() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c20 = arith.constant 20 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i4 = arith.constant 4 : i32
  %i5 = arith.constant 5 : i32
  %i32 = arith.constant 32 : i32
  %m = func.call @zeros() : () -> memref<256xi32>
  %fresh = gpu.alloc() : memref<20xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c20, %sy = %c1, %sz = %c1) {
    %is_low = arith.cmpi ult, %tx, %c16 : index
    scf.if %is_low {
      memref.store %i5, %fresh[%tx] : memref<20xi32>
    }
    %0 = memref.load %fresh[%tx] : memref<20xi32>
    %twice = arith.addi %0, %0 : i32
    %own = arith.select %is_low, %twice, %i1 : i32 // discards the unwritten
    %above:2 = gpu.shuffle down %own, %i4, %i32 : i32
    %other = arith.select %is_low, %above#0, %i0 : i32 // discards the absent
    %1 = arith.addi %own, %other : i32
    %2 = memref.atomic_rmw addi %1, %m[%c0] : (i32, memref<256xi32>) -> i32
    gpu.terminator
  }
  func.call @print(%m, %c0) : (memref<256xi32>, index) -> ()
  // CHECK-NEXT: 288
  return
}

// Lanes read their neighbours' values after syncs of the whole warp and of its halves.
// RUN: sed '/ the whole warp$/d' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: sed '/ its own half$/d' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: sed '/ within the half$/s/%%c15/%%c16/' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
func.func private @nvidia_warp_sync() {
  %c1 = arith.constant 1 : index
  %c15 = arith.constant 15 : index
  %c16 = arith.constant 16 : index
  %c31 = arith.constant 31 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %c66 = arith.constant 66 : index
  %c100 = arith.constant 100 : index
  %c1000 = arith.constant 1000 : index
  %i65535 = arith.constant 65535 : i32
  %im1 = arith.constant -1 : i32
  %im65536 = arith.constant -65536 : i32
  %m = func.call @zeros() : () -> memref<256xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    func.call @add(%m, %tx, %tx, %tx) : (memref<256xi32>, index, index, index) -> ()
    nvvm.bar.warp.sync %im1 : i32 // the whole warp
    %mirror = arith.xori %tx, %c31 : index
    %second = arith.addi %tx, %c32 : index
    func.call @add(%m, %second, %mirror, %c100) : (memref<256xi32>, index, index, index) -> ()
    %is_low = arith.cmpi ult, %tx, %c16 : index
    %half = arith.select %is_low, %i65535, %im65536 : i32
    nvvm.bar.warp.sync %half : i32 // its own half
    %near = arith.xori %second, %c15 : index // within the half
    %third = arith.addi %tx, %c64 : index
    func.call @add(%m, %third, %near, %c1000) : (memref<256xi32>, index, index, index) -> ()
    gpu.terminator
  }
  func.call @print(%m, %c66) : (memref<256xi32>, index) -> ()
  // NVIDIA: 1118
  return
}

// The third warp produces, the first consumes, and the second takes no part.
// RUN: sed '/ consumes$/d' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: sed '/ produces$/d' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=BARRIER
func.func private @nvidia_named_barrier() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c32 = arith.constant 32 : index
  %c95 = arith.constant 95 : index
  %c96 = arith.constant 96 : index
  %c100 = arith.constant 100 : index
  %i1 = arith.constant 1 : i32
  %i64 = arith.constant 64 : i32
  %m = func.call @zeros() : () -> memref<256xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c96, %sy = %c1, %sz = %c1) {
    %warp = arith.divui %tx, %c32 : index
    scf.index_switch %warp
    case 2 {
      func.call @add(%m, %tx, %tx, %tx) : (memref<256xi32>, index, index, index) -> ()
      nvvm.barrier.arrive id = %i1 number_of_threads = %i64 // produces
      scf.yield
    }
    case 0 {
      nvvm.barrier id = %i1 number_of_threads = %i64 // consumes
      %from = arith.subi %c95, %tx : index
      func.call @add(%m, %tx, %from, %c100) : (memref<256xi32>, index, index, index) -> ()
      scf.yield
    }
    default {
    }
    gpu.terminator
  }
  func.call @print(%m, %c3) : (memref<256xi32>, index) -> ()
  // NVIDIA-NEXT: 192
  return
}

// Each block of a cluster reads the workgroup memory of the other, and stays until its own has been read.
// RUN: sed '/ before the read$/d' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: sed '/ before the exit$/d' %s | not gpuir run - -t sm_90 --simulate 2>&1 | FileCheck %s --check-prefix=GONE
// GONE: error: {{.*}}[use-after-free]
llvm.mlir.global internal @slot() {addr_space = 3 : i32, alignment = 4 : i64} : i32
func.func private @nvidia_cluster() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %i1 = arith.constant 1 : i32
  %i10 = arith.constant 10 : i32
  %m = func.call @zeros() : () -> memref<256xi32>
  gpu.launch clusters(%cx, %cy, %cz) in (%nx = %c2, %ny = %c1, %nz = %c1) blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %slot = llvm.mlir.addressof @slot : !llvm.ptr<3>
    %block = arith.index_cast %bx : index to i32
    %own = arith.addi %block, %i10 : i32
    llvm.store %own, %slot : i32, !llvm.ptr<3>
    nvvm.cluster.arrive // before the read
    nvvm.cluster.wait // before the read
    %rank = nvvm.read.ptx.sreg.cluster.ctarank : i32
    %peer = arith.xori %rank, %i1 : i32
    %remote = nvvm.mapa %slot, %peer : !llvm.ptr<3> -> !llvm.ptr<7>
    %0 = llvm.load %remote : !llvm.ptr<7> -> i32
    memref.store %0, %m[%bx] : memref<256xi32>
    nvvm.cluster.arrive // before the exit
    nvvm.cluster.wait // before the exit
    gpu.terminator
  }
  func.call @print(%m, %c2) : (memref<256xi32>, index) -> ()
  // NVIDIA-NEXT: 13
  return
}

func.func @main() {
  func.call @flag() : () -> ()
  func.call @last_block() : () -> ()
  func.call @lock() : () -> ()
  func.call @grid_barrier() : () -> ()
  func.call @swap_loops() : () -> ()
  func.call @neighbours() : () -> ()
  func.call @streams() : () -> ()
  func.call @discarded() : () -> ()
  func.call @nvidia_warp_sync() : () -> ()
  func.call @nvidia_named_barrier() : () -> ()
  func.call @nvidia_cluster() : () -> ()
  return
}
