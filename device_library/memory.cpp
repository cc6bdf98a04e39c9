// Local variables that threads may share, dynamic shared memory, and OpenMP's allocators.
#include "partition.h"
#include "stack.h"

extern "C" {
alignas(16) extern char __attribute__((address_space(3))) __sluice_dynamic_shared[];
}

namespace sluice {
namespace {

// NOLINTNEXTLINE(*-cstyle-cast): it changes the address space.
char* own_stack_bytes() { return (char*)stacks.bytes[own_stack()]; }

/// An `omp_allocator_handle_t`. All take from the heap, so a handle that the program has made only
/// records an alignment: it is that number, shifted past the handles that OpenMP defines.
using Allocator = uintptr_t;
constexpr uint32_t kAlignmentShift = 16;
constexpr Allocator kDefaultAllocator = 1;

struct Trait {
  static constexpr int32_t kAlignment = 2;

  int32_t key;
  uintptr_t value;
};

/// Lies just before an allocation.
struct alignas(16) AllocationHeader {
  void* from_heap;
  size_t bytes;
};

AllocationHeader& header_of(void* memory) { return static_cast<AllocationHeader*>(memory)[-1]; }

}  // namespace

// The optimiser replaces most of these calls by ordinary variables.
SLUICE_ENTRY void* __kmpc_alloc_shared(size_t bytes) {
  const size_t units = bytes > 0 ? ((bytes - 1) / kStackAlignment) + 1 : 1;
  if (has_stack(state())) {
    const size_t height = stack_heights[own_stack()];
    if (height + units <= kStackBytes / kStackAlignment) {
      stack_heights[own_stack()] = static_cast<uint16_t>(height + units);
      return own_stack_bytes() + (height * kStackAlignment);
    }
  }
  return take_from_heap(units * kStackAlignment);
}

SLUICE_ENTRY void __kmpc_free_shared(void* memory, size_t /*bytes*/) {
  if (!has_stack(state())) return free(memory);
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(memory) - reinterpret_cast<uintptr_t>(own_stack_bytes());
  if (offset >= kStackBytes) return free(memory);
  stack_heights[own_stack()] = static_cast<uint16_t>(offset / kStackAlignment);
}

SLUICE_ENTRY void* llvm_omp_target_dynamic_shared_alloc() {
  return (void*)__sluice_dynamic_shared;  // NOLINT(*-cstyle-cast): it changes the address space.
}

SLUICE_ENTRY Allocator omp_init_allocator(uintptr_t /*space*/, int count, const Trait* traits) {
  uintptr_t alignment = 1;
  for (int index = 0; index < count; ++index) {
    if (traits[index].key == Trait::kAlignment) alignment = traits[index].value;
  }
  return alignment << kAlignmentShift;
}
SLUICE_ENTRY void omp_destroy_allocator(Allocator /*allocator*/) {}
SLUICE_ENTRY void omp_set_default_allocator(Allocator /*allocator*/) {}
SLUICE_ENTRY Allocator omp_get_default_allocator() { return kDefaultAllocator; }

SLUICE_LONG_ENTRY void* omp_aligned_alloc(size_t alignment, size_t bytes, Allocator allocator) {
  if (allocator >> kAlignmentShift > alignment) alignment = allocator >> kAlignmentShift;
  if (alignment < sizeof(AllocationHeader)) alignment = sizeof(AllocationHeader);
  // The heap aligns as the header does, so this leaves room for the header before any result.
  size_t all_bytes = 0;
  if (bytes == 0 || __builtin_add_overflow(bytes, alignment, &all_bytes)) return nullptr;
  auto* const from_heap = static_cast<char*>(malloc(all_bytes));
  if (from_heap == nullptr) return nullptr;
  void* const memory = __builtin_align_down(from_heap + alignment, alignment);
  header_of(memory) = {from_heap, bytes};
  return memory;
}

SLUICE_ENTRY void* omp_alloc(size_t bytes, Allocator allocator) {
  return omp_aligned_alloc(1, bytes, allocator);
}

SLUICE_ENTRY void omp_free(void* memory, Allocator /*allocator*/) {
  if (memory != nullptr) free(header_of(memory).from_heap);
}

SLUICE_ENTRY void* omp_aligned_calloc(size_t alignment, size_t count, size_t size,
                                      Allocator allocator) {
  const size_t bytes = saturated_product(count, size);
  void* const memory = omp_aligned_alloc(alignment, bytes, allocator);
  if (memory != nullptr) __builtin_memset(memory, 0, bytes);
  return memory;
}

SLUICE_ENTRY void* omp_calloc(size_t count, size_t size, Allocator allocator) {
  return omp_aligned_calloc(1, count, size, allocator);
}

SLUICE_ENTRY void* omp_realloc(void* old, size_t bytes, Allocator allocator,
                               Allocator old_allocator) {
  void* const memory = omp_alloc(bytes, allocator);
  if (old == nullptr || (memory == nullptr && bytes > 0)) return memory;
  __builtin_memcpy(memory, old, smaller(bytes, header_of(old).bytes));
  omp_free(old, old_allocator);
  return memory;
}

// The compilers call these for the `allocate` and `uses_allocators` clauses.

SLUICE_ENTRY void* __kmpc_aligned_alloc(uint32_t /*thread*/, size_t alignment, size_t bytes,
                                        Allocator allocator) {
  void* const memory = omp_aligned_alloc(alignment, bytes, allocator);
  if (memory == nullptr && bytes > 0) fail_for_heap();
  return memory;
}
SLUICE_ENTRY void* __kmpc_alloc(uint32_t thread, size_t bytes, Allocator allocator) {
  return __kmpc_aligned_alloc(thread, 1, bytes, allocator);
}
SLUICE_ENTRY void __kmpc_free(uint32_t /*thread*/, void* memory, Allocator allocator) {
  omp_free(memory, allocator);
}
SLUICE_ENTRY Allocator __kmpc_init_allocator(uint32_t /*thread*/, uintptr_t space, int count,
                                             const Trait* traits) {
  return omp_init_allocator(space, count, traits);
}
SLUICE_ENTRY void __kmpc_destroy_allocator(uint32_t /*thread*/, Allocator /*allocator*/) {}

}  // namespace sluice
