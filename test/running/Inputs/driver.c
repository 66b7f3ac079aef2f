// A stand-in for the CUDA driver (-DCUDA=1) or HIP (-DCUDA=0). It prints each call, keeps device memory on the host,
// and runs no kernel. A call that a real driver would refuse ends the program with the status 99.
//
//   FAIL=NAME     makes that function fail
//   CURRENT=N     starts with that device current, as if the caller had chosen it
//   ARGUMENTS=... says what a launch prints of each argument: `p` for a pointer, `i` for an i64, `-` for nothing

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if CUDA
#define API(cuda, hip) cuda
#else
#define API(cuda, hip) hip
#endif

enum { SUCCESS = 0, OUT_OF_MEMORY = 2, INVALID_DEVICE = 101, DEVICE_COUNT = 2 };

static struct thing {
  const char *kind;
  char name[64], *address;
  size_t bytes;
  int is_live, device;
} things[4096];
static int thing_count, is_initialized, has_ended, device, callers_device, shown_device = -1;

static void require(int holds, const char *rule) {
  if (!holds) {
    printf("MISUSE: %s\n", rule);
    fflush(stdout);
    _Exit(99);
  }
}

// A handle is the address of its record, and memory goes by its own.
static struct thing *create(const char *kind, void *address, size_t bytes) {
  require(thing_count < 4096, "too many handles");
  struct thing *thing = &things[thing_count++];
  *thing = (struct thing){kind, "", address ? address : (char *)thing, bytes, 1, device};
  int number = 0;
  for (struct thing *earlier = things; earlier < thing; earlier++)
    number += !strcmp(earlier->kind, kind);
  snprintf(thing->name, sizeof thing->name, "%s%d", kind, number);
  return thing;
}

static struct thing *find(const char *kind, const void *address) {
  for (int i = 0; i < thing_count; i++)
    if (things[i].is_live && things[i].address == address && !strcmp(things[i].kind, kind))
      return &things[i];
  require(0, kind);
  return NULL;
}

static const char *destroy(const char *kind, const void *address) {
  struct thing *thing = find(kind, address);
  thing->is_live = 0;
  return thing->name;
}

static const char *stream_name(const void *stream) { return stream ? find("stream", stream)->name : "default"; }

static const uintptr_t MAPPED = (uintptr_t)1 << 62;

static const char *memory_name(const char *address, size_t bytes) {
  if ((uintptr_t)address & MAPPED) {
    static char name[80];
    snprintf(name, sizeof name, "mapped-%.63s", memory_name((char *)((uintptr_t)address ^ MAPPED), bytes));
    return name;
  }
  for (struct thing *thing = things; thing < things + thing_count; thing++)
    if (thing->is_live && address >= thing->address && address < thing->address + thing->bytes) {
      require(address + bytes <= thing->address + thing->bytes, "access past the end of a buffer");
      return thing->name;
    }
  return "host";
}

static int record(const char *call, const char *format, ...) {
  require(is_initialized && !has_ended, "a call outside the driver's life");
  va_list arguments;
  va_start(arguments, format);
  printf("%s ", call);
  vprintf(format, arguments);
  va_end(arguments);
  puts("");
  return getenv("FAIL") && !strcmp(getenv("FAIL"), call) ? OUT_OF_MEMORY : SUCCESS;
}

// A device is printed before a call that is not on the device of the last one.
static void show_device(void) {
  require(device >= 0, "no device is current");
  if (shown_device != device)
    printf("on device%d\n", shown_device = device);
}

#define RECORD(...) (show_device(), record(__func__, __VA_ARGS__))

// Real drivers also end in an exit handler.
static void end(void) {
  require(device == callers_device, "the caller's device is no longer current");
  int live = 0;
  for (int i = 0; i < thing_count; i++)
    live += things[i].is_live && strcmp(things[i].kind, "kernel");
  printf("driver ends with %d leaks\n", live);
  has_ended = 1;
}

