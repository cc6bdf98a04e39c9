// Each cause of lost time is reported at its line, and nothing else is. A cause that needs one
// construct to follow another promptly is repeated, so that a loaded machine meets it at least
// once. Host work depends on the load too, so trace/unchanged_run.c and the unit tests have that.
//
// UNSUPPORTED: thread
// BUILD: %cc %s -g -fdebug-compilation-dir=/ -o %t %link_sluice
// DEFINE: %{traced} = env SLUICE_TRACE=%t.json %run %t
// DEFINE: %{check} = %{sluice} report --min-loss 0 %t.json | awk -f %S/Inputs/timeless.awk | FileCheck %s --implicit-check-not='{{^2\. |cut off|with -g}}' --check-prefix
// RUN: %{traced} dependence && %{check} DEPENDENCE
// RUN: %{traced} taskwait && %{check} TASKWAIT
// RUN: %{traced} taskgroup && %{check} TASKGROUP
// RUN: %{traced} region && %{check} REGION
// RUN: %{traced} map && %{check} MAP
// RUN: %{traced} pageable && %{check} PAGEABLE
// RUN: %{traced} call && %{check} CALL
// RUN: %{traced} memcpy && %{check} MEMCPY
// RUN: env SLUICE_MAX_QUEUES=1 %{traced} queues && %{check} QUEUES
// RUN: env SLUICE_SCHEDULER=libomp SLUICE_MAX_QUEUES=16 %{traced} slow && %{check} SLOW
#include <sluice/sluice.h>
#include <string.h>

#include "test.h"

enum { kSmall = 64, kMiB = 1 << 20, kLarge = 16 * kMiB, kRounds = 24 };

static int a[kSmall], b[kSmall];
static int* flag;

#pragma omp begin declare target
// The pause keeps the region's end clear of the flag's raising, whatever the clocks' difference.
static int stall(int* go) {
  const int was_raised = await_flag(go, 1);
  pause_us(30000);
  return was_raised;
}
#pragma omp end declare target

static void raise_flag(void) { __atomic_store_n(flag, 1, __ATOMIC_RELAXED); }

// Needs all that came before, so that no cause reaches into the next round.
static void end_round(void) {
#pragma omp taskwait
#pragma omp target
  a[1] = b[1];
}

static void dependence(void) {
  int* const go = flag;
#pragma omp target nowait depend(inout : a) is_device_ptr(go)
  a[0] = stall(go);
  // DEPENDENCE: 1. Needless dependence at causes.c:[[#@LINE+2]]{{$}}
  // DEPENDENCE: It waited once for the task at causes.c:[[#@LINE-3]],
#pragma omp target nowait depend(inout : a)
  ++b[0];
  raise_flag();
  end_round();
#pragma omp target update from(a)
  EXPECT(a[0]);
}

static void taskwait(void) {
  for (int round = 0; round < kRounds; ++round) {
#pragma omp target nowait
    ++a[0];
    // TASKWAIT: 1. Needless taskwait at causes.c:[[#@LINE+2]]{{$}}
    // TASKWAIT: The task at causes.c:[[#@LINE+2]] shares no data
#pragma omp taskwait
#pragma omp target nowait
    ++b[0];
    end_round();
  }
}

static void taskgroup(void) {
  for (int round = 0; round < kRounds; ++round) {
    // TASKGROUP: 1. Needless wait for the taskgroup at causes.c:[[#@LINE+1]]{{$}}
#pragma omp taskgroup
    {
#pragma omp target nowait
      ++a[0];
    }
#pragma omp target nowait
    ++b[0];
    end_round();
  }
}

static void region(void) {
  for (int round = 0; round < kRounds; ++round) {
    // REGION: 1. Region without nowait at causes.c:[[#@LINE+2]]{{$}}
    // REGION: The region at causes.c:[[#@LINE+3]] shares no data
#pragma omp target
    ++a[0];
#pragma omp target
    ++b[0];
    end_round();
  }
}

