// Runs each function of subgroup-lanes.mlir in every active lane, and compares each lane's result with a plain loop's.

#include <barrier>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <thread>
#include <vector>

namespace {

int width, permute_width, failures;
uint64_t active;
thread_local int lane;
std::optional<std::barrier<>> in_step;

bool is_active(int other) { return other < width && active >> other & 1; }

// A lane that is not running gives a value that spoils any result.
int32_t exchange(int32_t own, int source) {
  static int32_t shown[64];
  shown[lane] = own;
  in_step->arrive_and_wait();
  int32_t read = is_active(source) ? shown[source] : 0x5EADBEEF;
  in_step->arrive_and_wait();
  return read;
}

} // namespace

// Returned in two registers, as LLVM returns two words.
struct Pair {
  int64_t first, second;
};

#define SIMULATED(result, name, symbol, ...) result name(__VA_ARGS__) asm("simulated." symbol); result name(__VA_ARGS__)

SIMULATED(int32_t, count_low, "mbcnt.lo", int32_t, int32_t base) { return base + std::min(lane, 32); }
SIMULATED(int32_t, count_high, "mbcnt.hi", int32_t, int32_t base) { return base + std::max(lane - 32, 0); }
SIMULATED(uint32_t, ballot32, "ballot.i32", bool) { return active; }
SIMULATED(uint64_t, ballot64, "ballot.i64", bool) { return active; }
SIMULATED(int32_t, read_lane, "readlane.i32", int32_t value, int source) { return exchange(value, source); }
SIMULATED(int32_t, permute, "ds.bpermute", int address, int32_t value) {
  return exchange(value, lane / permute_width * permute_width + address / 4 % permute_width);
}
SIMULATED(int32_t, swizzle, "ds.swizzle", int32_t value, int masks) {
  return exchange(value, (lane & 32) | (((lane & masks & 31) | (masks >> 5 & 31)) ^ (masks >> 10 & 31)));
}

SIMULATED(int32_t, dpp, "update.dpp.i32", int32_t, int32_t value, int control, int, int, bool) {
  if (control < 0x100)
    return exchange(value, (lane & ~3) | (control >> lane % 4 * 2 & 3));
  if (control >> 4 == 0x12)
    return exchange(value, (lane & ~15) | ((lane - control) & 15));
  return exchange(value, control == 0x141 ? lane ^ 7 : control >> 4 == 0x16 ? lane ^ (control & 15) : 64);
}
SIMULATED(int32_t, other_row, "permlanex16.i32", int32_t, int32_t value, uint32_t low, uint32_t high, bool, bool) {
  return exchange(value, ((lane ^ 16) & ~15) | ((uint64_t(high) << 32 | low) >> lane % 16 * 4 & 15));
}

// Swaps the odd rows of the first operand with the even rows of the second.
static Pair swap_rows(int row, int32_t first, int32_t second) {
  bool is_odd = lane & row;
  int32_t other = exchange(is_odd ? first : second, lane ^ row);
  return is_odd ? Pair{other, second} : Pair{first, other};
}
SIMULATED(Pair, swap16, "permlane16.swap", int32_t a, int32_t b, bool, bool) { return swap_rows(16, a, b); }
SIMULATED(Pair, swap32, "permlane32.swap", int32_t a, int32_t b, bool, bool) { return swap_rows(32, a, b); }

SIMULATED(int32_t, lane_id, "read.ptx.sreg.laneid") { return lane; }
SIMULATED(uint32_t, active_mask, "activemask") { return active; }
SIMULATED(uint32_t, vote, "vote.ballot.sync", uint32_t, bool) { return active; }
SIMULATED(int32_t, shuffle, "shfl.sync.idx.i32", uint32_t, int32_t value, int source, int) { return exchange(value, source); }
SIMULATED(int32_t, butterfly, "shfl.sync.bfly.i32", uint32_t, int32_t value, int bits, int) { return exchange(value, lane ^ bits); }

#define REDUX(name, T, combined)                                                                                       \
  SIMULATED(T, redux_##name, "redux.sync." #name, T value, uint32_t members) {                                         \
    T a = exchange(value, __builtin_ctz(members));                                                                     \
    for (members &= members - 1; members; members &= members - 1) {                                                    \
      T b = exchange(value, __builtin_ctz(members));                                                                   \
      a = combined;                                                                                                    \
    }                                                                                                                  \
    return a;                                                                                                          \
  }
