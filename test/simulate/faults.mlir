// Each fault of a kernel names its op, block and thread. A RUN line makes one function @main.

// RUN: sed 's/@bounds(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=BOUNDS
// BOUNDS: error: 'memref.store' op in thread (18, 0, 0) of block (1, 0, 0) takes the index [1, 50] of a memref of size [4, 50] [out-of-bounds]
// BOUNDS: note: 'gpu.alloc' op allocates the 800 bytes
func.func @bounds() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  %i1 = arith.constant 1 : i32
  %m = gpu.alloc() : memref<4x50xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %id = gpu.global_id x
    memref.store %i1, %m[%c1, %id] : memref<4x50xi32>
    gpu.terminator
  }
  return
}

// RUN: sed 's/@pointer(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=POINTER
// POINTER: error: 'llvm.store' op in thread (64, 0, 0) of block (0, 0, 0) writes 4 bytes at offset 256 of a buffer of 256 bytes [out-of-bounds]
// POINTER: note: 'gpu.alloc' op allocates the 256 bytes
func.func @pointer() {
  %c1 = arith.constant 1 : index
  %c70 = arith.constant 70 : index
  %i1 = arith.constant 1 : i32
  %m = gpu.alloc() : memref<64xi32>
  %0 = memref.extract_aligned_pointer_as_index %m : memref<64xi32> -> index
  %1 = arith.index_cast %0 : index to i64
  %base = llvm.inttoptr %1 : i64 to !llvm.ptr
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c70, %sy = %c1, %sz = %c1) {
    %t = arith.index_cast %tx : index to i64
    %own = llvm.getelementptr %base[%t] : (!llvm.ptr, i64) -> !llvm.ptr, i32
    llvm.store %i1, %own : i32, !llvm.ptr
    gpu.terminator
  }
  return
}

// RUN: sed 's/@blocks(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=BLOCKS
// RUN: sed 's/@blocks(/@main(/' %s | not gpuir run - -t sm_80 --simulate --format json | FileCheck %s --check-prefix=JSON
// RUN: sed 's/@blocks(/@main(/' %s | not gpuir run - -t sm_80 --simulate -j1 > %t.one 2>&1
// RUN: sed 's/@blocks(/@main(/' %s | not gpuir run - -t sm_80 --simulate -j8 > %t.eight 2>&1
// RUN: diff %t.one %t.eight
// BLOCKS: error: 'memref.store' op in thread (0, 0, 0) of block (1, 0, 0) writes offset 124 of a buffer of 256 bytes, which another thread writes [race]
// BLOCKS: note: 'memref.store' op in thread (31, 0, 0) of block (0, 0, 0) writes it, and nothing orders the two
// BLOCKS: note: 'gpu.alloc' op allocates the 256 bytes
// JSON-DAG: "kind": "race"
// JSON-DAG: "status": 1
// JSON-DAG: "message": "'memref.store' op in thread (0, 0, 0) of block (1, 0, 0)
func.func @blocks() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  %i7 = arith.constant 7 : i32
  %m = gpu.alloc() : memref<64xi32>
  vector.print %i7 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %0 = affine.apply affine_map<(block, thread) -> (block * 31 + thread)>(%bx, %tx)
    %t = arith.index_cast %tx : index to i32
    memref.store %t, %m[%0] : memref<64xi32>
    gpu.terminator
  }
  return
}

