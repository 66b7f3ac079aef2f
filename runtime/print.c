// gpuir's runtime, part 3 of 3: what lowered host code calls to print values and copy memrefs. It stands alone, and
// writes what MLIR's runner libraries do.

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// A program's own function of the same name wins.
#define HELPER __attribute__((weak)) void

// A failed `cf.assert` prints and then aborts, which would lose what is still buffered.
__attribute__((constructor(101))) static void flush_each_line(void) { setvbuf(stdout, NULL, _IOLBF, 0); }

HELPER printI64(int64_t value) { printf("%" PRId64, value); }
HELPER printU64(uint64_t value) { printf("%" PRIu64, value); }
HELPER printF32(float value) { printf("%g", value); }
HELPER printF64(double value) { printf("%g", value); }
HELPER printString(const char *text) { fputs(text, stdout); }
HELPER printOpen(void) { fputs("( ", stdout); }
HELPER printClose(void) { fputs(" )", stdout); }
HELPER printComma(void) { fputs(", ", stdout); }
HELPER printNewline(void) { fputc('\n', stdout); }

// Small floats.

enum non_finite { AS_IEEE, ALL_ONES_IS_NAN, MINUS_ZERO_IS_NAN, NONE };
enum { FORMAT_F16 = 0, FORMAT_BF16 = 1 };

// By LLVM's number for the format.
static const struct float_format {
  int exponent_bits, fraction_bits, bias;
  enum non_finite non_finite;
} FLOAT_FORMATS[] = {
    [FORMAT_F16] = {5, 10, 15, AS_IEEE},
    [FORMAT_BF16] = {8, 7, 127, AS_IEEE},
    [7] = {5, 2, 15, AS_IEEE},           // f8E5M2
    [8] = {5, 2, 16, MINUS_ZERO_IS_NAN}, // f8E5M2FNUZ
    [9] = {4, 3, 7, AS_IEEE},            // f8E4M3
    [10] = {4, 3, 7, ALL_ONES_IS_NAN},   // f8E4M3FN
    [11] = {4, 3, 8, MINUS_ZERO_IS_NAN}, // f8E4M3FNUZ
    [12] = {4, 3, 11, MINUS_ZERO_IS_NAN}, // f8E4M3B11FNUZ
    [13] = {3, 4, 3, AS_IEEE},           // f8E3M4
    [14] = {8, 10, 127, AS_IEEE},        // tf32
    [15] = {8, 0, 127, ALL_ONES_IS_NAN}, // f8E8M0FNU
    [16] = {3, 2, 3, NONE},              // f6E3M2FN
    [17] = {2, 3, 1, NONE},              // f6E2M3FN
    [18] = {2, 1, 1, NONE},              // f4E2M1FN
};

static double decode_float(struct float_format format, uint64_t bits) {
  uint64_t fraction_mask = (1u << format.fraction_bits) - 1, exponent_mask = (1u << format.exponent_bits) - 1;
  uint64_t fraction = bits & fraction_mask, exponent = bits >> format.fraction_bits & exponent_mask;
  double sign = bits >> (format.fraction_bits + format.exponent_bits) & 1 ? -1 : 1;
  if (format.non_finite == AS_IEEE && exponent == exponent_mask)
    return copysign(fraction ? NAN : INFINITY, sign);
  if (format.non_finite == ALL_ONES_IS_NAN && exponent == exponent_mask && fraction == fraction_mask)
    return copysign(NAN, sign);
  if (format.non_finite == MINUS_ZERO_IS_NAN && sign < 0 && !exponent && !fraction)
    return NAN;
  // A format with no fraction has no zero and no subnormal numbers.
  int is_subnormal = !exponent && format.fraction_bits;
  double significand = (double)(is_subnormal ? fraction : fraction + fraction_mask + 1);
  return sign * ldexp(significand, (int)exponent + is_subnormal - format.bias - format.fraction_bits);
}

static void print_float(int32_t format, uint64_t bits) { printf("%g", decode_float(FLOAT_FORMATS[format], bits)); }

// Only the low 16 bits are defined.
HELPER printF16(uint32_t bits) { print_float(FORMAT_F16, bits); }
HELPER printBF16(uint32_t bits) { print_float(FORMAT_BF16, bits); }

HELPER printApFloat(int32_t format, uint64_t bits) {
  if ((size_t)format < sizeof FLOAT_FORMATS / sizeof *FLOAT_FORMATS && FLOAT_FORMATS[format].exponent_bits)
    print_float(format, bits);
  else
    printf("0x%" PRIx64, bits);
}

// Memrefs.

// `shape` holds the sizes, then the strides.
struct ranked_memref {
  char *allocated, *aligned;
  int64_t offset, shape[];
};

struct unranked_memref {
  int64_t rank;
  const struct ranked_memref *ranked;
};