REDUX(add, uint32_t, a + b)
REDUX(and, uint32_t, a & b)
REDUX(or, uint32_t, a | b)
REDUX(xor, uint32_t, a ^ b)
REDUX(min, int32_t, std::min(a, b))
REDUX(max, int32_t, std::max(a, b))
REDUX(umin, uint32_t, std::min(a, b))
REDUX(umax, uint32_t, std::max(a, b))

extern "C" float __nv_fminf(float a, float b) { return std::fmin(a, b); }
extern "C" float __nv_fmaxf(float a, float b) { return std::fmax(a, b); }

// Odd integers, or powers of two of both signs, so that no order of operations rounds.
template <typename T> T input(int index) {
  if constexpr (std::is_floating_point_v<T>)
    return std::ldexp(index % 5 == 2 ? -1.0 : 1.0, (index * 7 + 1) % 3 - 1);
  else
    return T((uint64_t(index) * 0x9E3779B97F4A7C15 >> 3 | 0x41) & ~uint64_t(0x20));
}

template <typename T> void check_lanes(const char *name, T (*lowered)(T), auto expected) {
  T results[64];
  in_step.emplace(__builtin_popcountll(active));
  std::vector<std::jthread> threads;
  for (int index = 0; index < width; index++)
    if (is_active(index))
      threads.emplace_back([&, index] { lane = index, results[index] = lowered(input<T>(index)); });
  threads.clear();
  for (int index = 0; index < width; index++)
    if (is_active(index) && results[index] != expected(index))
      failures++, std::printf("%s is wrong in lane %d of %llx\n", name, index, (unsigned long long)active);
}

// `within` has the bits in which the lanes of one cluster differ.
template <typename T> void check_reduction(const char *name, T (*lowered)(T), int within, auto combine) {
  check_lanes(name, lowered, [&](int own) {
    std::optional<T> total;
    for (int index = 0; index < width; index++)
      if (is_active(index) && ((index ^ own) & ~within) == 0)
        total = total ? T(combine(*total, input<T>(index))) : input<T>(index);
    return *total;
  });
}

#define LOWERED(name, T) T name(T) asm(#name)
#define CHECK(name, T, within, combined)                                                                               \
  LOWERED(name, T);                                                                                                    \
  check_reduction(#name, name, within, [](T a, T b) { return combined; })

int main(int, char **arguments) {
  width = std::atoi(arguments[1]);
  permute_width = std::strncmp(arguments[2], "gfx9", 4) ? 32 : 64;
  const uint64_t all = ~uint64_t(0) >> (64 - width), high_bits = 0x8080808080808080;
  for (uint64_t running : {all, all & 0x8000'0140'8000'0A16, uint64_t(0x7), uint64_t(1) << (width - 1)}) {
    active = running;
    CHECK(add_i32, uint32_t, 63, a + b);
    CHECK(mul_i32, uint32_t, 63, a * b);
    CHECK(minui_i32, uint32_t, 63, std::min(a, b));
    CHECK(minsi_i32, int32_t, 63, std::min(a, b));
    CHECK(maxui_i32, uint32_t, 63, std::max(a, b));
    CHECK(maxsi_i32, int32_t, 63, std::max(a, b));
    CHECK(and_i32, uint32_t, 63, a & b);
    CHECK(or_i32, uint32_t, 63, a | b);
    CHECK(xor_i32, uint32_t, 63, a ^ b);
    CHECK(add_f32, float, 63, a + b);
    CHECK(mul_f32, float, 63, a * b);
    CHECK(minnumf_f32, float, 63, std::min(a, b));
    CHECK(maxnumf_f32, float, 63, std::max(a, b));
    CHECK(minimumf_f32, float, 63, std::min(a, b));
    CHECK(maximumf_f32, float, 63, std::max(a, b));
    CHECK(add_i64, uint64_t, 63, a + b);
    CHECK(maxsi_i8, int8_t, 63, std::max(a, b));
    CHECK(add_f64, double, 63, a + b);
    CHECK(add_bytes, uint64_t, 63, ((a & ~high_bits) + (b & ~high_bits)) ^ ((a ^ b) & high_bits));
    CHECK(add_clusters, uint32_t, 7, a + b);
    CHECK(add_strided, uint32_t, 24, a + b);
  }
  active = 0xFFFF'FFFF;
  LOWERED(rotate_by_3, int32_t);
  check_lanes("rotate_by_3", rotate_by_3, [](int own) { return input<int32_t>((own + 3) % 32); });
  LOWERED(size, int32_t);
  check_lanes("size", size, [](int) { return width; });
  return failures != 0;
}
