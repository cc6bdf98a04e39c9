// A thread that makes tasks faster than they run is made to wait, so memory stays flat. Tasks that
// wait for a host task are exempt: their creator may be the one to complete it.
//
// UNSUPPORTED: sanitizer
// RUN: %exact_heap env SLUICE_MAX_PENDING=16 SLUICE_MAX_QUEUES=2 SLUICE_STATS=1 %run %t 2>&1 \
// RUN:   | FileCheck %s
// CHECK: sluice: waits for room: {{[1-9]}}
#include <limits.h>
#include <malloc.h>
#include <sched.h>

#include "test.h"

enum { kBatch = 1000, kBatches = 5 };
enum Shape { kChained, kIndependent, kNewAddresses, kHeld, kOnHost, kManyParents, kShapes };
static int input;

static int count, fresh[kBatches * kBatch];

static void add_one(int* to) {
  pause_us(20);
  __atomic_fetch_add(to, 1, __ATOMIC_RELAXED);
}

static void make_task(enum Shape shape, int* own, int* on_device) {
  // NOLINTBEGIN(bugprone-branch-clone): they differ in their directives.
  switch (shape) {
    case kChained:
#pragma omp target nowait depend(inout : count) depend(in : input) is_device_ptr(on_device)
      add_one(on_device);
      break;
    case kIndependent:
#pragma omp target nowait is_device_ptr(on_device)
      add_one(on_device);
      break;
    case kNewAddresses:
#pragma omp target nowait depend(out : own[0]) map(tofrom : own[0 : 1]) is_device_ptr(on_device)
      add_one(on_device), ++*own;
      break;
    case kHeld:
#pragma omp target nowait depend(inout : count) map(tofrom : fresh[0 : 1]) is_device_ptr(on_device)
      add_one(on_device);
      break;
    case kOnHost:
#pragma omp target nowait depend(inout : count) map(tofrom : count) if (0)
      add_one(&count);
      break;
    default:
#pragma omp task
#pragma omp target nowait is_device_ptr(on_device)
      add_one(on_device);
  }
  // NOLINTEND(bugprone-branch-clone)
}

static void expect_flat(enum Shape shape, int* on_device) {
  // Pools and threads grow now and then. A backlog would grow with every batch.
  long least_growth = LONG_MAX;
#pragma omp taskgroup
  for (int batch = 0; batch < kBatches; ++batch) {
    const long before = (long)mallinfo2().uordblks;
    for (int k = 0; k < kBatch; ++k) make_task(shape, &fresh[batch * kBatch + k], on_device);
    const long growth = (long)mallinfo2().uordblks - before;
    if (growth < least_growth) least_growth = growth;
  }
  printf("shape %d: %ld bytes\n", shape, least_growth);
  EXPECT(least_growth < 16L * kBatch);
}

int main(void) {
  const int device = omp_get_default_device();
  int* const on_device =
      omp_target_memset(omp_target_alloc(sizeof(int), device), 0, sizeof(int), device);
  for (int shape = 0; shape < kShapes; ++shape) expect_flat(shape, on_device);

  // The exemption ends with the host task, however long the chain behind it.
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    int created = 0;
    int* const ended = llvm_omp_target_alloc_host(sizeof(int), device);
    *ended = 0;
#pragma omp task depend(out : count) shared(created)
    EXPECT(await_flag(&created, 1));
#pragma omp target nowait depend(inout : count) is_device_ptr(ended)
    *(volatile int*)ended = 1;
    for (int k = 0; k < kBatch; ++k) make_task(kChained, NULL, on_device);
    __atomic_store_n(&created, 1, __ATOMIC_RELAXED);
    while (!__atomic_load_n(ended, __ATOMIC_RELAXED)) sched_yield();
    expect_flat(kChained, on_device);
  }

  omp_event_handle_t event = (omp_event_handle_t)0;
#pragma omp task detach(event) depend(out : count)
  {
  }
  for (int k = 0; k < kBatch; ++k) make_task(kChained, NULL, on_device);
  omp_fulfill_event(event);
  expect_flat(kChained, on_device);

  // Nor does it apply behind a detached task that is complete, to which each region has an edge.
#pragma omp task detach(event) depend(out : input)
  {
  }
  omp_fulfill_event(event);
  expect_flat(kChained, on_device);
#pragma omp taskwait
  int total = 0;
  omp_target_memcpy(&total, on_device, sizeof total, 0, 0, omp_get_initial_device(), device);
  EXPECT(total + count == ((kShapes + 3) * kBatches + 2) * kBatch);
}
