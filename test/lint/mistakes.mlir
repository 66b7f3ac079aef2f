// RUN: gpuir-opt %s --lint --split-input-file --verify-diagnostics

gpu.module @buffers [#rocdl.target<chip = "gfx942">] {
  // expected-error @below {{a workgroup buffer of type 'memref<32xf32>' has no address space}}
  gpu.func @plain() workgroup(%tile: memref<32xf32>) kernel {
    gpu.return
  }
  // expected-error @below {{a workgroup buffer of type 'memref<32xf32, 1>' has the address space 1}}
  gpu.func @numbered() workgroup(%right: memref<32xf32, 3>, %wrong: memref<32xf32, 1>) kernel {
    gpu.return
  }
  // expected-error @below {{a private buffer of type 'memref<4xf32>' has no address space}}
  gpu.func @own() private(%right: memref<4xf32, 5>, %wrong: memref<4xf32>) kernel {
    gpu.return
  }
  gpu.func @reduce(%x: f32) kernel {
    // expected-error @below {{needs 'uniform' to be compiled}}
    %sum = gpu.all_reduce add %x {} : (f32) -> f32
    gpu.return
  }
}

// -----

// expected-warning @below {{has no kernel, so nothing in it can be launched}}
gpu.module @forgotten {
  // expected-note @below {{write 'kernel' after its signature}}
  gpu.func @fill(%data: memref<4xf32>) {
    gpu.return
  }
}

gpu.module @library {
  func.func @same(%x: f32) -> f32 {
    return %x : f32
  }
}

// -----

func.func @indices(%m: memref<4x?xf32>, %dynamic: memref<0xf32, 3>, %flag: i1) {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %before = arith.constant -1 : index
  %0 = memref.load %m[%c3, %c4] : memref<4x?xf32>
  %1 = memref.load %dynamic[%c4] : memref<0xf32, 3>
  memref.prefetch %m[%c4, %c4], read, locality<0>, data : memref<4x?xf32>
  %2 = vector.transfer_read %m[%c3, %c4], %0 : memref<4x?xf32>, vector<2xf32>
  // expected-error @below {{has the index 4, which is out of bounds for dimension 0 of 'memref<4x?xf32>'}}
  memref.store %0, %m[%c4, %c3] : memref<4x?xf32>
  // expected-error @below {{has the index 5}}
  %3 = affine.load %m[%c3 + 2, 0] : memref<4x?xf32>
  scf.if %flag {
    // expected-warning @below {{has the index -1}}
    %4 = vector.load %m[%before, %c3] : memref<4x?xf32>, vector<2xf32>
  }
  return
}

// -----

func.func @barriers(%n: index, %flags: memref<?xi1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c64 = arith.constant 64 : index
  %c100 = arith.constant 100 : index
  %c128 = arith.constant 128 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %id = gpu.global_id x
    %splits = arith.cmpi ult, %id, %c100 : index
    // expected-note @below {{this condition depends on the thread id}}
    scf.if %splits {
      // expected-error @below {{is reached by only some threads of a block}}
      gpu.barrier
    }
    %may_split = arith.cmpi ult, %tx, %n : index
    // expected-note @below {{this condition depends on the thread id}}
    scf.if %may_split {
      // expected-warning @below {{may be reached by only some threads of a block}}
      gpu.barrier
    }
    // expected-note @below {{the number of trips depends on the thread id}}
    scf.for %i = %tx to %c100 step %c64 {
      // expected-error @below {{is reached by only some threads}}
      gpu.barrier
    }

    // Each of these is the same in a whole block.
    %whole_blocks = arith.cmpi ult, %id, %c128 : index
    %all = arith.cmpi ult, %tx, %c64 : index
    %one_row = arith.cmpi ult, %ty, %n : index
    %by_block = arith.cmpi ult, %bx, %n : index
    %loaded = memref.load %flags[%tx] : memref<?xi1>
    %0 = arith.andi %whole_blocks, %all : i1
    %1 = arith.andi %one_row, %by_block : i1
    %2 = arith.andi %0, %1 : i1
    %3 = arith.andi %2, %loaded : i1
    scf.if %3 {
      gpu.barrier
    }
    scf.for %i = %tx to %c128 step %c64 {
      gpu.barrier
    }
    gpu.terminator
  }
  return
}

// -----

gpu.module @branches {
  gpu.func @early_return(%n: index) kernel {
    %id = gpu.thread_id x
    %is_inside = arith.cmpi ult, %id, %n : index
    // expected-note @below {{this condition depends on the thread id}}
    cf.cond_br %is_inside, ^work, ^leave
  ^work:
    // expected-warning @below {{may be reached by only some threads}}
    gpu.barrier
    gpu.return
  ^leave:
    gpu.return
  }
  gpu.func @joined(%n: index) kernel {
    %id = gpu.thread_id x
    %is_inside = arith.cmpi ult, %id, %n : index
    cf.cond_br %is_inside, ^work, ^join
  ^work:
    cf.br ^join
  ^join:
    gpu.barrier
    gpu.return
  }
}
