// RUN: gpuir-opt %s --allow-unregistered-dialect --mlir-print-debuginfo | FileCheck %s

// An alias is defined after those that it uses. Locations that only ops use are defined last.

#shift = affine_map<(i) -> (i + 1)>
!buffer = memref<4xf32, #shift>

// CHECK: #loc2 = loc("inner":1:1)
// CHECK-NEXT: #map = affine_map<(d0) -> (d0 + 1)>
// CHECK-NEXT: #set = affine_set<(d0) : (d0 >= 0)>
// CHECK-NEXT: #loc3 = loc("named"(#loc2))
// CHECK-NEXT: #distinct = distinct[0]<[#map]>
// CHECK-NEXT: module
module {
  // CHECK-NEXT: {a = #set, b = #distinct, c = #loc3} : () -> memref<4xf32, #map> loc(#loc1)
  %0 = "test.op"() {a = affine_set<(i) : (i >= 0)>, b = distinct[1]<[#shift]>, c = loc("named"("inner":1:1))}
      : () -> !buffer loc(#later)
} loc(unknown)
// CHECK: #loc = loc(unknown)
// CHECK-NEXT: #loc1 = loc("file":2:3)
#later = loc("file":2:3)