int API(cuInit, hipInit)(unsigned flags) {
  require(!is_initialized++, "initialized twice");
  atexit(end);
  device = callers_device = getenv("CURRENT") ? atoi(getenv("CURRENT")) : CUDA ? -1 : 0;
  return record(__func__, "%u", flags);
}

static const char *error_text(int code) { return code == OUT_OF_MEMORY ? "out of memory" : "invalid device ordinal"; }

static int switch_to(int ordinal) {
  require(is_initialized && !has_ended, "a call outside the driver's life");
  device = ordinal;
  return SUCCESS;
}

static int load(const char *call, void **module, const char *image, const char *options) {
  const char *format = !memcmp(image, "\177ELF", 4)            ? "elf"
                       : !memcmp(image, "\x50\xed\x55\xba", 4) ? "fatbin"
                       : strstr(image, ".version")             ? "ptx"
                                                               : image;
  show_device();
  *module = create("module", NULL, 0);
  return record(call, "%s %s%s", find("module", *module)->name, format, options);
}

static int launch(const char *call, void *function, const unsigned *sizes, void *stream, void **params, void **extra) {
  require(!extra, "extra launch options");
  require(find("kernel", function)->device == device, "a kernel of another device");
  show_device();
  char text[1024] = "", *end = text;
  for (const char *kind = getenv("ARGUMENTS"); kind && *kind; kind++, params++)
    if (*kind != '-')
      end += *kind == 'p' ? sprintf(end, " %s", memory_name(*(char **)*params, 0))
                          : sprintf(end, " %lld", *(long long *)*params);
  return record(call, "%s grid=%u,%u,%u block=%u,%u,%u shared=%u %s%s", find("kernel", function)->name, sizes[0],
                sizes[1], sizes[2], sizes[3], sizes[4], sizes[5], sizes[6], stream_name(stream), text);
}

#if CUDA
int cuGetErrorName(int code, const char **name) {
  *name = code == OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY" : "CUDA_ERROR_INVALID_DEVICE";
  return SUCCESS;
}

int cuGetErrorString(int code, const char **text) {
  *text = error_text(code);
  return SUCCESS;
}

// A handle differs from its ordinal, to show if one is taken for the other.
enum { FIRST_HANDLE = 100 };
static char contexts[DEVICE_COUNT];

int cuDeviceGet(int *handle, int ordinal) {
  *handle = FIRST_HANDLE + ordinal;
  return (unsigned)ordinal < DEVICE_COUNT ? record(__func__, "%d", ordinal) : INVALID_DEVICE;
}

int cuDevicePrimaryCtxRetain(void **context, int handle) {
  *context = create("context", &contexts[handle - FIRST_HANDLE], 0)->address;
  return record(__func__, "device%d", handle - FIRST_HANDLE);
}

int cuDevicePrimaryCtxRelease_v2(int handle) {
  destroy("context", &contexts[handle - FIRST_HANDLE]);
  return record(__func__, "device%d", handle - FIRST_HANDLE);
}

int cuCtxGetCurrent(void **context) {
  *context = device < 0 ? NULL : &contexts[device];
  return SUCCESS;
}

int cuCtxSetCurrent(char *context) {
  int ordinal = context ? (int)(context - contexts) : -1;
  if (ordinal != callers_device)
    find("context", context);
  return switch_to(ordinal);
}

int cuModuleLoadDataEx(void **module, const void *image, unsigned count, int *options, void **values) {
  enum { ERROR_LOG_BUFFER = 5, ERROR_LOG_BUFFER_SIZE_BYTES = 6, OPTIMIZATION_LEVEL = 7 };
  char level[32] = "", *log = NULL;
  size_t log_size = 0;
  for (unsigned i = 0; i < count; i++)
    if (options[i] == ERROR_LOG_BUFFER)
      log = values[i];
    else if (options[i] == ERROR_LOG_BUFFER_SIZE_BYTES)
      log_size = (size_t)values[i];
    else if (options[i] == OPTIMIZATION_LEVEL)
      sprintf(level, " O%zu", (size_t)values[i]);
  int code = load(__func__, module, image, level);
  if (code != SUCCESS)
    snprintf(log, log_size, "the compiler's log");
  return code;
}

