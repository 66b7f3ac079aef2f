// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{dimension or symbol index mismatch}}
    %0 = affine.apply affine_map<(i) -> (i)>()
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{dimensional operand cannot be used as a symbol}}
    %0 = affine.apply affine_map<()[s] -> (s)>()[%i]
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{affine map expect at least one result}}
    %0 = affine.min affine_map<() -> ()>()
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{operand cannot be used as a symbol}}
    affine.for %j = 0 to %i {}
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{upper loop bound affine map with multiple results requires 'min' prefix}}
    affine.for %j = 0 to affine_map<() -> (1, 2)>() {}
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{expected step to be representable as a positive signed integer}}
    affine.for %j = 0 to 4 step -1 {}
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{dim operand count and integer set dim count must match}}
    affine.if affine_set<(i) : (i >= 0)>() {}
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    %loaded = affine.load %m[%i] : memref<4xindex>
    // expected-error @+1 {{operand cannot be used as a dimension id}}
    affine.if affine_set<(i) : (i >= 0)>(%loaded) {}
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{the number of region arguments (1) and the number of map groups for lower (2)}}
    affine.parallel (%j) = (0, 0) to (4) {}
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{steps must be constant integers}}
    affine.parallel (%j) = (0) to (4) step (%i) {}
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{result type cannot match reduction attribute}}
    %0 = affine.parallel (%j) = (0) to (4) reduce ("addf") -> index { affine.yield %i : index }
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{parent of yield must have same number of results as the yield operands}}
    affine.for %j = 0 to 4 { affine.yield %i : index }
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{affine map num results must equal memref rank}}
    %0 = affine.load %m[%i, 0] : memref<4xindex>
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{requires memref and vector types of the same elemental type}}
    %0 = affine.vector_load %m[%i] : memref<4xindex>, vector<2xf32>
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{rw specifier has to be 'read' or 'write'}}
    affine.prefetch %m[%i], load, locality<0>, data : memref<4xindex>
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    %loaded = affine.load %m[%i] : memref<4xindex>
    // expected-error @+1 {{index must be a valid dimension or symbol identifier}}
    affine.dma_wait %m[%loaded], %i : memref<4xindex>
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{no basis element may be statically non-positive}}
    %0:2 = affine.delinearize_index %i into (0) : index, index
  }
  return
}

// -----

func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{should be passed a basis element for each index except possibly the first}}
    %0 = affine.linearize_index [%i] by (2, 2) : index
  }
  return
}
