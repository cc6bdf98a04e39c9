// Memory in flight is bounded, whatever the shape of the loop, and idle memory stays within the
// limit of the cache, whatever the size of its blocks. None of this memory is ever touched.
//
// UNSUPPORTED: sanitizer, cuda && !whole-gpu
// RUN: %run %t chain
// RUN: %run %t independent
// RUN: %run %t data
// RUN: env SLUICE_MEMORY_CACHE_MIB=256 %run %t growing
// RUN: env SLUICE_MEMORY_CACHE_MIB=256 %run %t tiles
// RUN: %run %t blocking
#include <sys/mman.h>

#include "device_memory.h"

enum { kMib = 1 << 20, kSteps = 100 };
static char* host;
static long at_start, peak;
static int x;

static void note_peak(void) {
  const long now = taken_mib() - at_start;
  if (now > peak) peak = now;
}

static void use_scratch(int* key, size_t bytes) {
  char* scratch = host;
#pragma omp target nowait depend(inout : key[0]) map(alloc : x, scratch[0 : bytes])
  {
    pause_us(3000);
    __atomic_fetch_add(&x, scratch ? 1 : 0, __ATOMIC_RELAXED);
  }
  note_peak();
}

static void expect_peak_below(long mib) {
#pragma omp taskwait
#pragma omp target update from(x)
  printf("%ld MiB at the peak\n", peak);
  EXPECT(x == kSteps + 1 && peak < mib);
}

static void expect_only_cache_left(void) {
  const long kept = taken_mib() - at_start;
  printf("%ld MiB kept\n", kept);
  EXPECT(kept < 256 + 32);
}

static void map_and_unmap_tiles(long bytes, int deferred) {
  const long count = 1024L * kMib / bytes;
  for (char* tile = host; tile < host + count * bytes; tile += bytes) {
#pragma omp target enter data map(alloc : tile[0 : bytes])
  }
  EXPECT(taken_mib() - at_start > 700);
  for (char* tile = host; tile < host + count * bytes; tile += bytes) {
    // NOLINTNEXTLINE(bugprone-branch-clone): they differ in their directives.
    if (deferred) {
#pragma omp target exit data map(delete : tile[0 : bytes]) nowait
    } else {
#pragma omp target exit data map(delete : tile[0 : bytes])
    }
  }
#pragma omp taskwait
  expect_only_cache_left();
}

int main(int argc, char** argv) {
  static int keys[kSteps];
  host = mmap(NULL, 1024L * kMib, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT(omp_target_alloc(1, 0));
  at_start = taken_mib();
#pragma omp target enter data map(to : x)
  if (argv[1][0] == 'b') {
    // The streams that deferred work needs would take over 100 MiB of a GPU.
    for (int step = 0; step < kSteps; ++step) {
#pragma omp target map(tofrom : x, keys)
      x += ++keys[step];
    }
    EXPECT(taken_mib() - at_start < 32);
    return 0;
  }
  use_scratch(&x, 1);
#pragma omp taskwait
  at_start = taken_mib();

  switch (argv[1][0]) {
    case 'c':  // One block serves every step, in stream order.
      for (int step = 0; step < kSteps; ++step) use_scratch(&x, 128L * kMib);
      expect_peak_below(2 * 128 + 32);
      break;
    case 'i':
      for (int step = 0; step < kSteps; ++step) use_scratch(&keys[step], 128L * kMib);
      expect_peak_below(2048);
      break;
    case 'd':
      for (int step = 0; step < kSteps; ++step) {
        char* scratch = host;
#pragma omp target enter data nowait depend(inout : x) map(alloc : scratch[0 : 128L * kMib])
        use_scratch(&x, 128L * kMib);
#pragma omp target exit data nowait depend(inout : x) map(delete : scratch[0 : 128L * kMib])
      }
      expect_peak_below(2048);
      break;
    case 'g':  // No block ever fits again, and the device is never idle.
      for (int step = 0; step < kSteps; ++step) use_scratch(&x, (64L + 2L * step) * kMib);
      expect_peak_below(3584);
      expect_only_cache_left();
      break;
    default:
      map_and_unmap_tiles(kMib, 0);
      map_and_unmap_tiles(kMib / 16, 0);
      map_and_unmap_tiles(kMib / 2, 1);
      map_and_unmap_tiles(8L * kMib, 1);
      // The program gets a large block back even if a region is still running.
      void* const large = omp_target_alloc(1024L * kMib, 0);
#pragma omp target nowait
      pause_us(20000);
      omp_target_free(large, 0);
      expect_only_cache_left();
  }
}
