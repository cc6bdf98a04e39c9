#pragma once

#include "../plugin/device/environments.h"

/// The numbers and variables that the library shares with the compilers and with the runtime.
namespace sluice {

/// A place in the source. The library does not read it.
using Location = const void*;

// The bits of a kernel's mode. The optimiser sets the second when it converts a generic kernel.
inline constexpr uint8_t kGenericMode = 1;
inline constexpr uint8_t kSpmdMode = 2;

/// A loop's schedule, as the compilers pass it.
class ScheduleCode {
 public:
  enum Kind : uint32_t {
    kStaticChunked = 33,
    kStatic = 34,
    kDynamic = 35,
    kGuided = 36,
    kRuntime = 37,
    kAuto = 38,
    kDistributeChunked = 91,
    kDistribute = 92,
    kOverGrid = 93,  // From clang 23, for a combined loop that has no `distribute` of its own.
  };

  explicit ScheduleCode(uint32_t code) : code_(code & kWithoutModifiers) {}

  [[nodiscard]] bool is_ordered() const {
    return code_ >= kStaticChunked + kOrdered && code_ <= kAuto + kOrdered;
  }
  [[nodiscard]] Kind kind() const { return Kind{is_ordered() ? code_ - kOrdered : code_}; }

 private:
  static constexpr uint32_t kOrdered = 32;
  static constexpr uint32_t kWithoutModifiers = (1U << 29U) - 1;

  uint32_t code_;
};

}  // namespace sluice

/// Defines an entry point for each type of loop counter, given its suffix and that type.
#define SLUICE_FOR_EACH_COUNTER(DEFINE) \
  DEFINE(4, int32_t) DEFINE(4u, uint32_t) DEFINE(8, int64_t) DEFINE(8u, uint64_t)

// The runtime writes these two, so they are weak: the optimiser may not assume their values.
#define SLUICE_SET_BY_RUNTIME [[gnu::used, gnu::retain, gnu::weak, gnu::visibility("protected")]]
extern "C" {
[[clang::loader_uninitialized]] SLUICE_SET_BY_RUNTIME sluice::DeviceEnvironment
    __attribute__((address_space(4))) __omp_rtl_device_environment;
/// Not zero if each launch has a reduction record for every team.
SLUICE_SET_BY_RUNTIME uint32_t __sluice_record_for_each_team;
}
