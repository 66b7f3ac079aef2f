// Reductions over blocks, waves and clusters of lanes give the same values as written and after lowering.
// REQUIRES: codegen
// RUN: %S/Inputs/both-levels sm_80 %s | FileCheck %s --match-full-lines --check-prefixes=CHECK,WAVE32
// RUN: %S/Inputs/both-levels sm_70 %s | FileCheck %s --match-full-lines --check-prefixes=CHECK,WAVE32
// RUN: %S/Inputs/both-levels gfx1100 %s | FileCheck %s --match-full-lines --check-prefixes=CHECK,WAVE32
// RUN: %S/Inputs/both-levels gfx90a %s | FileCheck %s --match-full-lines --check-prefixes=CHECK,WAVE64

// (37 * thread + 11) mod 101 - 50
func.func private @value(%thread: index) -> i32 {
  %i11 = arith.constant 11 : i32
  %i37 = arith.constant 37 : i32
  %i50 = arith.constant 50 : i32
  %i101 = arith.constant 101 : i32
  %0 = arith.index_cast %thread : index to i32
  %1 = arith.muli %0, %i37 : i32
  %2 = arith.addi %1, %i11 : i32
  %3 = arith.remui %2, %i101 : i32
  %4 = arith.subi %3, %i50 : i32
  return %4 : i32
}

