// A rank's default device is not put in the environment, which child processes would inherit, and
// leaves libomp's other settings as they were. `sluice run` asks for more channels under a trace.
//
// REQUIRES: host
// DEFINE: %{both} = env SLURM_LOCALID=1 sh -c '%run %t 0 > %t.plain && SLUICE_DEVICE_BY_RANK=1 %run %t 1 > %t.rank 2>&1 && diff %t.plain %t.rank'
// RUN: %{both}
// RUN: env OMP_PROC_BIND=spread,close OMP_NUM_THREADS=3,2 OMP_SCHEDULE=guided,7 %{both}
// RUN: env OMP_PLACES=threads OMP_THREAD_LIMIT=5 OMP_MAX_ACTIVE_LEVELS=3 OMP_STACKSIZE=9M %{both}
// RUN: env KMP_AFFINITY=compact KMP_BLOCKTIME=7 OMP_WAIT_POLICY=passive %{both}
//
// DEFINE: %{channels} = printenv CUDA_DEVICE_MAX_CONNECTIONS
// RUN: %if !sanitizer %{ env -u SLUICE_TRACE not %{sluice} run %{channels} %}
// RUN: %if !sanitizer %{ %{sluice} run --trace %t.json %{channels} | grep -x 32 %}
// RUN: %if !sanitizer %{ env SLUICE_TRACE=%t.json %{sluice} run %{channels} | grep -x 32 %}
// RUN: %if !sanitizer %{ env CUDA_DEVICE_MAX_CONNECTIONS=4 %{sluice} run --trace %t.json %{channels} | grep -x 4 %}
#include "test.h"

int main(int argc, char** argv) {
  EXPECT(argc == 2 && omp_get_default_device() == argv[1][0] - '0');
  EXPECT(getenv("OMP_DEFAULT_DEVICE") == NULL);
  omp_sched_t schedule;
  int chunk;
  omp_get_schedule(&schedule, &chunk);
  printf("%d %d %d %d %d %d %d %d %zu\n", omp_get_max_threads(), omp_get_proc_bind(),
         omp_get_num_places(), omp_get_thread_limit(), omp_get_max_active_levels(), schedule, chunk,
         kmp_get_blocktime(), kmp_get_stacksize_s());
#pragma omp parallel for ordered schedule(static, 1)
  for (int i = 0; i < 3; ++i) {
#pragma omp ordered
    printf("%d %d %d %d\n", omp_get_num_threads(), omp_get_place_num(), omp_get_max_threads(),
           omp_get_proc_bind());
  }
#pragma omp target
  {
  }
}
