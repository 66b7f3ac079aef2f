// RUN: gpuir-opt %s | FileCheck %s

// An argument's attribute uses an alias that exists, but gets none of its own.

// CHECK: #map = affine_map<(d0) -> (d0 + 1)>
// CHECK-NEXT: module
// CHECK-NEXT: func.func @f(%{{.*}}: index {test.a = affine_map<(d0) -> (d0 * 2)>, test.b = #map})
func.func @f(%i: index {test.a = affine_map<(i) -> (i * 2)>, test.b = affine_map<(i) -> (i + 1)>}) {
  %0 = affine.apply affine_map<(i) -> (i + 1)>(%i)
  return
}