static void map(void) {
  char* const large = llvm_omp_target_alloc_host(kLarge, 0);
  for (int round = 0; round < 8; ++round) {
    // MAP: 128 MiB 8 to device causes.c:[[#@LINE+2]] large[0:kLarge]
    // MAP: 1. Data mapped again on every iteration at causes.c:[[#@LINE+1]]{{$}}
#pragma omp target map(to : large[0 : kLarge])
    a[0] = large != NULL;
  }
  llvm_omp_target_free_host(large, 0);
}

static void update_pageable(void) {
  static char pageable[kMiB];
#pragma omp target data map(alloc : pageable)
  for (int round = 0; round < 5; ++round) {
    // PAGEABLE: 5.00 MiB 5 to device causes.c:[[#@LINE+3]] pageable
    // PAGEABLE: 1. Pageable memory at causes.c:[[#@LINE+2]]{{$}}
    // PAGEABLE: 3 copies of 'pageable' (3.00 MiB)
#pragma omp target update to(pageable)
  }
}

static void long_call(void* unused) {
  pause_us(20000);
  __atomic_fetch_add(flag, 1, __ATOMIC_RELEASE);
}

static void call(void) {
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  for (int round = 0; round < kRounds; ++round) {
    // CALL: 1. Call that held the host after the interop construct at causes.c:[[#@LINE+1]]{{$}}
#pragma omp interop use(object) nowait depend(inout : a)
    sluice_enqueue_host_function(object, long_call, NULL);
    EXPECT(await_flag(flag, round + 1));
#pragma omp interop use(object) nowait depend(inout : a)
    // CALL: the work at causes.c:[[#@LINE+1]],
#pragma omp target nowait
    ++b[0];
    end_round();
  }
#pragma omp interop destroy(object)
}

static void blocking_copy(void) {
  static int source[kSmall];
  void* const memory = omp_target_alloc(sizeof source, 0);
  for (int round = 0; round < kRounds; ++round) {
    omp_target_memcpy(memory, source, sizeof source, 0, 0, 0, omp_get_initial_device());
    // MEMCPY: 1. Blocking omp_target_memcpy before causes.c:[[#@LINE+1]]{{$}}
#pragma omp target
    ++b[0];
  }
  omp_target_free(memory, 0);
}

static void queues(void) {
  int* const go = flag;
  for (int k = 0; k < 4; ++k) {
    // QUEUES: 1. All queues busy at causes.c:[[#@LINE+2]]{{$}}
    // QUEUES: 3 ready tasks sat behind unrelated work
#pragma omp target nowait is_device_ptr(go)
    a[k] = k > 0 || stall(go);
  }
  raise_flag();
  end_round();
#pragma omp target update from(a)
  EXPECT(a[0]);
}

static void slow_path(void) {
  for (int k = 0; k < 4; ++k) {
    // SLOW: 1. Slow path at causes.c:[[#@LINE+2]]{{$}}
    // SLOW: libomp scheduled 4 nowait regions, {{.*}}SLUICE_SCHEDULER
#pragma omp target nowait
    ++a[k];
  }
  end_round();
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*run)(void);
  } causes[] = {{"dependence", dependence},
                {"taskwait", taskwait},
                {"taskgroup", taskgroup},
                {"region", region},
                {"map", map},
                {"pageable", update_pageable},
                {"call", call},
                {"memcpy", blocking_copy},
                {"queues", queues},
                {"slow", slow_path}};
  flag = llvm_omp_target_alloc_host(sizeof *flag, 0);
  *flag = 0;
#pragma omp target data map(tofrom : a, b)
  for (size_t k = 0; k < sizeof causes / sizeof *causes; ++k) {
    if (strcmp(argv[1], causes[k].name) == 0) causes[k].run();
  }
  llvm_omp_target_free_host(flag, 0);
}
