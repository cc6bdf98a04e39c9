// What the OpenMP benchmarks share.
#pragma once

#include <omp.h>

#include "bench.h"

#define ONE_THREAD teams distribute parallel for num_teams(1) thread_limit(32)

#pragma omp begin declare target
static inline void occupy(long nanoseconds) {
#ifdef __NVPTX__
  long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  while (now - start < nanoseconds);
#else
  const double end = omp_get_wtime() + static_cast<double>(nanoseconds) * 1e-9;
  while (omp_get_wtime() < end) {
  }
#endif
}
#pragma omp end declare target

namespace bench {

inline void require_device() {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  require(!on_host, "no device");
}

/// Counters that are present on the device while this lives.
class Cells {
 public:
  Cells() {
    [[maybe_unused]] const long* c = data();
#pragma omp target enter data map(to : c[0 : kCount])
  }
  Cells(const Cells&) = delete;
  Cells& operator=(const Cells&) = delete;
  ~Cells() {
    [[maybe_unused]] const long* c = data();
#pragma omp target exit data map(release : c[0 : kCount])
  }

  long* data() { return storage_.data(); }

  /// Sums them on the device and clears them.
  long drain() {
    long sum = 0, *c = data();
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < kCount; ++i) {
      sum += c[i];
      c[i] = 0;
    }
    return sum;
  }

 private:
  static constexpr int kCount = 16384;
  std::vector<long> storage_ = std::vector<long>(kCount);
};

// Three graphs of tasks that each keep one device thread busy. They return seconds.

inline double busy_chain(Cells& cells, int tasks, long nanoseconds) {
  long* c = cells.data();
  const double t = seconds([&] {
    for (int k = 0; k < tasks; ++k) {
#pragma omp target ONE_THREAD nowait depend(inout : c[0])
      for (int i = 0; i < 1; ++i) {
        const bool in_turn = c[0] == k;
        occupy(nanoseconds);
        c[0] += in_turn;
      }
    }
#pragma omp taskwait
  });
  require(cells.drain() == tasks, "chain");
  return t;
}

/// A ring of cells; each task needs its three neighbours of the step before.
inline double busy_stencil(Cells& cells, int width, int steps, long nanoseconds) {
  long* c = cells.data();
  const double t = seconds([&] {
    for (int s = 1; s <= steps; ++s)
      for (int x = 0; x < width; ++x) {
        const int row = (s - 1) * width, out = s * width + x;
        const int l = row + (x + width - 1) % width, m = row + x, r = row + (x + 1) % width;
#pragma omp target ONE_THREAD nowait depend(in : c[l], c[m], c[r]) depend(out : c[out])
        for (int i = 0; i < 1; ++i) {
          const long next = (c[l] + c[m] + c[r]) / 3 + 1;
          occupy(nanoseconds);
          c[out] = next;
        }
      }
#pragma omp taskwait
  });
  require(cells.drain() == long{width} * steps * (steps + 1) / 2, "stencil");
  return t;
}

inline double busy_independent(Cells& cells, int tasks, long nanoseconds) {
  long* c = cells.data();
  const double t = seconds([&] {
    for (int k = 0; k < tasks; ++k) {
#pragma omp target ONE_THREAD nowait
      for (int i = 0; i < 1; ++i) {
        occupy(nanoseconds);
        c[k] += 1;
      }
    }
#pragma omp taskwait
  });
  require(cells.drain() == tasks, "independent");
  return t;
}

}  // namespace bench
