// An object that a kernel constructs has the device's virtual functions. Clang 22 also lists the
// tables for the runtime, so that the GPU can look them up by their host address.
//
// BUILD: %cxx %s -o %t -Wno-openmp-mapping
// RUN: %run %t
#include <cstring>

#include "test.h"

#pragma omp begin declare target
struct Shape {
  virtual int corners() { return 0; }
};

struct Square : Shape {
  int corners() override { return omp_is_initial_device() ? -4 : 4; }
};

inline void* operator new(size_t /*bytes*/, Shape* place, int /*tag*/) { return place; }

#ifdef __NVPTX__
extern "C" void* __llvm_omp_indirect_call_lookup(void* host);
#endif
#pragma omp end declare target

int main() {
  Square on_host;
  unsigned long host_table = 0;
  std::memcpy(&host_table, static_cast<void*>(&on_host), sizeof host_table);
  auto* const shape = static_cast<Shape*>(omp_target_alloc(sizeof(Square), 0));
  Square* square = nullptr;  // Mapping a pointer to the class is what gets its table listed.
#pragma omp target is_device_ptr(shape) map(square)
  square = new (shape, 0) Square;
  EXPECT(square == shape);

  int corners = 0;
  int found = 1;
#pragma omp target is_device_ptr(shape) map(tofrom : corners, found)
  {
    corners = shape->corners();
#if defined(__NVPTX__) && __clang_major__ >= 22
    found = __llvm_omp_indirect_call_lookup((void*)host_table) == *(void**)shape;
#else
    found = host_table != 0;
#endif
  }
  EXPECT(corners == 4 && found && on_host.corners() == -4);

#if __clang_major__ >= 23
  // Its kernels look the table up by themselves, so an object of the host's works too.
  Shape* const mapped = &on_host;
#pragma omp target map(to : on_host) map(from : corners)
  corners = mapped->corners();
  EXPECT(corners == 4);
#endif
}