// Lanes of one wave are not ordered either.
// RUN: sed 's/@lanes(/@main(/' %s | not gpuir run - -t gfx90a --simulate 2>&1 | FileCheck %s --check-prefix=LANES
// LANES: error: 'memref.load' op in thread (0, 0, 0) of block (0, 0, 0) reads offset 20 of a buffer of 256 bytes, which another thread writes [race]
// LANES: note: 'memref.store' op in thread (5, 0, 0) of block (0, 0, 0) writes it, and nothing orders the two
// LANES: note: 'gpu.launch' op allocates the 256 bytes
func.func @lanes() {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c64 = arith.constant 64 : index
  %i1 = arith.constant 1 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) workgroup(%tile : memref<64xi32, #gpu.address_space<workgroup>>) {
    memref.store %i1, %tile[%tx] : memref<64xi32, #gpu.address_space<workgroup>>
    %other = arith.xori %tx, %c5 : index
    %0 = memref.load %tile[%other] : memref<64xi32, #gpu.address_space<workgroup>>
    gpu.terminator
  }
  return
}

// RUN: sed 's/@host(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=HOST
// HOST: error: 'memref.load' op reads offset 36 of a buffer of 256 bytes, which another thread writes [race]
// HOST: note: 'memref.store' op in thread (9, 0, 0) of block (0, 0, 0) writes it, and nothing orders the two
// HOST: note: 'gpu.alloc' op allocates the 256 bytes
func.func @host() {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %c64 = arith.constant 64 : index
  %i1 = arith.constant 1 : i32
  %m = gpu.alloc host_shared () : memref<64xi32>
  %start = gpu.wait async
  %done = gpu.launch async [%start] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    memref.store %i1, %m[%tx] : memref<64xi32>
    gpu.terminator
  }
  %0 = memref.load %m[%c9] : memref<64xi32>
  gpu.wait [%done]
  return
}

// RUN: sed 's/@exited(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=EXITED
// EXITED: error: 'gpu.barrier' op in thread (14, 0, 0) of block (0, 0, 0) is reached by 50 of 64 threads, and the others have exited [barrier]
func.func @exited() {
  %c1 = arith.constant 1 : index
  %c14 = arith.constant 14 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %stays = arith.cmpi uge, %tx, %c14 : index
    scf.if %stays {
      gpu.barrier
    }
    gpu.terminator
  }
  return
}

// RUN: sed 's/@elsewhere(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=ELSEWHERE
// ELSEWHERE: error: 'gpu.barrier' op in thread (32, 0, 0) of block (0, 0, 0) is reached while other threads of the block wait elsewhere [barrier]
// ELSEWHERE: note: 'gpu.barrier' op in thread (0, 0, 0) of block (0, 0, 0) is where they wait
func.func @elsewhere() {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %is_low = arith.cmpi ult, %tx, %c32 : index
    scf.if %is_low {
      gpu.barrier
    } else {
      gpu.barrier
    }
    gpu.terminator
  }
  return
}

// RUN: sed 's/@unwritten(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=UNWRITTEN
// UNWRITTEN: error: 'scf.if' op in thread (37, 0, 0) of block (0, 0, 0) uses an uninitialized value [uninitialized]
// UNWRITTEN: note: 'memref.load' op in thread (37, 0, 0) of block (0, 0, 0) reads memory that was never written
// UNWRITTEN: note: 'gpu.launch' op allocates that memory
func.func @unwritten() {
  %c1 = arith.constant 1 : index
  %c37 = arith.constant 37 : index
  %c64 = arith.constant 64 : index
  %i0 = arith.constant 0 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) workgroup(%tile : memref<64xi32, #gpu.address_space<workgroup>>) {
    %writes = arith.cmpi ne, %tx, %c37 : index
    scf.if %writes {
      memref.store %i0, %tile[%tx] : memref<64xi32, #gpu.address_space<workgroup>>
    }
    %0 = memref.load %tile[%tx] : memref<64xi32, #gpu.address_space<workgroup>>
    %1 = arith.cmpi sgt, %0, %i0 : i32
    scf.if %1 {
      gpu.printf "positive\n"
    }
    gpu.terminator
  }
  return
}

