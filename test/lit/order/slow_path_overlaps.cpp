// On the slow path, regions with nowait still leave their creator free and run side by side, and
// one warning says that it is the slow path. A task's private objects are destroyed once.
//
// REQUIRES: overlap
// UNSUPPORTED: sanitizer
// BUILD: %cxx %s -o %t -Wno-openmp-mapping
// DEFINE: %{wide} = env LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES=32
// RUN: %{wide} SLUICE_SCHEDULER=libomp %run %t nested 2>&1 | FileCheck %s --implicit-check-not=sluice:
// RUN: %{wide} %by_library_path %t 2>&1 | FileCheck %s --implicit-check-not=sluice:
// CHECK: sluice: warning: target tasks go through libomp, as the path is slow (
#include "test.h"

namespace {

constexpr int kChains = 12;  // libomp has eight helper threads.
int live_objects;

struct Counted {
  Counted() { __atomic_add_fetch(&live_objects, 1, __ATOMIC_RELAXED); }
  Counted(const Counted& /*other*/) : Counted() {}
  ~Counted() { __atomic_sub_fetch(&live_objects, 1, __ATOMIC_RELAXED); }
  int one = 1;
};

// The second region of each chain says that it has started, and waits for the creator to see all.
void meet(int* flags) {
  static int keys[kChains];
  int* const all_seen = flags + kChains + kChains;
  for (int k = 0; k <= 2 * kChains; ++k) flags[k] = 0;
  for (int k = 0; k < kChains; ++k) {
#pragma omp target nowait depend(out : keys[k])
    pause_us(1000);
#pragma omp target nowait depend(inout : keys[k]) is_device_ptr(flags, all_seen)
    {
      __atomic_store_n(&flags[k], 1, __ATOMIC_RELAXED);
      flags[kChains + k] = await_flag(all_seen, 1);
    }
  }
  for (int k = 0; k < kChains; ++k) EXPECT(await_flag(&flags[k], 1));
  __atomic_store_n(all_seen, 1, __ATOMIC_RELEASE);
#pragma omp taskwait
  for (int k = 0; k < kChains; ++k) EXPECT(flags[kChains + k] == 1);
}

// libomp 19 mishandles both of these while a sibling is queued in a team of one.
void go_on_beside_region() {
  int x = 0, sum = 0;
#pragma omp target nowait map(tofrom : x)
  pause_us(5000), ++x;
#pragma omp taskloop grainsize(1) shared(sum)
  for (int k = 0; k < 4; ++k) ++sum;
#pragma omp target nowait map(tofrom : x)
  pause_us(5000), ++x;
#pragma omp parallel num_threads(1)
#pragma omp target nowait map(tofrom : sum)
  ++sum;
#pragma omp taskwait
  EXPECT(x == 2 && sum == 5);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1) {
#pragma omp parallel num_threads(1)
    go_on_beside_region();
  }
  auto* const flags =
      static_cast<int*>(llvm_omp_target_alloc_host((2 * kChains + 1) * sizeof(int), 0));
  meet(flags);
#pragma omp parallel num_threads(2)
#pragma omp single
  meet(flags);

  const Counted original;
  int sum = 0;
#pragma omp target nowait firstprivate(original) map(tofrom : sum)
  {
    pause_us(20000);
    sum += original.one;
  }
#pragma omp taskwait
  EXPECT(sum == 1 && live_objects == 1);
}
