// Sluice takes the loader's lock through dlsym. If that fails, it says so once and goes on.
//
// UNSUPPORTED: sanitizer
// BUILD: %cc %s -o %t -rdynamic -D_GNU_SOURCE=
// RUN: %run %t 2>&1 | count 0
// RUN: env HIDE_LOCK=1 %run %t 2>&1 | FileCheck %s --implicit-check-not=sluice:
// CHECK: sluice: warning: cannot take the dynamic loader's lock
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

#include "test.h"

void* dlsym(void* handle, const char* name) {
  if (getenv("HIDE_LOCK") && !strcmp(name, "__sluice_loader_lock")) return NULL;
  void* (*const real)(void*, const char*) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
  __attribute__((musttail)) return real(handle, name);  // The result depends on who calls.
}

int main(void) {
  int x = 0;
#pragma omp target map(x)
  ++x;
  EXPECT(x == 1);
}
