// Counts the tiles that cover a range, for docs/debugging.md. MLIR's lowering of it is wrong for the least index.
// prints: 3
// prints: -2305843009213693952
func.func @tiles(%length: index, %tile: index) -> index {
  %count = index.ceildivs %length, %tile
  %c1 = arith.constant 1 : index
  %last = arith.subi %count, %c1 : index
  %end = arith.addi %last, %c1 : index
  return %end : index
}
func.func @main() {
  %c4 = arith.constant 4 : index
  %lengths = arith.constant dense<[9, -9223372036854775808]> : vector<2xindex>
  affine.for %i = 0 to 2 {
    %length = vector.extract %lengths[%i] : index from vector<2xindex>
    %count = func.call @tiles(%length, %c4) : (index, index) -> index
    %signed = arith.index_cast %count : index to i64
    vector.print %signed : i64
  }
  return
}