int cuFuncSetAttribute(void *function, int attribute, int value) {
  const char *name = attribute == 8 ? "max-dynamic-shared" : attribute == 14 ? "non-portable-cluster" : "?";
  return RECORD("%s %s=%d", find("kernel", function)->name, name, value);
}

// The offsets in CUlaunchConfig and CUlaunchAttribute are those of cuda.h.
int cuLaunchKernelEx(const char *config, void *function, void **params, void **extra) {
  const unsigned *attribute = *(const unsigned **)(config + 40);
  require(*(const unsigned *)(config + 48) == 1 && attribute[0] == 4, "attributes other than a cluster's size");
  char call[96];
  sprintf(call, "%s cluster=%u,%u,%u", __func__, attribute[2], attribute[3], attribute[4]);
  return launch(call, function, (const unsigned *)config, *(void **)(config + 32), params, extra);
}

int cuTensorMapEncodeTiled(void *map, int type, unsigned rank, void *address, const size_t *sizes, const size_t *strides,
                           const unsigned *box, const unsigned *steps, int interleave, int swizzle, int l2, int fill) {
  require((uintptr_t)map % 128 == 0 && rank == 2, "a tensor map that is misaligned or not of a matrix");
  return RECORD("type=%d %s sizes=%zu,%zu stride=%zu box=%u,%u steps=%u,%u modes=%d,%d,%d,%d", type,
                memory_name(address, 0), sizes[0], sizes[1], strides[0], box[0], box[1], steps[0], steps[1], interleave,
                swizzle, l2, fill);
}

