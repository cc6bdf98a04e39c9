// What a trace holds. events.py also checks that no arrow leads backwards in time.
// UNSUPPORTED: simulated
// BUILD: %cc -gline-tables-only %s %link_sluice -o %t
// RUN: env SLUICE_TRACE=%t.json %run %t graph
// RUN: python3 %S/Inputs/events.py %t.json | FileCheck %s --check-prefix GRAPH
// RUN: env SLUICE_TRACE=%t.json %run %t memory
// RUN: python3 %S/Inputs/events.py %t.json | FileCheck %s --check-prefix MEMORY
// RUN: %if !hsa %{ env SLUICE_TRACE=%t.json %run %t libraries %}
// RUN: %if !hsa %{ python3 %S/Inputs/events.py %t.json | FileCheck %s --check-prefix LIBRARIES %}
// RUN: env SLUICE_TRACE=%t.json SLUICE_MAX_QUEUES=1 SLUICE_SCHEDULER=sluice %run %t crowd
// RUN: python3 %S/Inputs/events.py %t.json | FileCheck %s --check-prefix CROWD
// RUN: env SLUICE_TRACE=%t.json SLUICE_SCHEDULER=libomp %run %t graph
// RUN: python3 %S/Inputs/events.py %t.json | FileCheck %s --check-prefix SLOW
#include <sluice/linalg.h>
#include <string.h>

#include "test.h"

// GRAPH: about "sluice_trace" version=1 sluice="{{[0-9.]+}}" program="timeline.c.tmp";
// GRAPH: about "sluice_device" device=0 model=
// GRAPH: about "sluice_end" ;
// GRAPH-NOT: unfinished
// SLOW: about "sluice_slow_path" reason="SLUICE_SCHEDULER=libomp";
// SLOW: kernel "graph:
static void graph(void) {
  double a[100] = {0};
  int b = 0;
  // GRAPH: construct "target data or target enter data" task=1 device=0 data=[800] file="timeline.c" function="graph" line=[[@LINE+2]];
  // GRAPH-NEXT: transfer "to: a" task=1 direction="to" staged=true bytes=800 items=[{"variable": "a", "bytes": 800, "mapped": true}];
#pragma omp target enter data map(to : a)
  // GRAPH-NEXT: create "target task" task=2 file="timeline.c" function="graph" line=[[@LINE+3]];
  // GRAPH-NEXT: construct "target" task=2 device=0 nowait=true data=[800, 800] file=
  // GRAPH-NEXT: kernel "graph:[[@LINE+1]]" task=2 file="timeline.c" function="graph" line=[[@LINE+1]];
#pragma omp target nowait depend(out : a)
  {
    pause_us(5000);
    a[0] = 1;
  }
  // GRAPH-NEXT: create "target task" task=3 after=[2]
  // GRAPH: kernel "graph:[[@LINE+2]]" task=3
  // GRAPH-NEXT: transfer "from: b" task=3 direction="from" staged=true bytes=4
#pragma omp target nowait depend(in : a) depend(out : b) map(from : b)
  b = (int)a[0];
  // GRAPH-NEXT: create "target task" task=4 after=[2]
  // GRAPH: transfer "from: a" task=4 {{.*}} items=[{"variable": "a", "bytes": 800}];
#pragma omp target update from(a) nowait depend(in : a)
  // GRAPH-NEXT: create "host task" task=5 after=[3] file="timeline.c" function="graph" line=[[@LINE+2]];
  // GRAPH-NEXT: host "host task" task=5;
#pragma omp task depend(inout : b) shared(b)
  ++b;
  // GRAPH-NEXT: wait "depend" task=6 after=[5] file="timeline.c" function="graph" line=[[@LINE+1]];
#pragma omp taskwait depend(in : b)
  EXPECT(b == 2);
#pragma omp taskgroup
#pragma omp target nowait
  a[1] = 1;
  // GRAPH: wait "taskgroup"
  // GRAPH-NEXT: wait "taskwait" file="timeline.c" function="graph" line=[[@LINE+1]];
#pragma omp taskwait
  // These have no device work.
#pragma omp taskwait
#pragma omp parallel num_threads(2)
  {
#pragma omp barrier
  }
#pragma omp parallel num_threads(2)
#pragma omp masked
#pragma omp target nowait
  a[2] = 1;
  // GRAPH-NEXT: wait "barrier" file="timeline.c" function="graph" line=[[@LINE-4]];
  // GRAPH-NEXT: arrow 2 -> 3: kernel to kernel;
  // GRAPH-NEXT: arrow 2 -> 4: kernel to transfer;
  // GRAPH-NEXT: arrow 3 -> 5: transfer to host;
  // GRAPH-NOT: arrow
}

