// Offload code that shows if it is ever loaded.
#include <stdio.h>

__attribute__((constructor)) static void announce(void) { puts("the program ran"); }

int main(void) {
  int status = 1;
#pragma omp target map(from : status)
  status = 0;
  return status;
}
