// A program that has an image but no OpenMP, as under -foffload-via-llvm, needs no libomp.
// UNSUPPORTED: sanitizer, simulated
// BUILD: %plain_image %S/../launch/Inputs/plain_kernel.c -o %t.image
// BUILD: clang-19 -fopenmp -c -D_GNU_SOURCE -I%S/../include %s -o %t.o && clang-19 %t.o %link_sluice -o %t
// RUN: %run %t %t.image
#include <dlfcn.h>

#include "by_hand.h"

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  register_kernel(argv[1], "add_one");
  void* const memory = llvm_omp_target_alloc_device(8, 0);
  EXPECT(memory != NULL);
  llvm_omp_target_free_device(memory, 0);
  EXPECT(dlopen("libomp.so.5", RTLD_NOW | RTLD_NOLOAD) == NULL);
}
