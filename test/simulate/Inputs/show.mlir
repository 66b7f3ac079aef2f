
// All threads of a block call these. They print one line with the value of each thread, in order.
func.func private @show(%value: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %thread = gpu.thread_id x
  %count = gpu.block_dim x
  scf.for %turn = %c0 to %count step %c1 {
    %is_mine = arith.cmpi eq, %turn, %thread : index
    scf.if %is_mine {
      gpu.printf " %d", %value : i32
    }
    gpu.barrier
  }
  %is_first = arith.cmpi eq, %thread, %c0 : index
  scf.if %is_first {
    gpu.printf "\n"
  }
  gpu.barrier
  return
}

func.func private @show_f32(%value: f32) {
  %whole = arith.fptosi %value : f32 to i32
  func.call @show(%whole) : (i32) -> ()
  return
}

// Prints -1 for a value that is not valid.
func.func private @show_valid(%value: i32, %is_valid: i1) {
  %none = arith.constant -1 : i32
  %shown = arith.select %is_valid, %value, %none : i32
  func.call @show(%shown) : (i32) -> ()
  return
}
