// Interop constructs order an object's queue with regions, host tasks and the object's own stream.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: %run %t
// RUN: env SLUICE_ORDERING=strict %run %t
// RUN: env SLUICE_SCHEDULER=libomp %run %t
// RUN: %if host %{ bash -c 'for seed in 1 2 3 4; do SLUICE_SHUFFLE=$seed %run %t || exit; done' %}
#include <sluice/linalg.h>

#include "test.h"

enum { kRounds = 20, kModulus = 1009 };

static void nap(void* interop, void* data) {
  (void)interop, (void)data;
  usleep(500);
}

static void triple(void* value) {
  usleep(500);
  *(double*)value *= 3;
}

// Each step adds or multiplies, so that any change of order changes the result.
static void chain(int uses_stream) {
  double* const x = llvm_omp_target_alloc_host(2 * sizeof(double), 0);
  double wanted = x[0] = 1;
  omp_interop_t object = omp_interop_none;
  sluice_queue queue = NULL;
#pragma omp interop init(targetsync : object)
  EXPECT(!sluice_queue_create_from_interop(object, &queue));
  for (int round = 0; round < kRounds; ++round) {
#pragma omp target nowait depend(inout : x[0]) is_device_ptr(x)
    {
      pause_us(200);
      x[0] = (double)((long)x[0] % kModulus + 1);
    }
    wanted = (double)((long)wanted % kModulus + 1);
    if (round % 5 == 4) {
#pragma omp task depend(inout : x[0])
      x[0] += 7;
      wanted += 7;
    }
#pragma omp interop use(object) nowait depend(inout : x[0])
    if (round % 2 == 0) EXPECT(!sluice_call(nap, NULL, queue));
    EXPECT(!sluice_memcpy(x + 1, x, sizeof *x, queue) &&
           !sluice_daxpy(1, 1, x + 1, 1, x, 1, queue));
    wanted *= 2;
    if (uses_stream && round > kRounds / 2) {
      if (round % 2 == 0) {
        EXPECT(!sluice_queue_before_stream(queue));
      } else {
#pragma omp interop use(object) nowait
      }
      EXPECT(!sluice_enqueue_host_function(object, triple, x));
      if (round % 3 == 0) {
#pragma omp interop use(object) nowait
      } else {
        EXPECT(!sluice_queue_after_stream(queue));
      }
      EXPECT(!sluice_daxpy(1, 1, x + 1, 1, x, 1, queue));
      wanted = 3 * wanted + wanted / 2;
    }
#pragma omp interop use(object) nowait depend(inout : x[0])
  }
#pragma omp interop destroy(object) nowait depend(inout : x[0])
#pragma omp taskwait
  EXPECT(x[0] == wanted && !sluice_queue_destroy(queue));
  llvm_omp_target_free_host(x, 0);
}

// What goes to host memory is there for the construct's successors: for a loop bound, for a copy in
// and for a host task.
static void results(void) {
  double a[4] = {4, 0, 0, -1}, v[2] = {3, 4}, norm = 0, seen_by_region = 0, seen_by_task = 0;
  omp_interop_t object = omp_interop_none;
  sluice_queue queue = NULL;
#pragma omp interop init(targetsync : object)
  EXPECT(!sluice_queue_create_from_interop(object, &queue));
  for (int round = 0; round < 3; ++round) {
    int info = 0, trips = 0;
    norm = 0;
#pragma omp target data map(to : a, v)
    {
      EXPECT(!sluice_call(nap, NULL, queue));
      EXPECT(!sluice_dpotrf('L', 2, omp_get_mapped_ptr(a, 0), 2, &info, queue));
      EXPECT(!sluice_dnrm2(2, omp_get_mapped_ptr(v, 0), 1, &norm, queue));
#pragma omp interop use(object) nowait depend(out : norm)
#pragma omp target teams distribute parallel for nowait depend(in : norm) map(to : info) \
    reduction(+ : trips)
      for (int i = 0; i < info; ++i) ++trips;
#pragma omp target nowait depend(in : norm) map(to : norm) map(from : seen_by_region)
      seen_by_region = norm;
#pragma omp task depend(in : norm) shared(norm, seen_by_task)
      seen_by_task = norm;
#pragma omp taskwait
      EXPECT(trips == 2 && seen_by_region == 5 && seen_by_task == 5);

      norm = 0;
      EXPECT(!sluice_call(nap, NULL, queue));
      EXPECT(!sluice_dnrm2(2, omp_get_mapped_ptr(v, 0), 1, &norm, queue));
#pragma omp interop use(object)
      EXPECT(norm == 5);
    }
  }
#pragma omp interop destroy(object)
  EXPECT(sluice_queue_destroy(queue) == SLUICE_NUMERICAL_FAILURE);
}

// A queue follows the constructs that were met before it was made.
static void made_late(void) {
  double x = 1, norm = 0;
  omp_interop_t object = omp_interop_none;
  sluice_queue queue = NULL;
#pragma omp target data map(alloc : x)
  {
#pragma omp task depend(out : x) shared(x)
    x = 2;
#pragma omp target update nowait depend(inout : x) to(x)
#pragma omp target nowait depend(inout : x) map(alloc : x)
    {
      pause_us(2000);
      x *= 3;
    }
#pragma omp interop init(targetsync : object) nowait depend(in : x)
    EXPECT(!sluice_queue_create_from_interop(object, &queue));
    EXPECT(!sluice_dnrm2(1, omp_get_mapped_ptr(&x, 0), 1, &norm, queue) &&
           !sluice_queue_destroy(queue));
    EXPECT(norm == 6);
#pragma omp interop destroy(object)
#pragma omp taskwait
  }
}

static void all(void) {
  chain(0);
  chain(1);
  results();
  made_late();
}

int main(void) {
  all();
#pragma omp parallel num_threads(2)
#pragma omp single
  all();
}