// RUN: sed 's/@freed(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=FREED
// FREED: error: 'memref.store' op in thread (0, 0, 0) of block (0, 0, 0) writes memory that was freed [use-after-free]
// FREED: note: 'gpu.dealloc' op frees it
// FREED: note: 'gpu.alloc' op allocates the 256 bytes
func.func @freed() {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %i1 = arith.constant 1 : i32
  %m = gpu.alloc() : memref<64xi32>
  gpu.dealloc %m : memref<64xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    memref.store %i1, %m[%tx] : memref<64xi32>
    gpu.terminator
  }
  return
}

// RUN: sed 's/@misaligned(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=MISALIGNED
// MISALIGNED: error: 'vector.load' op in thread (1, 0, 0) of block (0, 0, 0) reads at offset 24 of a buffer, but needs an alignment of 16 bytes [misaligned]
// MISALIGNED: note: 'gpu.alloc' op allocates the 256 bytes
func.func @misaligned() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %m = gpu.alloc() : memref<64xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %at = arith.muli %tx, %c6 : index
    %0 = vector.load %m[%at] {alignment = 16} : memref<64xi32>, vector<4xi32>
    gpu.terminator
  }
  return
}

// RUN: sed 's/@unregistered(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=UNREGISTERED
// UNREGISTERED: error: 'memref.store' op in thread (0, 0, 0) of block (0, 0, 0) writes host memory that is not registered [host-memory]
// UNREGISTERED: note: 'memref.alloc' op allocates the 256 bytes
func.func @unregistered() {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %i1 = arith.constant 1 : i32
  %m = memref.alloc() : memref<64xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    memref.store %i1, %m[%tx] : memref<64xi32>
    gpu.terminator
  }
  return
}

// RUN: sed 's/@inactive(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=INACTIVE
// INACTIVE: error: 'arith.divui' op in thread (17, 0, 0) of block (0, 0, 0) uses a value from an inactive lane [inactive-lane]
// INACTIVE: note: 'gpu.shuffle' op in thread (17, 0, 0) of block (0, 0, 0) reads from a lane that does not run it
func.func @inactive() {
  %c1 = arith.constant 1 : index
  %c20 = arith.constant 20 : index
  %i1 = arith.constant 1 : i32
  %i3 = arith.constant 3 : i32
  %i32 = arith.constant 32 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c20, %sy = %c1, %sz = %c1) {
    %t = arith.index_cast %tx : index to i32
    %0:2 = gpu.shuffle down %t, %i3, %i32 : i32
    %1 = arith.divui %i1, %0#0 : i32
    gpu.terminator
  }
  return
}

// RUN: sed 's/@deadlock(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=DEADLOCK
// DEADLOCK: error: 'memref.atomic_rmw' op in thread (0, 0, 0) of block (0, 0, 0) waits for something that no thread will do [deadlock]
// DEADLOCK: note: 'gpu.launch' op waits too
func.func @deadlock() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %m = gpu.alloc() : memref<64xi32>
  gpu.memset %m, %i0 : memref<64xi32>, i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    scf.while : () -> () {
      %0 = memref.atomic_rmw ori %i0, %m[%c0] : (i32, memref<64xi32>) -> i32
      %1 = arith.cmpi eq, %0, %i0 : i32
      scf.condition(%1)
    } do {
      scf.yield
    }
    gpu.terminator
  }
  return
}

// RUN: sed 's/@division(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=DIVISION
// DIVISION: error: 'arith.divsi' op in thread (3, 4, 5) of block (0, 1, 2) divides by zero [division-by-zero]
func.func @division() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c2, %gz = %c3) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c5, %sz = %c6) {
    %0 = affine.apply affine_map<(by, bz, x, y, z) -> (by * 10000 + bz * 1000 + x * 100 + y * 10 + z - 12345)>(%by, %bz, %tx, %ty, %tz)
    %1 = arith.divsi %c1, %0 : index
    gpu.terminator
  }
  return
}

