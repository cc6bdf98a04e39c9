#include "test.h"

int main(void) {
  int on_host = 0;
#pragma omp target data map(tofrom : on_host)
  for (int k = 0; k < 3; ++k) {
#pragma omp target nowait depend(inout : on_host) map(tofrom : on_host)
    on_host += omp_is_initial_device();
#pragma omp taskwait
  }
  printf("%d regions ran on the host\n", on_host);
}
