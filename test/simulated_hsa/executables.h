#pragma once

#include <memory>
#include <vector>

#include "../simulation/kernel.h"
#include "../simulation/twin.h"
#include "agent.h"

namespace simulated {

struct Executable;

/// A kernel as the metadata of its amdgcn image describes it, with its twin.
struct Kernel {
  struct Argument {
    std::string kind;
    std::size_t offset;
    std::size_t bytes;
  };

  std::string name;
  std::vector<Argument> arguments;
  std::uint32_t argument_bytes;
  std::uint32_t shared_bytes;
  std::uint32_t stack_bytes;
  std::uint32_t most_threads;
  bool has_dynamic_stack;
  Code twin =
      nullptr;  // The constructors and destructors have none, as the loader runs the twin's.
  Executable* executable = nullptr;
};

struct Executable {
  std::vector<std::byte> memory;  // The image's segments.
  std::unique_ptr<Twin> twin;
  std::vector<std::uint64_t> kernels;
  std::map<std::string, std::uint64_t> symbols;
  const DeviceEnvironment* environment = nullptr;
  bool is_frozen = false;
  bool awaits_constructors = false;
  int unfinished_packets = 0;
};

}  // namespace simulated
