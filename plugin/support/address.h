#pragma once

#include <cstddef>
#include <cstdint>

namespace sluice {

/// Mapping compares and offsets addresses of unrelated objects, which pointers do not allow.
using Address = std::uintptr_t;

inline constexpr std::size_t kPointerBytes = sizeof(void*);

/// False for most small integers and floating-point numbers.
inline bool may_be_address(Address word) { return word >= 0x10000 && word <= Address{1} << 57U; }

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

inline void* pointer_to(Address address) noexcept {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace sluice
