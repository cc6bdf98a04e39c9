// The three interop property getters accept omp_interop_none: they return zero
// or NULL and report omp_irc_empty. Programs rely on this to detect that a
// device could not supply a handle.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  int rc = omp_irc_success;
#pragma omp target
  {
  }
  EXPECT(omp_get_interop_int(omp_interop_none, omp_ipr_fr_id, &rc) == 0);
  EXPECT(rc == omp_irc_empty);
  rc = omp_irc_success;
  EXPECT(omp_get_interop_ptr(omp_interop_none, omp_ipr_targetsync, &rc) == NULL);
  EXPECT(rc == omp_irc_empty);
  rc = omp_irc_success;
  EXPECT(omp_get_interop_str(omp_interop_none, omp_ipr_fr_name, &rc) == NULL);
  EXPECT(rc == omp_irc_empty);
  return 0;
}