// RUN: sed 's/@assertion(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=ASSERTION
// ASSERTION: error: 'cf.assert' op in thread (6, 0, 0) of block (2, 0, 0) fails: too far [assertion]
func.func @assertion() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c32 = arith.constant 32 : index
  %c70 = arith.constant 70 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c3, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %id = gpu.global_id x
    %holds = arith.cmpi ult, %id, %c70 : index
    cf.assert %holds, "too far"
    gpu.terminator
  }
  return
}

// The sizes are known only when the program runs.
func.func @launch(%blocks: index, %threads: index, %bytes: i32) {
  %b1 = arith.constant 1 : i8
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) dynamic_shared_memory_size %bytes {
    %0 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    memref.store %b1, %0[%tx] : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.terminator
  }
  return
}

// RUN: sed 's/@threads(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=THREADS
// THREADS: error: 'gpu.launch' op has 1025 threads along x, but sm_80 allows at most 1024 [launch]
func.func @threads() {
  %c1 = arith.constant 1 : index
  %c1025 = arith.constant 1025 : index
  %i2000 = arith.constant 2000 : i32
  func.call @launch(%c1, %c1025, %i2000) : (index, index, i32) -> ()
  return
}

// RUN: sed 's/@grid(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=GRID
// GRID: error: 'gpu.launch' op has 2147483648 blocks along x, but sm_80 allows at most 2147483647 [launch]
func.func @grid() {
  %c1 = arith.constant 1 : index
  %c2147483648 = arith.constant 2147483648 : index
  %i1 = arith.constant 1 : i32
  func.call @launch(%c2147483648, %c1, %i1) : (index, index, i32) -> ()
  return
}

// RUN: sed 's/@bytes(/@main(/' %s | not gpuir run - -t gfx90a --simulate 2>&1 | FileCheck %s --check-prefix=BYTES
// BYTES: error: 'gpu.launch' op has 65537 bytes of dynamic and 0 of static shared memory, but gfx90a allows at most 65536 [launch]
func.func @bytes() {
  %c1 = arith.constant 1 : index
  %i65537 = arith.constant 65537 : i32
  func.call @launch(%c1, %c1, %i65537) : (index, index, i32) -> ()
  return
}

// RUN: sed 's/@short(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=SHORT
// SHORT: error: 'memref.store' op in thread (60, 0, 0) of block (0, 0, 0) takes the index [60] of a memref of size [60] [out-of-bounds]
// SHORT: note: 'gpu.launch' op allocates the 60 bytes
func.func @short() {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %i60 = arith.constant 60 : i32
  func.call @launch(%c1, %c64, %i60) : (index, index, i32) -> ()
  return
}

// RUN: sed 's/@endless(/@main(/' %s | not gpuir run - -t sm_80 --simulate --max-steps 10000 2>&1 | FileCheck %s --check-prefix=ENDLESS
// ENDLESS: error: 'cf.br' op in thread (0, 0, 0) of block (0, 0, 0) is still running after 10000 steps [limit]
func.func @endless() {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    cf.br ^again
  ^again:
    cf.br ^again
  }
  return
}

// The first barrier orders the reads after the writes, and nothing orders the next writes after the reads.
// RUN: sed 's/@reused(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=REUSED
// REUSED: error: 'memref.store' op in thread (0, 0, 0) of block (0, 0, 0) writes offset 0 {{.*}} [race]
// REUSED: note: 'memref.load' op in thread (63, 0, 0) of block (0, 0, 0) reads it
func.func @reused() {
  %c1 = arith.constant 1 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) workgroup(%w: memref<64xi32, 3>) {
    %own = arith.index_cast %tx : index to i32
    memref.store %own, %w[%tx] : memref<64xi32, 3>
    gpu.barrier
    %mirror = arith.subi %c63, %tx : index
    %other = memref.load %w[%mirror] : memref<64xi32, 3>
    %is_early = arith.cmpi ult, %tx, %mirror : index
    scf.if %is_early {
      memref.store %other, %w[%tx] : memref<64xi32, 3>
    }
    gpu.terminator
  }
  return
}