static void memory(void) {
  enum { kLarge = 5 << 20 };
  const int host = omp_get_initial_device();
  char* large = calloc(kLarge, 1);
  char* pinned = llvm_omp_target_alloc_host(64, 0);
  char* device = omp_target_alloc(64, 0);
  int x = 1;
  int y = 2;
  // However many chunks it takes, a transfer is one slice.
  // MEMORY: construct "target" task=1 device=0 data=[5242880] file=
  // MEMORY-NEXT: transfer "to: large[0:kLarge]" task=1 direction="to" staged=true bytes=5242880
  // MEMORY-NEXT: kernel
  // MEMORY-NEXT: transfer "from: large[0:kLarge]" task=1
#pragma omp target map(large[0 : kLarge])
  large[0] = 1;
  // MEMORY: transfer "to: x and 1 more" {{.*}} bytes=8 items=[{"variable": "x", "bytes": 4, "mapped": true}, {"variable": "y", "bytes": 4, "mapped": true}];
#pragma omp target map(to : x, y) is_device_ptr(device)
  device[0] = (char)(x + y);
  // MEMORY: construct "omp_target_memcpy" task=3 device=0 data=[16, 16];
  // MEMORY-NEXT: transfer "from device" task=3 direction="from" bytes=16 items=[{"bytes": 16}];
  EXPECT(omp_target_memcpy(pinned, device, 16, 0, 0, host, 0) == 0 && pinned[0] == 3);
  // MEMORY-NEXT: create "memory task" task=4;
  // MEMORY-NEXT: construct "omp_target_memcpy_async" task=4 device=0 nowait=true
  // MEMORY-NEXT: transfer "device to device" task=4 direction="device" bytes=8;
  EXPECT(omp_target_memcpy_async(device, device, 8, 8, 0, 0, 0, 0, NULL) == 0);
#pragma omp taskwait
  struct {
    char* p;
  } holder = {large};
  // MEMORY: construct "target" task=5 {{.*}} hidden_data=true
#pragma omp target map(holder, holder.p[0 : 8])
  holder.p[1] = 1;
  omp_target_free(device, 0);
  llvm_omp_target_free_host(pinned, 0);
  free(large);
}

static void await_release(void* flag) { EXPECT(await_flag(flag, 1)); }

static void libraries(void) {
  static int released;
  double* v = omp_target_alloc(4 * sizeof(double), 0);
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  // LIBRARIES: kernel "libraries:[[@LINE+1]]" task=[[#REGION:]]
#pragma omp target nowait depend(out : v[0]) is_device_ptr(v)
  v[0] = v[1] = v[2] = v[3] = 1;
  // LIBRARIES-NEXT: create "interop" task=[[#REGION+1]] after=
  // LIBRARIES-NEXT: order "interop" task=[[#REGION+1]];
#pragma omp interop use(object) nowait depend(inout : v[0])
  EXPECT(sluice_enqueue_host_function(object, await_release, &released) == SLUICE_SUCCESS);
  // LIBRARIES: foreign "foreign work" task=[[#FOREIGN:]] after=[[[#REGION+1]]] file="timeline.c" function="libraries" line=[[@LINE-2]] end_line=[[@LINE+1]];
#pragma omp interop use(object) nowait depend(inout : v[0])
  __atomic_store_n(&released, 1, __ATOMIC_RELEASE);
  sluice_queue queue = NULL;
  double norm = 0;
  EXPECT(sluice_queue_create_from_interop(object, &queue) == SLUICE_SUCCESS);
  // LIBRARIES: library "sluice_dnrm2" task={{[0-9]+}} calls=1;
  EXPECT(sluice_dnrm2(4, v, 1, &norm, queue) == SLUICE_SUCCESS);
  EXPECT(sluice_queue_destroy(queue) == SLUICE_SUCCESS && norm == 2);
  // LIBRARIES: wait "interop" {{.*}} line=[[@LINE+1]];
#pragma omp interop destroy(object)
  // LIBRARIES: wait "queue"
  // LIBRARIES: arrow [[#REGION]] -> [[#REGION+1]]: kernel to order;
  // LIBRARIES-NEXT: arrow [[#REGION+1]] -> [[#REGION+2]]: order to order;
  omp_target_free(v, 0);
}

// CROWD: about "sluice_device" device=0 {{.*}} max_queues=1 default_queues=
// CROWD: construct "target" task=1 device=0 nowait=true data=[{{[0-9]+}}] file=
// CROWD: construct "target" task=2 device=0 nowait=true shared_queue=true
static void crowd(void) {
  int* go = llvm_omp_target_alloc_host(sizeof(int), 0);
  *go = 0;
#pragma omp target nowait is_device_ptr(go)
  await_flag(go, 1);
#pragma omp target nowait
  pause_us(0);
  __atomic_store_n(go, 1, __ATOMIC_RELEASE);
#pragma omp taskwait
  llvm_omp_target_free_host(go, 0);
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  if (strcmp(argv[1], "graph") == 0) graph();
  if (strcmp(argv[1], "memory") == 0) memory();
  if (strcmp(argv[1], "libraries") == 0) libraries();
  if (strcmp(argv[1], "crowd") == 0) crowd();
}
