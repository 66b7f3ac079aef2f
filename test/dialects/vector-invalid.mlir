// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.func @f(%v: vector<[2]xi8>) {
  // expected-error @below {{dimension mismatch ([2] vs. 2)}}
  %0 = vector.broadcast %v : vector<[2]xi8> to vector<5x2xi8>
  return
}

// -----

func.func @f(%v: vector<3xi8>) {
  // expected-error @below {{mask index #2 out of range}}
  %0 = vector.shuffle %v, %v [5, 6] : vector<3xi8>, vector<3xi8>
  return
}

// -----

func.func @f(%v: vector<2x2xi8>) {
  // expected-error @below {{duplicate position index: 1}}
  %0 = vector.transpose %v, [1, 1] : vector<2x2xi8> to vector<2x2xi8>
  return
}

// -----

func.func @f(%v: vector<[6]xi8>) {
  // expected-error @below {{has different number of scalable dims at source (1) and result (0)}}
  %0 = vector.shape_cast %v : vector<[6]xi8> to vector<2x3xi8>
  return
}

// -----

func.func @f(%v: vector<3xindex>) {
  // expected-error @below {{bitwidth of the minor 1-D vectors must be equal}}
  %0 = vector.bitcast %v : vector<3xindex> to vector<3xi32>
  return
}

// -----

func.func @f(%v: vector<3x5xi8>) {
  // expected-error @below {{expected position attribute #2 to be a non-negative integer}}
  %0 = vector.extract %v[0, 5] : i8 from vector<3x5xi8>
  return
}

// -----

func.func @f(%s: i8) {
  // expected-error @below {{got 2 operands and 3 types}}
  %0 = vector.from_elements %s, %s : vector<3xi8>
  return
}

// -----

func.func @f(%v: vector<7xi8>) {
  // expected-error @below {{expected sum(offsets, sizes) dimension 0 to be confined to [1, 8)}}
  %0 = vector.extract_strided_slice %v {offsets = [5], sizes = [3], strides = [1]} : vector<7xi8> to vector<3xi8>
  return
}

// -----

func.func @f(%v: vector<3xi8>, %w: vector<[6]xi8>) {
  // expected-error @below {{position is a multiple of the source length}}
  %0 = vector.scalable.insert %v, %w[2] : vector<3xi8> into vector<[6]xi8>
  return
}

// -----

func.func @f(%v: vector<3xf16>) {
  // expected-error @below {{unsupported reduction type ''f16'' for kind 'xor'}}
  %0 = vector.reduction <xor>, %v : vector<3xf16> into f16
  return
}

// -----

func.func @f(%v: vector<3xf32>, %w: vector<4xf32>, %s: f32) {
  // expected-error @below {{invalid contracting dimension map}}
  %0 = vector.contract {iterator_types = ["reduction"],
      indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]}
      %v, %w, %s : vector<3xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<3xf32>, %s: f32) {
  // expected-error @below {{invalid indexing maps are non-invertible: ((d0, d1) -> (d0, d0))}}
  %0 = vector.contract {iterator_types = ["reduction", "reduction"],
      indexing_maps = [affine_map<(k, l) -> (k)>, affine_map<(k, l) -> (k)>, affine_map<(k, l) -> ()>]}
      %v, %v, %s : vector<3xf32>, vector<3xf32> into f32
  return
}

// -----

func.func @f(%v: vector<3xf32>, %m: vector<5xi1>) {
  // expected-error @below {{expects a 'vector<3xi1>' mask for the maskable operation}}
  %0 = vector.mask %m { vector.reduction <add>, %v : vector<3xf32> into f32 } : vector<5xi1> -> f32
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected all mask dim sizes to be zeros}}
  %0 = vector.constant_mask [0, 1] : vector<2x2xi1>
  return
}

// -----

func.func @f(%b: memref<9xi8, strided<[3]>>, %i: index) {
  // expected-error @below {{most minor memref dim must have unit stride}}
  %0 = vector.load %b[%i] : memref<9xi8, strided<[3]>>, vector<2xi8>
  return
}

// -----

func.func @f(%b: memref<9xi8>, %i: index, %s: i8) {
  // expected-error @below {{expected a custom permutation_map when rank(source) != rank(destination)}}
  %0 = vector.transfer_read %b[%i], %s : memref<9xi8>, vector<2x2xi8>
  return
}

// -----

func.func @f(%b: memref<9xi8>, %i: index, %v: vector<2xi8>) {
  // expected-error @below {{should not have broadcast dimensions}}
  vector.transfer_write %v, %b[%i] {permutation_map = affine_map<(a) -> (0)>} : vector<2xi8>, memref<9xi8>
  return
}

// -----

func.func @f(%b: memref<6xi8>) {
  // expected-error @below {{expects concatenated result and operand shapes to be equal}}
  %0 = vector.type_cast %b : memref<6xi8> to memref<2xvector<3xi8>>
  return
}
