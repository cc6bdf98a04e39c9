#include <sluice/sluice.h>
#include <stdio.h>

int main(void) {
  int x = 20;
#pragma omp target nowait map(tofrom : x)
  x += 22;
#pragma omp taskwait
  printf("%d with Sluice %s\n", x, sluice_version());
}