int cuMemcpyAsync(void *to, const void *from, size_t bytes, void *stream) {
#else
const char *hipGetErrorName(int code) { return code == OUT_OF_MEMORY ? "hipErrorOutOfMemory" : "hipErrorInvalidDevice"; }

const char *hipGetErrorString(int code) { return error_text(code); }

int hipSetDevice(int ordinal) { return (unsigned)ordinal < DEVICE_COUNT ? switch_to(ordinal) : INVALID_DEVICE; }

int hipGetDevice(int *ordinal) {
  *ordinal = device;
  return SUCCESS;
}

int hipModuleLoadData(void **module, const void *image) { return load(__func__, module, image, ""); }

int hipMemcpyAsync(void *to, const void *from, size_t bytes, int kind, void *stream) {
  require(kind == 4, "a direction other than hipMemcpyDefault");
#endif
  int code = RECORD("%s <- %s %zu %s", memory_name(to, bytes), memory_name(from, bytes), bytes, stream_name(stream));
  memmove(to, from, bytes);
  return code;
}

int API(cuModuleUnload, hipModuleUnload)(void *module) {
  require(find("module", module)->device == device, "a module of another device");
  return RECORD("%s", destroy("module", module));
}

int API(cuModuleGetFunction, hipModuleGetFunction)(void **function, void *module, const char *name) {
  struct thing *kernel = things, *owner = find("module", module);
  while (kernel < things + thing_count && (strcmp(kernel->name, name) || kernel->device != owner->device))
    kernel++;
  if (kernel == things + thing_count)
    snprintf(create("kernel", NULL, 0)->name, sizeof kernel->name, "%s", name);
  *function = kernel;
  return RECORD("%s %s", owner->name, name);
}

int API(cuLaunchKernel, hipModuleLaunchKernel)(void *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                                               unsigned by, unsigned bz, unsigned shared, void *stream, void **params,
                                               void **extra) {
  require(gx && gy && gz, "an empty grid");
  return launch(__func__, function, (unsigned[]){gx, gy, gz, bx, by, bz, shared}, stream, params, extra);
}

int API(cuStreamCreate, hipStreamCreateWithFlags)(void **stream, unsigned flags) {
  require(flags == 1, "a blocking stream");
  *stream = create("stream", NULL, 0);
  return RECORD("%s", stream_name(*stream));
}

int API(cuStreamDestroy_v2, hipStreamDestroy)(void *stream) { return RECORD("%s", destroy("stream", stream)); }

int API(cuStreamSynchronize, hipStreamSynchronize)(void *stream) { return RECORD("%s", stream_name(stream)); }

int API(cuCtxSynchronize, hipDeviceSynchronize)(void) { return RECORD("%s", "all"); }

int API(cuStreamWaitEvent, hipStreamWaitEvent)(void *stream, void *event, unsigned flags) {
  require(flags == 0, "flags for a wait");
  return RECORD("%s %s", stream_name(stream), find("event", event)->name);
}

int API(cuEventCreate, hipEventCreateWithFlags)(void **event, unsigned flags) {
  require(flags == 2, "an event with timing");
  *event = create("event", NULL, 0);
  return RECORD("%s", find("event", *event)->name);
}

int API(cuEventDestroy_v2, hipEventDestroy)(void *event) { return RECORD("%s", destroy("event", event)); }

int API(cuEventSynchronize, hipEventSynchronize)(void *event) { return RECORD("%s", find("event", event)->name); }

int API(cuEventRecord, hipEventRecord)(void *event, void *stream) {
  return RECORD("%s %s", find("event", event)->name, stream_name(stream));
}

int API(cuMemAlloc_v2, hipMalloc)(void **address, size_t bytes) {
  require(bytes > 0, "an empty allocation");
  *address = calloc(1, bytes);
  return RECORD("%s %zu", create("buffer", *address, bytes)->name, bytes);
}

int API(cuMemAllocManaged, hipMallocManaged)(void **address, size_t bytes, unsigned flags) {
  require(bytes > 0 && flags == 1, "managed memory that is empty or not global");
  *address = calloc(1, bytes);
  return RECORD("%s %zu", create("buffer", *address, bytes)->name, bytes);
}

int API(cuMemFree_v2, hipFree)(void *address) {
  int code = RECORD("%s", destroy("buffer", address));
  free(address);
  return code;
}

int API(cuMemsetD16Async, hipMemsetD16Async)(uint16_t *to, unsigned short value, size_t count, void *stream) {
  int code = RECORD("%s %u x %zu %s", memory_name((char *)to, 2 * count), value, count, stream_name(stream));
  while (count--)
    *to++ = value;
  return code;
}

int API(cuMemsetD32Async, hipMemsetD32Async)(uint32_t *to, unsigned value, size_t count, void *stream) {
  int code = RECORD("%s %u x %zu %s", memory_name((char *)to, 4 * count), value, count, stream_name(stream));
  while (count--)
    *to++ = value;
  return code;
}

int API(cuMemHostRegister_v2, hipHostRegister)(void *address, size_t bytes, unsigned flags) {
  require(bytes > 0 && flags == 3, "registered memory that is empty, or not portable and mapped");
  return RECORD("%s %zu", create("pinned", address, bytes)->name, bytes);
}

int API(cuMemHostUnregister, hipHostUnregister)(void *address) { return RECORD("%s", destroy("pinned", address)); }

int API(cuMemHostGetDevicePointer_v2, hipHostGetDevicePointer)(void **mapped, void *address, unsigned flags) {
  require(flags == 0, "flags for a mapping");
  // HIP's devices see registered memory elsewhere. Nothing reads it there, since no kernel runs.
  *mapped = CUDA ? address : (void *)((uintptr_t)address | MAPPED);
  return RECORD("%s", find("pinned", address)->name);
}
