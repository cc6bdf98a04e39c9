// omp_target_memcpy and omp_target_memset, in all their forms.
#include <climits>
#include <vector>

#include "libomp/scheduling.h"
#include "libomp/the_runtime.h"
#include "runtime/exported.h"
#include "runtime/routine.h"
#include "tasks/memory_task.h"
#include "trace/observer.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

/// An omp_depend_t points at its items. The record before them has their number.
using DependObject = const Dependence*;

/// When an operation happens: at once, or as a task behind these dependences.
struct Deferral {
  bool deferred = false;
  int count = 0;
  const DependObject* objects = nullptr;
};

/// One side of a rectangular copy.
struct Array {
  const void* memory;
  const std::size_t* offsets;
  const std::size_t* dimensions;
  int device;
};

std::vector<Dependence> dependences_in(const Deferral& deferral) {
  require_argument(deferral.count == 0 || (deferral.count > 0 && deferral.objects != nullptr),
                   "the list of depend objects is null, or its length is negative");
  std::vector<Dependence> list;
  for (const DependObject items :
       std::span(deferral.objects, static_cast<std::size_t>(deferral.count))) {
    require_argument(items != nullptr, "a depend object is null");
    list.insert(list.end(), items, items + (items - 1)->address);
  }
  return list;
}

void carry_out(const char* routine, const MemoryOperation& operation, const Deferral& deferral) {
  if (!deferral.deferred) {
    const ObservedConstruct observed({routine});
    const check::Construct checked({routine}, false);
    operation.run();
    return;
  }
  const std::vector<Dependence> dependences = dependences_in(deferral);
  schedule({&kNoLocation, libomp().global_thread_num(&kNoLocation), dependences}, "memory task",
           std::make_shared<MemoryTask>(routine, operation));
}

Endpoint endpoint_of(const void* memory, std::size_t offset, int device) {
  return {.device = the_runtime().device_or_host(device),
          .address = static_cast<std::byte*>(pointer_to(address_of(memory) + offset))};
}

int copy(const char* routine, void* to, const void* from, std::size_t bytes, std::size_t to_offset,
         std::size_t from_offset, int to_device, int from_device,
         const Deferral& deferral) noexcept {
  return or_failure(routine, kRoutineFailed, [&] {
    require_argument(bytes == 0 || (to != nullptr && from != nullptr), "a pointer is null");
    require_argument(bytes <= PTRDIFF_MAX, "the length is negative");
    carry_out(routine,
              MemoryOperation::copy(endpoint_of(to, to_offset, to_device),
                                    endpoint_of(from, from_offset, from_device),
                                    {.element_bytes = bytes, .axes = {}}),
              deferral);
    return 0;
  });
}

int copy_rectangle(const char* routine, const Array& to, const Array& from,
                   std::size_t element_bytes, int rank, const std::size_t* volume,
                   const Deferral& deferral) noexcept {
  if (to.memory == nullptr && from.memory == nullptr) return INT_MAX;  // Asks for the highest rank.
  return or_failure(routine, kRoutineFailed, [&] {
    for (const Array& side : {to, from}) {
      require_argument(side.memory != nullptr && side.offsets != nullptr &&
                           side.dimensions != nullptr && volume != nullptr,
                       "a pointer is null");
    }
    require_argument(rank > 0 && element_bytes > 0,
                     "the element size and the number of dimensions must be positive");
    Section section{.element_bytes = element_bytes, .axes = {}};
    section.axes.resize(static_cast<std::size_t>(rank));
    std::size_t to_offset = 0;
    std::size_t from_offset = 0;
    std::size_t to_stride = element_bytes;
    std::size_t from_stride = element_bytes;
    for (std::size_t i = section.axes.size(); i-- > 0;) {
      section.axes[i] = {.count = volume[i], .to_stride = to_stride, .from_stride = from_stride};
      to_offset += to.offsets[i] * to_stride;
      from_offset += from.offsets[i] * from_stride;
      to_stride *= to.dimensions[i];
      from_stride *= from.dimensions[i];
    }
    carry_out(routine,
              MemoryOperation::copy(endpoint_of(to.memory, to_offset, to.device),
                                    endpoint_of(from.memory, from_offset, from.device), section),
              deferral);
    return 0;
  });
}

void* fill(const char* routine, void* memory, int value, std::size_t bytes, int device,
           const Deferral& deferral) noexcept {
  return or_failure<void*>(routine, nullptr, [&] {
    require_argument(bytes <= PTRDIFF_MAX, "the length is negative");
    carry_out(routine,
              MemoryOperation::fill(endpoint_of(memory, 0, device), static_cast<std::byte>(value),
                                    memory == nullptr ? 0 : bytes),
              deferral);
    return memory;
  });
}

}  // namespace

SLUICE_EXPORT int omp_target_memcpy(void* to, const void* from, std::size_t bytes,
                                    std::size_t to_offset, std::size_t from_offset, int to_device,
                                    int from_device) noexcept {
  return copy(__func__, to, from, bytes, to_offset, from_offset, to_device, from_device, {});
}

SLUICE_EXPORT int omp_target_memcpy_async(void* to, const void* from, std::size_t bytes,
                                          std::size_t to_offset, std::size_t from_offset,
                                          int to_device, int from_device, int count,
                                          const DependObject* objects) noexcept {
  return copy(__func__, to, from, bytes, to_offset, from_offset, to_device, from_device,
              {true, count, objects});
}

SLUICE_EXPORT int omp_target_memcpy_rect(void* to, const void* from, std::size_t element_bytes,
                                         int rank, const std::size_t* volume,
                                         const std::size_t* to_offsets,
                                         const std::size_t* from_offsets,
                                         const std::size_t* to_dimensions,
                                         const std::size_t* from_dimensions, int to_device,
                                         int from_device) noexcept {
  return copy_rectangle(__func__, {to, to_offsets, to_dimensions, to_device},
                        {from, from_offsets, from_dimensions, from_device}, element_bytes, rank,
                        volume, {});
}

SLUICE_EXPORT int omp_target_memcpy_rect_async(
    void* to, const void* from, std::size_t element_bytes, int rank, const std::size_t* volume,
    const std::size_t* to_offsets, const std::size_t* from_offsets,
    const std::size_t* to_dimensions, const std::size_t* from_dimensions, int to_device,
    int from_device, int count, const DependObject* objects) noexcept {
  return copy_rectangle(__func__, {to, to_offsets, to_dimensions, to_device},
                        {from, from_offsets, from_dimensions, from_device}, element_bytes, rank,
                        volume, {true, count, objects});
}

SLUICE_EXPORT void* omp_target_memset(void* memory, int value, std::size_t bytes,
                                      int device) noexcept {
  return fill(__func__, memory, value, bytes, device, {});
}

SLUICE_EXPORT void* omp_target_memset_async(void* memory, int value, std::size_t bytes, int device,
                                            int count, const DependObject* objects) noexcept {
  return fill(__func__, memory, value, bytes, device, {true, count, objects});
}
