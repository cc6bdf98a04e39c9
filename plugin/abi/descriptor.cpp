#include "abi/descriptor.h"

#include <algorithm>
#include <span>

#include "abi/loaded_modules.h"

namespace sluice::abi {
namespace {

struct Entry19 {
  void* address;
  const char* name;
  std::uint64_t bytes;
  std::uint32_t flags;
  std::uint32_t data;
};

struct Entry22 {
  std::uint64_t zero;
  std::uint16_t version;
  std::uint16_t language;
  std::uint32_t flags;
  void* address;
  const char* name;
  std::uint64_t bytes;
  std::uint64_t data;
  void* auxiliary;
};

static_assert(sizeof(Entry19) == 32 && sizeof(Entry22) == 56);

constexpr std::uint16_t kOpenMp = 1;
constexpr std::uint32_t kIndirect = 0x08;
constexpr std::uint32_t kRequires = 0x10;
constexpr std::uint64_t kUnifiedSharedMemory = 0x08;

template <class Entry>
std::span<const Entry> entries_as(std::span<const std::byte> table) {
  return {reinterpret_cast<const Entry*>(table.data()), table.size() / sizeof(Entry)};
}

// A `requires` entry of clang 19 also starts with zero, but then has an address where version 1
// and a small language number would be.
bool is_from_clang_22(std::span<const std::byte> table) {
  return table.size() % sizeof(Entry22) == 0 &&
         std::ranges::all_of(entries_as<Entry22>(table), [](const Entry22& entry) {
           return entry.zero == 0 && entry.version == 1 && entry.language < 0x10 &&
                  entry.flags < 0x1000 && entry.name != nullptr;
         });
}

template <class Entry>
void add_entry(const Entry& entry, Program& program) {
  if ((entry.flags & kRequires) != 0) {
    if ((entry.data & kUnifiedSharedMemory) != 0) {
      program.unsupported = "requires unified_shared_memory, which Sluice does not offer";
    }
  } else if ((entry.flags & kIndirect) != 0) {
    program.unsupported = "has indirect device functions, which Sluice does not offer";
  } else if (entry.bytes == 0) {
    program.regions.push_back({.id = entry.address, .name = entry.name});
  } else {
    program.variables.push_back({.host = entry.address, .bytes = entry.bytes, .name = entry.name});
  }
}

}  // namespace

Program read_program(const Descriptor& descriptor) {
  Program program;
  program.file = file_containing(&descriptor);
  for (const DeviceImage& image :
       std::span(descriptor.images, static_cast<std::size_t>(descriptor.image_count))) {
    program.images.emplace_back(image.begin, image.end);
  }
  const std::span table(descriptor.entries_begin, descriptor.entries_end);
  if (is_from_clang_22(table)) {
    for (const Entry22& entry : entries_as<Entry22>(table)) {
      if (entry.language == kOpenMp) add_entry(entry, program);
    }
  } else if (table.size() % sizeof(Entry19) == 0) {
    for (const Entry19& entry : entries_as<Entry19>(table)) add_entry(entry, program);
  } else {
    program.unsupported = "has offload entries of an unknown layout; use clang 19 or 22";
  }
  return program;
}

}  // namespace sluice::abi
