// RUN: gpuir-translate --mlir-to-llvmir %s | FileCheck %s

// MLIR writes an attribute's key as it is, which lets a quote in it end the string.
// CHECK: declare void @"line\0Abreak"()
// CHECK: attributes #0 = { "a\22 b"="c\22 d" }
llvm.func @"line\0Abreak"() attributes {passthrough = [["a\" b", "c\" d"]]}
