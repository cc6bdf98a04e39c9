#pragma once

#include <cstdint>

#include "support/error.h"

/// The running commentary behind LIBOMPTARGET_INFO.
namespace sluice::info {

/// The bits are those of LLVM's runtime.
enum class Topic : std::uint32_t {
  constructs = 0x01,
  found_mappings = 0x02,
  table = 0x04,
  mapping_changes = 0x08,
  launches = 0x10,
  transfers = 0x20,
  absent_items = 0x40,
};

[[nodiscard]] bool wanted(Topic topic);

/// Overrides the environment from now on.
void set_topics(std::uint32_t bits);

/// Prints what `describe` returns, which is only called if the topic is wanted.
template <class Describe>
void report(Topic topic, int device, const Describe& describe) {
  if (wanted(topic)) [[unlikely]] {
    inform(concat("device ", device, ": ", describe()));
  }
}

}  // namespace sluice::info
