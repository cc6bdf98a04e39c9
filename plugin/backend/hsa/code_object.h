// A *code object* is AMD's name for a device image.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "backend/elf_image.h"
#include "backend/operation.h"

namespace sluice::backend::hsa {

/// What the metadata of a code object says of one kernel.
struct KernelLayout {
  /// An argument that Sluice has to supply. It leaves those that are not listed zero.
  struct Hidden {
    enum class Kind : std::uint8_t { teams, threads, dimensions, shared_bytes };

    Kind kind;
    std::size_t dimension;
    std::size_t offset;
    std::size_t bytes;
  };

  /// Fills `block`, which has `block_bytes`.
  void write_arguments(const Launch& launch, std::byte* block) const;

  std::string descriptor;  // The name of the symbol that a packet points to.
  std::uint32_t block_bytes = 0;
  std::uint32_t explicit_bytes = 0;
  std::vector<Hidden> hidden;
  std::uint32_t shared_bytes = 0;
  std::uint32_t stack_bytes = 0;
  bool has_dynamic_stack = false;
  std::uint32_t max_threads = 0;
  std::uint16_t registers = 0;
};

/// By the kernel's name. Throws if the version is not 5 or 6, or if the metadata is damaged.
std::map<std::string, KernelLayout> read_kernels(const ElfImage& image);

/// As Backend::fit, for a GPU with that processor and those features.
unsigned fit(const ElfImage& image, std::string_view target);

/// How many dimensions a packet has to name.
std::uint16_t dimensions_of(const Geometry& geometry);

}  // namespace sluice::backend::hsa
