// RUN: gpuir-opt %s --allow-unregistered-dialect | FileCheck %s
// A name without a dot is no op of the dialect that has that name.
// CHECK: "index"() : () -> ()
"index"() : () -> ()
