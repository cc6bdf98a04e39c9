// An option that cannot be used stops the program with one message that names it.
//
// RUN: env SLUICE_MAX_QUEUES=0 not %run %t 2>&1 | FileCheck %s --check-prefix=RANGE --implicit-check-not=sluice:
// RANGE: sluice: error: SLUICE_MAX_QUEUES=0 is not valid: expected a whole number from 1 to 4096
// RUN: env SLUICE_BACKEND=amd not %run %t 2>&1 | FileCheck %s --check-prefix=WORD
// WORD: sluice: error: SLUICE_BACKEND=amd is not valid: expected one of auto, cuda, hsa, host
// RUN: env SLUICE_MAX_QUEUE=2 %run %t 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: sluice: warning: SLUICE_MAX_QUEUE is not an option and is ignored; did you mean SLUICE_MAX_QUEUES?
// NAME: on a device
// RUN: env 'OMP_TARGET_OFFLOAD=Disabled' %run %t 2>&1 | FileCheck %s --check-prefix=OFF --implicit-check-not=sluice:
// OFF: on the host, of 0 devices
#include "test.h"

int main(void) {
  int on_host = -1;
#pragma omp target nowait map(from : on_host)
  on_host = omp_is_initial_device();
#pragma omp taskwait
  printf("on %s, of %d devices\n", on_host ? "the host" : "a device", omp_get_num_devices());
}
