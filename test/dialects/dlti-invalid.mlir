// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{repeated DLTI key: i32}}
module attributes {dlti.map = #dlti.map<i32 = 1, i32 = 2>} {}

// -----

// expected-error @below {{attribute 'dlti.size' not supported by dialect}}
module attributes {dlti.size = 1} {}

// -----

// expected-error @below {{'dlti.endianness' data layout entry is expected to be either 'big' or 'little'}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "middle">} {}

// -----

// expected-error @below {{preferred alignment is expected to be greater than or equal to the abi alignment in data layout entry #dlti.dl_entry<i32, dense<[64, 32]> : vector<2xi64>>}}
module attributes {dlti.dl_spec = #dlti.dl_spec<i32 = dense<[64, 32]> : vector<2xi64>>} {}

// -----

// expected-error @below {{expected layout attribute for '!llvm.ptr' to be a dense integer elements attribute with 3 or 4 elements}}
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<2xi64>>} {}

// -----

// expected-error @below {{value associated with key "cpu" is not a DLTI device spec}}
module attributes {dlti.target_system_spec = #dlti.target_system_spec<"cpu" = 1>} {}

// -----

// expected-note @below {{enclosing op with data layout}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {
  // expected-error @below {{data layout does not combine with layouts of enclosing ops}}
  module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little">} {}
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<[24, 8, 8]> : vector<3xi64>>} {
  llvm.func @f(%p: !llvm.ptr) {
    // expected-error @below {{'llvm.load' op unsupported type '!llvm.ptr' for atomic access}}
    %0 = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> !llvm.ptr
    llvm.return
  }
}
