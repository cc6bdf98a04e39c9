// A plain C program with no target region: its devices, its memory, its faults and its end.
//
// REQUIRES: clang-19
// BUILD: %plain_cc %s -o %t
// RUN: env -u SLUICE_BACKEND SLUICE_STATS=1 %run %t exit 2>&1 | FileCheck %s --check-prefix=EXIT
// EXIT: ran before the exit handler
// EXIT: sluice: calls on queues: 1
//
// RUN: %run %t exit_later | FileCheck %s --check-prefix=LATER
// LATER: ran before the exit handler
//
// RUN: %if !sanitizer %{ %run %t exit_inside %}
// RUN: %run %t no_library
// RUN: %run %t fork 2>&1 | FileCheck %s --check-prefix=FORK
// FORK: sluice_daxpy: a forked child cannot offload
//
// RUN: env SLUICE_INJECT_FAULT=allocate:2+ %run %t no_memory 2>&1 | FileCheck %s --check-prefix=MEMORY
// MEMORY: sluice: warning: call 1 of the queue, sluice_dpotrf: device 0 is out of pinned memory
// MEMORY: sluice: warning: call 2 of the queue, sluice_dpotrf: device 0 is out of pinned memory
// MEMORY: returned: call 1 of the queue, sluice_dpotrf: {{.*}}; 1 more failed after it
//
// The heap would include the simulated driver's.
// RUN: %if !sanitizer && !simulated %{ %exact_heap env SLUICE_MAX_PENDING=64 %run %t flat %}
#include <malloc.h>
#include <sluice/events.h>
#include <string.h>
#include <sys/wait.h>

#include "test.h"

static int ran;

static void run_slowly(void* interop, void* data) {
  (void)interop, (void)data;
  usleep(20000);
  ran = 1;
}

static void end_process(void* interop, void* data) {
  (void)interop, (void)data;
  exit(0);
}

static void at_exit(void) { puts(ran ? "ran before the exit handler" : "was lost"); }

static int has_library(void) {
  FILE* const maps = fopen("/proc/self/maps", "r");
  EXPECT(maps);
  int found = 0;
  for (char line[512]; fgets(line, sizeof line, maps);)
    found |= strstr(line, "blas") || strstr(line, "lapack");
  fclose(maps);
  return found;
}

static size_t heap_bytes(void) {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

// Nothing but the last call ever waits for the queue.
static void stay_flat(sluice_queue queue, double* memory) {
  enum { kProblems = 50, kRounds = 1000 };
  double ones[kProblems];
  int infos[kProblems];
  for (int k = 0; k < kProblems; ++k) ones[k] = 1;
  EXPECT(!sluice_memcpy(memory, ones, sizeof ones, queue));
  size_t early = 0;
  for (int round = 0; round < kRounds; ++round) {
    if (round == kRounds / 10) early = heap_bytes();
    for (int k = 0; k < kProblems; ++k)
      EXPECT(!sluice_dpotrf('L', 1, memory + k, 1, infos + k, queue));
  }
  EXPECT(heap_bytes() < early + (512 << 10));
  sluice_event event = NULL;
  EXPECT(!sluice_event_create(&event) && !sluice_call(run_slowly, NULL, queue));
  for (int k = 0; k < 5000; ++k)
    EXPECT(!sluice_event_record(event, queue) && heap_bytes() < early + (1 << 20));
  EXPECT(!sluice_event_destroy(event));
  EXPECT(!sluice_queue_synchronize(queue));
}

static void lack_memory(sluice_queue queue, double* memory) {
  int on_host = 0;
  int* const on_device = (int*)(memory + 1);
  EXPECT(!sluice_dpotrf('L', 1, memory, 1, &on_host, queue));
  EXPECT(!sluice_dpotrf('U', 1, memory, 1, on_device, queue));
  EXPECT(!sluice_call(run_slowly, NULL, queue));
  EXPECT(sluice_queue_synchronize(queue) == SLUICE_DEVICE_FAILURE && ran);
  fprintf(stderr, "returned: %s\n", sluice_last_error());
  // On a GPU, there is no pinned memory to read the second through.
  EXPECT(on_host == -1 && (strcmp(getenv("SLUICE_BACKEND"), "host") != 0 || *on_device == -1));
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  const int ends_early = !strcmp(argv[1], "exit") || !strcmp(argv[1], "exit_later");
  // As a library's would be, the second is registered only when there are devices.
  if (!strcmp(argv[1], "exit_later")) EXPECT(omp_get_num_devices() > 0);
  if (ends_early) atexit(at_exit);
  if (!strcmp(argv[1], "no_library")) {
    omp_target_free(omp_target_alloc(1, 0), 0);
    EXPECT(!has_library());
  }
  sluice_queue queue = NULL;
  EXPECT(!sluice_queue_create(0, &queue) && omp_get_num_devices() > 0 && has_library());
  if (ends_early) return sluice_call(run_slowly, NULL, queue);

  if (!strcmp(argv[1], "exit_inside")) {
    EXPECT(!sluice_call(end_process, NULL, queue));
    return 1 + (int)sluice_queue_synchronize(queue);
  }

  double* const memory = omp_target_alloc(1024, 0);
  if (!strcmp(argv[1], "flat")) stay_flat(queue, memory);
  if (!strcmp(argv[1], "no_memory")) lack_memory(queue, memory);
  if (!strcmp(argv[1], "fork")) {
    if (fork() == 0) _exit(sluice_daxpy(1, 1, memory, 1, memory + 1, 1, queue));
    int status = 0;
    EXPECT(wait(&status) > 0 && WEXITSTATUS(status) == SLUICE_DEVICE_FAILURE);
  }
  EXPECT(!sluice_queue_destroy(queue));
  omp_target_free(memory, 0);
}
