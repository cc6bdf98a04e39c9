// Under a tool, libomp's own wait for dependences aborts on a worker, even in a nested team of one.
//
// UNSUPPORTED: thread
// RUN: %run %t
// RUN: env SLUICE_SCHEDULER=libomp %run %t
#include <omp-tools.h>

#include "test.h"

static void mark_task(ompt_scope_endpoint_t endpoint, ompt_data_t* team, ompt_data_t* task,
                      unsigned threads, unsigned index, int flags) {
  if (endpoint == ompt_scope_begin) task->value = 1;
}

static int start(ompt_function_lookup_t find, int host, ompt_data_t* data) {
  const ompt_set_callback_t set = (ompt_set_callback_t)find("ompt_set_callback");
  return set(ompt_callback_implicit_task, (ompt_callback_t)mark_task) == ompt_set_always;
}

static void stop(ompt_data_t* data) {}

ompt_start_tool_result_t* ompt_start_tool(unsigned version, const char* runtime) {
  static ompt_start_tool_result_t tool = {start, stop, {0}};
  return &tool;
}

int main(void) {
  int counts[2] = {0, 0};
#pragma omp parallel num_threads(2)
  pause_us(1);
#pragma omp parallel num_threads(2)
  {
    int* const own = &counts[omp_get_thread_num()];
#pragma omp parallel num_threads(1)
    {
#pragma omp target nowait map(own[0 : 1]) depend(out : own[0])
      ++*own;
#pragma omp taskwait depend(in : own[0])
      EXPECT(*own == 1);
#pragma omp target nowait map(own[0 : 1])
      ++*own;
#pragma omp barrier
      EXPECT(*own == 2);
    }
  }
}