static void copy_from(int64_t dim, int64_t bytes, const struct unranked_memref *source, const char *from,
                      const struct unranked_memref *target, char *to) {
  int64_t rank = source->rank;
  if (dim == rank) {
    memmove(to, from, (size_t)bytes);
    return;
  }
  int64_t from_step = source->ranked->shape[rank + dim] * bytes, to_step = target->ranked->shape[rank + dim] * bytes;
  for (int64_t i = 0; i < source->ranked->shape[dim]; i++)
    copy_from(dim + 1, bytes, source, from + i * from_step, target, to + i * to_step);
}

static char *first_element(const struct unranked_memref *memref, int64_t bytes) {
  return memref->ranked->aligned + memref->ranked->offset * bytes;
}

HELPER memrefCopy(int64_t bytes, const struct unranked_memref *source, const struct unranked_memref *target) {
  copy_from(0, bytes, source, first_element(source, bytes), target, first_element(target, bytes));
}

struct element_type {
  int64_t bytes;
  void (*print)(const void *element);
};

static void print_from(int64_t dim, const struct unranked_memref *memref, const char *at, struct element_type type) {
  int64_t rank = memref->rank;
  if (dim == rank) {
    type.print(at);
    return;
  }
  fputc('[', stdout);
  for (int64_t i = 0; i < memref->ranked->shape[dim]; i++) {
    if (i > 0)
      printf(", %s%*s", dim + 1 < rank ? "\n" : "", (int)dim + 1, "");
    print_from(dim + 1, memref, at + i * memref->ranked->shape[rank + dim] * type.bytes, type);
  }
  fputc(']', stdout);
}

static void print_list(const char *name, const int64_t *values, int64_t count) {
  printf(" %s = [", name);
  for (int64_t i = 0; i < count; i++)
    printf("%s%" PRId64, i ? ", " : "", values[i]);
  fputc(']', stdout);
}

static void print_memref(const struct unranked_memref *memref, struct element_type type) {
  const struct ranked_memref *ranked = memref->ranked;
  int64_t rank = memref->rank;
  printf("Unranked Memref base@ = %p rank = %" PRId64 " offset = %" PRId64, (void *)ranked->aligned, rank,
         ranked->offset);
  print_list("sizes", ranked->shape, rank);
  print_list("strides", ranked->shape + rank, rank);
  fputs(rank ? " data = \n" : " data = \n[", stdout);
  print_from(0, memref, first_element(memref, type.bytes), type);
  fputs(rank ? "\n" : "]\n", stdout);
}

// Defines printMemrefNAME, and its form for a declaration with `llvm.emit_c_interface`. `show` prints `*it`.
#define MEMREF_PRINTER(name, type, count, show)                                                                        \
  static void print_element_##name(const void *element) {                                                              \
    const type *it = element;                                                                                          \
    show;                                                                                                              \
  }                                                                                                                    \
  HELPER _mlir_ciface_printMemref##name(const struct unranked_memref *memref) {                                        \
    print_memref(memref, (struct element_type){sizeof(type[count]), print_element_##name});                            \
  }                                                                                                                    \
  HELPER printMemref##name(int64_t rank, const struct ranked_memref *ranked) {                                         \
    _mlir_ciface_printMemref##name(&(struct unranked_memref){rank, ranked});                                           \
  }

MEMREF_PRINTER(I8, char, 1, fputc(*it, stdout))
MEMREF_PRINTER(I16, int16_t, 1, printf("%" PRId16, *it))
MEMREF_PRINTER(I32, int32_t, 1, printf("%" PRId32, *it))
MEMREF_PRINTER(I64, int64_t, 1, printf("%" PRId64, *it))
MEMREF_PRINTER(Ind, uint64_t, 1, printf("%" PRIu64, *it))
MEMREF_PRINTER(F16, uint16_t, 1, print_float(FORMAT_F16, *it))
MEMREF_PRINTER(BF16, uint16_t, 1, print_float(FORMAT_BF16, *it))
MEMREF_PRINTER(F32, float, 1, printf("%g", *it))
MEMREF_PRINTER(F64, double, 1, printf("%g", *it))
MEMREF_PRINTER(C32, float, 2, printf("(%g,%g)", it[0], it[1]))
MEMREF_PRINTER(C64, double, 2, printf("(%g,%g)", it[0], it[1]))

// LLVM calls these to round to bf16, and the C compiler's library may be too old to have them. A bf16 is returned in
// the low bits of a float's register.
__attribute__((weak)) float __truncsfbf2(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  bits = value != value ? bits >> 16 | 0x40 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
  memcpy(&value, &bits, sizeof bits);
  return value;
}

__attribute__((weak)) float __truncdfbf2(double value) {
  // Rounding to an odd float first keeps the second rounding from seeing a false tie.
  float near = (float)value;
  uint32_t bits;
  memcpy(&bits, &near, sizeof bits);
  if (near != value && value == value)
    bits = (bits - (value < 0 ? near < value : near > value)) | 1;
  memcpy(&near, &bits, sizeof bits);
  return __truncsfbf2(near);
}
