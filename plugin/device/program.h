#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "backend/backend.h"

namespace sluice {

/// The offload code of one executable or shared library, whichever compiler built it.
struct Program {
  struct Region {
    const void* id;  // What the compiled code passes to launch it.
    std::string name;
  };
  struct Variable {
    void* host;
    std::size_t bytes;
    std::string name;
  };

  std::string file;  // For messages.
  std::vector<std::span<const std::byte>> images;
  std::vector<Region> regions;
  std::vector<Variable> variables;
  /// Why no device can run it, whatever its images; empty if there is no such reason.
  std::string unsupported;

  /// The image that suits the device best. Throws, saying why, if none does.
  [[nodiscard]] backend::ElfImage image_for(const backend::Backend& device) const;
  [[nodiscard]] bool has_image_for(const backend::Backend& device) const;
  /// Whether an image is for that ELF machine, whatever its version.
  [[nodiscard]] bool targets(unsigned machine) const;
};

}  // namespace sluice