// The last thread prints the results.
func.func @block(%columns: index, %rows: index) {
  %c1 = arith.constant 1 : index
  %l4294967297 = arith.constant 4294967297 : i64
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %columns, %sy = %rows, %sz = %c1) {
    %before = arith.muli %ty, %sx : index
    %thread = arith.addi %before, %tx : index
    %v = func.call @value(%thread) : (index) -> i32
    %sum = gpu.all_reduce add %v uniform {} : (i32) -> i32
    %least = gpu.all_reduce minsi %v uniform {} : (i32) -> i32
    %parity = gpu.all_reduce xor %v uniform {} : (i32) -> i32
    %wide = arith.extsi %v : i32 to i64
    %both = arith.muli %wide, %l4294967297 : i64
    %long = gpu.all_reduce add %both uniform {} : (i64) -> i64
    %real = arith.sitofp %v : i32 to f32
    %most = gpu.all_reduce maximumf %real uniform {} : (f32) -> f32
    %t = arith.index_cast %thread : index to i32
    %square = arith.muli %t, %t : i32
    %squares = gpu.all_reduce %square uniform {
    ^bb0(%a: i32, %b: i32):
      %0 = arith.addi %a, %b : i32
      gpu.yield %0 : i32
    } : (i32) -> i32
    %count = arith.muli %sx, %sy : index
    %last = arith.subi %count, %c1 : index
    %is_last = arith.cmpi eq, %thread, %last : index
    scf.if %is_last {
      gpu.printf "%d %d %d %lld %.1f %d\n", %sum, %least, %parity, %long, %most, %squares : i32, i32, i32, i64, f32, i32
    }
    gpu.terminator
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %c10 = arith.constant 10 : index
  %c13 = arith.constant 13 : index
  %c64 = arith.constant 64 : index
  %c70 = arith.constant 70 : index
  %c72 = arith.constant 72 : index
  %c96 = arith.constant 96 : index
  %c160 = arith.constant 160 : index
  %c192 = arith.constant 192 : index
  %c1000 = arith.constant 1000 : index
  %c1024 = arith.constant 1024 : index
  %f0 = arith.constant 0.0 : f32
  %h1 = arith.constant 1.0 : f16
  %h2 = arith.constant 2.0 : f16
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  func.call @block(%c1, %c1) : (index, index) -> ()
  // CHECK: -39 -39 -39 -167503724583 -39.0 0
  func.call @block(%c13, %c1) : (index, index) -> ()
  // CHECK-NEXT: -45 -46 -39 -193273528365 45.0 650
  func.call @block(%c70, %c1) : (index, index) -> ()
  // CHECK-NEXT: -33 -50 -31 -141733920801 50.0 111895
  func.call @block(%c96, %c1) : (index, index) -> ()
  // CHECK-NEXT: 43 -50 -11 184683593771 50.0 290320
  func.call @block(%c160, %c1) : (index, index) -> ()
  // CHECK-NEXT: 2 -50 -36 8589934594 50.0 1352560
  func.call @block(%c192, %c1) : (index, index) -> ()
  // CHECK-NEXT: 1 -50 -45 4294967297 50.0 2340896
  func.call @block(%c1000, %c1) : (index, index) -> ()
  // CHECK-NEXT: 1 -50 -45 4294967297 50.0 332833500
  func.call @block(%c1024, %c1) : (index, index) -> ()
  // CHECK-NEXT: -7 -50 -1 -30064771079 50.0 357389824
  func.call @block(%c10, %c7) : (index, index) -> ()
  // CHECK-NEXT: -33 -50 -31 -141733920801 50.0 111895

  // The last wave is not full.
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c72, %sy = %c1, %sz = %c1) {
    %v = func.call @value(%tx) : (index) -> i32
    %sum = gpu.subgroup_reduce add %v : (i32) -> i32
    func.call @show(%sum) : (i32) -> ()
    // WAVE32-NEXT: -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 -27 -27 -27 -27 -27 -27 -27 -27
    // WAVE64-NEXT: -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -27 -27 -27 -27 -27 -27 -27 -27
    %uniform = gpu.subgroup_reduce maxsi %v uniform : (i32) -> i32
    func.call @show(%uniform) : (i32) -> ()
    // WAVE32-NEXT: 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 43 43 43 43 43 43 43 43
    // WAVE64-NEXT: 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 50 43 43 43 43 43 43 43 43
    %quads = gpu.subgroup_reduce add %v cluster(size = 4) : (i32) -> i32
    func.call @show(%quads) : (i32) -> ()
    // CHECK-NEXT: -35 -35 -35 -35 52 52 52 52 -63 -63 -63 -63 24 24 24 24 10 10 10 10 -4 -4 -4 -4 -18 -18 -18 -18 -32 -32 -32 -32 55 55 55 55 -60 -60 -60 -60 27 27 27 27 13 13 13 13 -1 -1 -1 -1 -15 -15 -15 -15 72 72 72 72 -43 -43 -43 -43 44 44 44 44 -71 -71 -71 -71
    %rows = gpu.subgroup_reduce minsi %v cluster(size = 16) : (i32) -> i32
    func.call @show(%rows) : (i32) -> ()
    // CHECK-NEXT: -46 -46 -46 -46 -46 -46 -46 -46 -46 -46 -46 -46 -46 -46 -46 -46 -50 -50 -50 -50 -50 -50 -50 -50 -50 -50 -50 -50 -50 -50 -50 -50 -47 -47 -47 -47 -47 -47 -47 -47 -47 -47 -47 -47 -47 -47 -47 -47 -44 -44 -44 -44 -44 -44 -44 -44 -44 -44 -44 -44 -44 -44 -44 -44 -48 -48 -48 -48 -48 -48 -48 -48
    %real = arith.sitofp %v : i32 to f32
    %strided = gpu.subgroup_reduce add %real cluster(size = 8, stride = 4) : (f32) -> f32
    func.call @show_f32(%strided) : (f32) -> ()
    // CHECK-NEXT: -6 88 -20 -128 -6 88 -20 -128 -6 88 -20 -128 -6 88 -20 -128 -6 88 -20 -128 -6 88 -20 -128 -6 88 -20 -128 -6 88 -20 -128 -28 -35 59 52 -28 -35 59 52 -28 -35 59 52 -28 -35 59 52 -28 -35 59 52 -28 -35 59 52 -28 -35 59 52 -28 -35 59 52 -42 32 5 -22 -42 32 5 -22

    %half = arith.sitofp %v : i32 to f16
    %triple = vector.from_elements %h1, %h2, %half : vector<3xf16>
    %triples = gpu.subgroup_reduce add %triple cluster(size = 8) : (vector<3xf16>) -> vector<3xf16>
    %across = vector.reduction <add>, %triples : vector<3xf16> into f16
    %whole = arith.fptosi %across : f16 to i32
    func.call @show(%whole) : (i32) -> ()
    // CHECK-NEXT: 41 41 41 41 41 41 41 41 -15 -15 -15 -15 -15 -15 -15 -15 30 30 30 30 30 30 30 30 -26 -26 -26 -26 -26 -26 -26 -26 19 19 19 19 19 19 19 19 64 64 64 64 64 64 64 64 8 8 8 8 8 8 8 8 53 53 53 53 53 53 53 53 -3 -3 -3 -3 -3 -3 -3 -3

    // Only the lanes that take a branch count in it.
    %third = arith.remui %tx, %c3 : index
    %skips = arith.cmpi eq, %third, %c0 : index
    %some:3 = scf.if %skips -> (i32, i32, f32) {
      scf.yield %i0, %i0, %f0 : i32, i32, f32
    } else {
      %0 = gpu.subgroup_reduce add %v : (i32) -> i32
      %1 = gpu.subgroup_reduce add %v cluster(size = 4, stride = 2) : (i32) -> i32
      %2 = gpu.subgroup_reduce minnumf %real : (f32) -> f32
      scf.yield %0, %1, %2 : i32, i32, f32
    }
    func.call @show(%some#0) : (i32) -> ()
    // WAVE32-NEXT: 0 15 15 0 15 15 0 15 15 0 15 15 0 15 15 0 15 15 0 15 15 0 15 15 0 15 15 0 15 15 0 15 30 0 30 30 0 30 30 0 30 30 0 30 30 0 30 30 0 30 30 0 30 30 0 30 30 0 30 30 0 30 30 0 5 5 0 5 5 0 5 5
    // WAVE64-NEXT: 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 45 45 0 5 5 0 5 5 0 5 5
    func.call @show(%some#1) : (i32) -> ()
    // CHECK-NEXT: 0 61 43 0 43 61 0 61 -44 0 -44 2 0 2 -44 0 9 -55 0 -55 9 0 9 -55 0 -2 1 0 1 -2 0 -2 -6 0 -6 61 0 61 -6 0 47 -17 0 -17 47 0 47 -17 0 -65 -41 0 -41 -65 0 -65 32 0 32 19 0 19 32 0 -16 21 0 21 -16 0 -16 21
    func.call @show_f32(%some#2) : (f32) -> ()
    // WAVE32-NEXT: 0 -46 -46 0 -46 -46 0 -46 -46 0 -46 -46 0 -46 -46 0 -46 -46 0 -46 -46 0 -46 -46 0 -46 -46 0 -46 -46 0 -46 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -48 -48 0 -48 -48 0 -48 -48
    // WAVE64-NEXT: 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -47 -47 0 -48 -48 0 -48 -48 0 -48 -48

    // Lanes leave this loop at different times.
    %rounds = scf.for %round = %c0 to %third step %c1 iter_args(%total = %i0) -> i32 {
      %0 = gpu.subgroup_reduce add %i1 : (i32) -> i32
      %1 = arith.addi %total, %0 : i32
      scf.yield %1 : i32
    }
    func.call @show(%rounds) : (i32) -> ()
    // WAVE32-NEXT: 0 21 31 0 21 31 0 21 31 0 21 31 0 21 31 0 21 31 0 21 31 0 21 31 0 21 31 0 21 31 0 21 32 0 21 32 0 21 32 0 21 32 0 21 32 0 21 32 0 21 32 0 21 32 0 21 32 0 21 32 0 21 32 0 6 9 0 6 9 0 6 9
    // WAVE64-NEXT: 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 42 63 0 6 9 0 6 9 0 6 9
    gpu.terminator
  }

  // Full waves, with the promise that all lanes take part.
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %v = func.call @value(%tx) : (index) -> i32
    %real = arith.sitofp %v : i32 to f32
    %sum = gpu.subgroup_reduce add %real uniform : (f32) -> f32
    func.call @show_f32(%sum) : (f32) -> ()
    // WAVE32-NEXT: -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48
    // WAVE64-NEXT: -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18 -18
    %halves = gpu.subgroup_reduce add %v uniform cluster(size = 32) : (i32) -> i32
    func.call @show(%halves) : (i32) -> ()
    // CHECK-NEXT: -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 -66 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48 48
    %pairs = gpu.subgroup_reduce mul %v uniform cluster(size = 2, stride = 16) : (i32) -> i32
    func.call @show(%pairs) : (i32) -> ()
    // CHECK-NEXT: -1872 32 735 1247 -48 1395 627 72 -1886 207 392 1800 -13 912 1040 -33 -1872 32 735 1247 -48 1395 627 72 -1886 207 392 1800 -13 912 1040 -33 680 1320 -49 1320 680 51 -1880 240 351 -1850 0 851 1107 -40 1551 527 680 1320 -49 1320 680 51 -1880 240 351 -1850 0 851 1107 -40 1551 527
    %byte = arith.trunci %v : i32 to i8
    %most = gpu.subgroup_reduce maxui %byte uniform cluster(size = 8) : (i8) -> i8
    %wide = arith.extui %most : i8 to i32
    func.call @show(%wide) : (i32) -> ()
    // CHECK-NEXT: 254 254 254 254 254 254 254 254 247 247 247 247 247 247 247 247 250 250 250 250 250 250 250 250 253 253 253 253 253 253 253 253 246 246 246 246 246 246 246 246 239 239 239 239 239 239 239 239 249 249 249 249 249 249 249 249 252 252 252 252 252 252 252 252
    gpu.terminator
  }
  return
}
