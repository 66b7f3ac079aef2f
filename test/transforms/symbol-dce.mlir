// RUN: gpuir-opt %s --symbol-dce | FileCheck %s

// CHECK:      func.func private @called()
// CHECK-NEXT: func.func private @named_in_attribute()
// CHECK-NEXT: module @inner attributes {sym_visibility = "private"} {
// CHECK-NEXT: func.func nested @reached()
// CHECK-NEXT: }
// CHECK-NEXT: func.func @main() attributes {test.refs = [{to = @named_in_attribute}, @inner::@reached]} {
// CHECK-NEXT: call @called() : () -> ()
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func private @called()
func.func private @named_in_attribute()
func.func private @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}
module @inner attributes {sym_visibility = "private"} {
  func.func nested @reached()
  func.func nested @unreached()
}
func.func @main() attributes {test.refs = [{to = @named_in_attribute}, @inner::@reached]} {
  call @called() : () -> ()
  return
}
