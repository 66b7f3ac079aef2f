// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.return // expected-error {{expects parent op}}

// -----

// expected-error @+2 {{expects parent op}}

func.return

// -----

func.return
// expected-error-re @-1 {{'func.{{[a-z]+}}' op expects}}

// -----

// `@below` skips other expectations.
// expected-note @below {{see existing symbol definition here}}
// expected-error @+2 {{redefinition of symbol named 'twice'}}
func.func private @twice()
func.func private @twice()

// -----

func.return
// expected-error @above {{expects parent op}}

// -----

// expected-error @unknown {{expects parent op}}
func.return loc(unknown)

// -----

// A "did you mean" needs no expectation.
// expected-error @below {{custom op 'arith.adi' is unknown}}
arith.adi
