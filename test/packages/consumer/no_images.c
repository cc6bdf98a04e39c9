// Like a program whose regions are all in libraries: only its joins need Sluice.
#include <omp.h>

int main(void) {
#pragma omp taskwait
  return omp_get_thread_num();
}
