// Stands in for the GPU libc, whose calls to the host go through this variable.
#include "test.h"

volatile int client __asm__("__llvm_rpc_client");
#pragma omp declare target enter(client)

int main(void) {
  int on_host = 1;
#pragma omp target map(from : on_host)
  {
#ifdef USE_IT
    client = 1;
#endif
    on_host = omp_is_initial_device();
  }
  printf("on the %s\n", on_host ? "host" : "GPU");
}
