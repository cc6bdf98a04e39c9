#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "backend/backend.h"
#include "device/compiler_abi.h"
#include "support/address.h"

namespace sluice {

/// The offload code of one executable or shared library, whichever compiler built it.
struct Program {
  // The names are in the program's own memory.
  struct Region {
    const void* id;  // What the compiled code passes to launch it.
    const char* name;
  };
  struct Variable {
    void* host;
    std::size_t bytes;
    const char* name;
  };
  /// A function or a virtual table that kernels may reach through its host address.
  struct Indirect {
    void* host;
    std::size_t bytes;  // Of a table; 0 for a function.
    const char* name;   // Of a device variable that has its address there.
  };

  const void* descriptor = nullptr;  // What its module registered it by.
  Compilers compilers;               // Those that may have built it.
  std::string file;                  // For messages.
  // Where its host code lies.
  Address begin = 0;
  Address end = 0;
  std::vector<std::span<const std::byte>> images;
  std::vector<Region> regions;
  std::vector<Variable> variables;
  std::vector<Indirect> indirects;
  bool requires_unified_memory = false;
  /// Why no device can run it, whatever its images; empty if there is no such reason.
  std::string unsupported;

  [[nodiscard]] bool contains(const void* code) const {
    return begin <= address_of(code) && address_of(code) < end;
  }

  /// The image that suits the device best. Throws, saying why, if the device cannot run any.
  [[nodiscard]] backend::ElfImage image_for(const backend::Backend& device) const;
  [[nodiscard]] bool has_image_for(const backend::Backend& device) const;
  /// Whether an image is for that ELF machine, whatever its version and form.
  [[nodiscard]] bool targets(unsigned machine) const;
};

}  // namespace sluice
