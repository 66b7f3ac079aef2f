// REQUIRES: codegen
// RUN: rm -rf %t && mkdir %t && cd %t

// Both vendors lay the parameters out alike, and an object tells what `compile` told.
// RUN: for chip in gfx942 gfx1100 sm_90; do \
// RUN:   gpuir compile %s -t $chip -o $chip > compiled && FileCheck %s < compiled && \
// RUN:   for file in $chip/*; do gpuir inspect $file; done | grep -A9 keeps | grep -v '^@\| kernel \|%%$' > inspected && \
// RUN:   grep -A9 keeps compiled | grep -v '^@\| kernel \|%%$' | diff inspected - && \
// RUN:   gpuir compile %s -t $chip --emit mlir -q && gpuir inspect arguments.binary.mlir | FileCheck %s || exit 1; \
// RUN: done
// CHECK: mixed takes
// CHECK-NEXT: offset size argument passed as
// CHECK-NEXT: 0 56 %rows: memref<?x?xf16> allocated, aligned: !llvm.ptr; offset, sizes[0], sizes[1], strides[0], strides[1]: i64
// CHECK-NEXT: 56 1 %flag: i1 i1
// CHECK-NEXT: 64 16 %int: vector<4xf32> vector<4xf32>
// CHECK-NEXT: 80 40 %view: memref<8xi32, strided<[?], offset: ?>> allocated, aligned: !llvm.ptr; offset, sizes[0], strides[0]: i64
// CHECK-NEXT: 120 8 %count: index i64
// CHECK-NEXT: 128 2 %ratio: f16 f16
// CHECK: fill_kernel keeps {{.*}} with blocks of 96
// CHECK: 0 4 %value: f32 f32
// CHECK-NEXT: 8 40 %buffer: memref<96xf32> allocated

// RUN: gpuir compile %s -t sm_90 --format json | python3 -m json.tool --compact | FileCheck %s --check-prefix=JSON
// JSON: {"field":"sizes[1]","offset":32,"size":8,"source":{"index":0,"name":"rows","type":"memref<?x?xf16>"},"type":"i64"}
// JSON-SAME: {"field":null,"offset":56,"size":1,"source":{"index":1,"name":"flag","type":"i1"},"type":"i1"}

// An object that a pipeline made knows less.
// RUN: gpuir-opt %s --gpu-lower-to-rocdl-pipeline=chip=gfx942 | gpuir inspect - | FileCheck %s --check-prefix=PLAIN
// PLAIN: 0 8 - !llvm.ptr
// PLAIN: 64 16 - vector<4xf32>

// RUN: sed -n '/^  func.func/,/^  }/p' %s | gpuir compile - -t gfx942,sm_90 --bare-pointers | FileCheck %s --check-prefix=BARE
// BARE-COUNT-2: 8 8 %buffer: memref<96xf32> aligned: !llvm.ptr

// The header is C and C++, and asks only for what the types leave open.
// RUN: gpuir compile %s -t gfx942,gfx1100,sm_90 --emit header -q && gpuir runtime hip > runtime.c
// RUN: c++ -Wall -Wextra -Werror -pedantic -fsyntax-only -I. -x c++ %S/Inputs/launch.c
// RUN: cc -Wall -Wextra -Werror -std=c11 -I. %S/Inputs/launch.c runtime.c -pthread -ldl -lm -o program
// RUN: env ARGUMENTS=ppiiiii--ppiiii- %S/../running/Inputs/stand-in hip %t/program | FileCheck %s --check-prefix=CALL
// CALL: LaunchKernel mixed grid=2,1,1 block=64,1,1
// CALL-SAME: buffer0 buffer0 0 3 5 5 1 buffer1 buffer1 2 8 4 77
// CALL: status 0

// No name can end a comment, or be no name in C.
// RUN: echo 'gpu.module @"a\0A#error\\" { gpu.func @"b.$c"(%%a.b: i8, %%a_b: i8) kernel { gpu.return } }' > odd.mlir
// RUN: gpuir compile odd.mlir -t gfx942 --emit header -o odd -q && echo 'int main(void) { return 0; }' > empty.c
// RUN: cc -Wall -Werror -std=c11 -fsyntax-only -include odd/*.h empty.c
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @mixed(%rows: memref<?x?xf16>, %flag: i1, %int: vector<4xf32>, %view: memref<8xi32, strided<[?], offset: ?>>,
                    %count: index, %ratio: f16) kernel {
      gpu.return
    }
  }
  func.func @fill(%value: f32) {
    %c1 = arith.constant 1 : index
    %c96 = arith.constant 96 : index
    %buffer = gpu.alloc() : memref<96xf32>
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c96, %sy = %c1, %sz = %c1) {
      memref.store %value, %buffer[%tx] : memref<96xf32>
      gpu.terminator
    }
    return
  }
}
