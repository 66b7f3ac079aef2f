// RUN: gpuir-opt %s --allow-unregistered-dialect | FileCheck %s
// RUN: gpuir-opt %s --allow-unregistered-dialect --mlir-elide-elementsattrs-if-larger=2 \
// RUN:   --mlir-elide-resource-strings-if-larger=10 | FileCheck %s --check-prefix=ELIDED

// CHECK: dense_resource<weights> : tensor<2xi8>, b = dense<[1, 2, 3]>
// ELIDED: b = dense_resource<__elided__> : tensor<3xi8>
"test.op"() {a = dense_resource<weights> : tensor<2xi8>, b = dense<[1, 2, 3]> : tensor<3xi8>} : () -> ()

// CHECK: builtin: {
// CHECK-NEXT: weights: "0x010000000A0B"
// CHECK-NEXT: }
// ELIDED-NOT: builtin
// CHECK: external_resources: {
// ELIDED: cached: true
{-#
  dialect_resources: { builtin: { unused: "0x0100000000", weights: "0x010000000a0b" } },
  external_resources: { tool: { cached: true } }
#-}
