// A program keeps what it has put in its own pointer to a clock, and its `operator new` may read
// one.
//
// UNSUPPORTED: sanitizer
// BUILD: %cxx %s -o %t
// BUILD: %cxx %s -DREPLACES_NEW -o %t.new
// RUN: %ahead %run %t
// RUN: %ahead %run %t.new 2>&1 | FileCheck %s --check-prefix=%{device}
// host: sluice: constructs run ahead: 2001
// cuda: sluice: run-ahead was off because: {{.*}} replaces malloc or operator new
// hsa: sluice: run-ahead was off because: {{.*}} replaces malloc or operator new
#include <dlfcn.h>

#include <ctime>

#include "test.h"

#if defined(REPLACES_NEW) && !defined(__NVPTX__) && !defined(__AMDGPU__)
void* operator new(std::size_t bytes) {
  EXPECT(std::time(nullptr) > 0);
  return std::malloc(bytes);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
#endif

namespace {

std::time_t (*volatile now)(std::time_t*) = std::time;
std::time_t frozen_time(std::time_t* /*unused*/) { return 42; }

}  // namespace

int main() {
  now = frozen_time;
  EXPECT(dlopen("libresolv.so.2", RTLD_NOW) != nullptr);  // Sluice looks at all modules again.
  int count = 0;
#pragma omp target data map(tofrom : count)
  for (int region = 0; region < 2000; ++region) {
#pragma omp target map(count)
    ++count;
    if (region % 100 == 50) usleep(1000);  // Another thread sends the buffered launches.
  }
  EXPECT(count == 2000 && now(nullptr) == 42);
}
