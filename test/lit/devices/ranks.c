// Each launcher's variables give a rank its default device, its name in messages and its own file.
//
// REQUIRES: host, clang-19
// BUILD: %cc %s -o %t %link_sluice
// DEFINE: %{by_rank} = env SLUICE_DEVICE_BY_RANK=1
// RUN: %{by_rank} OMPI_COMM_WORLD_LOCAL_RANK=1 SLURM_LOCALID=2 %run %t 1
// RUN: %{by_rank} MPI_LOCALRANKID=3 SLURM_LOCALID=0 %run %t 3
// RUN: %{by_rank} SLURM_LOCALID=6 %run %t 2
// RUN: %{by_rank} SLURM_LOCALID=1 OMP_DEFAULT_DEVICE=2 %run %t 2
// RUN: %{by_rank} FLUX_TASK_LOCAL_ID=2 PALS_LOCAL_RANKID=1 SLURM_LOCALID=0 %run %t 2
// RUN: %{by_rank} PALS_LOCAL_RANKID=3 SLURM_LOCALID=0 %run %t 3 2>&1 | count 0
// RUN: %{by_rank} %run %t 0 2>&1 | FileCheck %s --check-prefix=NONE --implicit-check-not=sluice:
// NONE: sluice: warning: SLUICE_DEVICE_BY_RANK finds no launcher, {{.*}} FLUX_TASK_LOCAL_ID
// RUN: env SLURM_LOCALID=1 %run %t 0
//
// DEFINE: %{rank_5} = env SLURM_LOCALID=1 SLURM_PROCID=5 SLURM_STEP_NUM_TASKS=8
// RUN: rm -f %t.Stats*
// RUN: %{rank_5} SLUICE_STATS_FILE=%t.Stats.txt %run %t 0 2>&1 | count 0
// RUN: FileCheck %s --input-file %t.Stats.5.txt
// RUN: %{rank_5} SLUICE_STATS_FILE=%t.Stats/missing %run %t 0 2>&1 | FileCheck %s --check-prefixes=UNWRITABLE,CHECK
// UNWRITABLE: sluice: rank 5: warning: SLUICE_STATS_FILE: cannot write {{.*}}missing.5: No such file
// CHECK: sluice: rank 5: path: fast
// CHECK: sluice: rank 5: regions: 4
// RUN: env FLUX_TASK_LOCAL_ID=0 FLUX_TASK_RANK=0 FLUX_JOB_SIZE=2 SLUICE_STATS=1 %run %t 0 2>&1 | grep 'rank 0: path'
// RUN: env PALS_LOCAL_RANKID=0 PALS_RANKID=7 PALS_LOCAL_SIZE=1 SLUICE_STATS=1 %run %t 0 2>&1 | grep 'rank 7: path'
// RUN: env SLUICE_STATS_FILE=%t.Stats.txt %run %t 0 && grep -x 'sluice: regions: 4' %t.Stats.txt
#include <pthread.h>
#include <sluice/sluice.h>

#include "test.h"

static int wanted;

static void* check(void* result) {
  int by_sluice = -1, used = -1;
  EXPECT(omp_get_default_device() == wanted && !sluice_default_device(&by_sluice) &&
         by_sluice == wanted);
#pragma omp target map(from : used)
  used = omp_get_device_num();
  EXPECT(used == wanted);
  return result;
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  wanted = argv[1][0] - '0';
  check(NULL);
#pragma omp parallel num_threads(2)
  check(NULL);
  pthread_t thread;
  EXPECT(!pthread_create(&thread, NULL, check, NULL) && !pthread_join(thread, NULL));
  omp_set_default_device(0);
  EXPECT(omp_get_default_device() == 0);
}
