// A handle that cannot be made is reported to its caller, and the next one can be.
//
// REQUIRES: cuda
// BUILD: %cc %s -o %t %link_sluice
// RUN: env SLUICE_INJECT_FAULT=create_handle:1 %run %t
#include <sluice/sluice.h>
#include <string.h>

#include "test.h"

int main(void) {
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  EXPECT(sluice_cublas(object) == NULL && strstr(sluice_last_error(), "injected fault"));
  EXPECT(sluice_cublas(object) != NULL);
#pragma omp interop destroy(object)
}
