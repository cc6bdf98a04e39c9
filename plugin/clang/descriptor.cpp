#include "clang/descriptor.h"

#include <algorithm>
#include <span>

#include "runtime/compiler_evidence.h"
#include "runtime/loaded_modules.h"
#include "support/text.h"

namespace sluice {
namespace {

// Up to clang 19.
struct Entry19 {
  void* address;
  const char* name;
  std::uint64_t bytes;
  std::uint32_t flags;
  std::uint32_t data;
};

// From clang 20 on.
struct Entry20 {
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

static_assert(sizeof(Entry19) == 32 && sizeof(Entry20) == 56);

constexpr std::uint16_t kOpenMp = 1;
constexpr std::uint32_t kConstructorOrDestructor = 0x06;
constexpr std::uint32_t kIndirect = 0x08;
constexpr std::uint32_t kRequires = 0x10;
constexpr std::uint32_t kVirtualTable = 0x20;

template <class Entry>
std::span<const Entry> entries_as(std::span<const std::byte> table) {
  return {reinterpret_cast<const Entry*>(table.data()), table.size() / sizeof(Entry)};
}

template <class Entry>
void add_entry(const Entry& entry, Program& program) {
  if ((entry.flags & kRequires) != 0) {
    program.requires_unified_memory |= requires_unified_memory(entry.data);
  } else if ((entry.flags & kIndirect) != 0) {
    program.indirects.push_back({.host = entry.address, .bytes = 0, .name = entry.name});
  } else if ((entry.flags & kConstructorOrDestructor) != 0) {
    program.unsupported =
        concat("has device constructors in the form of clang 17; ", kUseServedCompiler);
  } else if ((entry.flags & kVirtualTable) != 0) {
    program.indirects.push_back({.host = entry.address, .bytes = entry.bytes, .name = entry.name});
  } else if (entry.bytes == 0) {
    program.regions.push_back({.id = entry.address, .name = entry.name});
  } else {
    program.variables.push_back({.host = entry.address, .bytes = entry.bytes, .name = entry.name});
  }
}

// A `requires` entry of clang 19 also starts with zero, but then has an address where version 1
// and a small language number would be.
bool has_entries_of_clang_20(const Descriptor& descriptor) {
  const std::span table(descriptor.entries_begin, descriptor.entries_end);
  return table.size() % sizeof(Entry20) == 0 &&
         std::ranges::all_of(entries_as<Entry20>(table), [](const Entry20& entry) {
           return entry.zero == 0 && entry.version == 1 && entry.language < 0x10 &&
                  entry.flags < 0x1000 && entry.name != nullptr;
         });
}

}  // namespace

Program read_program(const Descriptor& descriptor) {
  Program program;
  program.descriptor = &descriptor;
  program.file = file_containing(&descriptor);
  std::string path;
  for (const LoadedModule& module : loaded_modules()) {
    if (!module.contains(&descriptor)) continue;
    program.begin = module.begin;
    program.end = module.end;
    path = module.path.empty() ? "/proc/self/exe" : module.path;
  }
  for (const DeviceImage& image :
       std::span(descriptor.images, static_cast<std::size_t>(descriptor.image_count))) {
    program.images.emplace_back(image.begin, image.end);
  }
  const std::span table(descriptor.entries_begin, descriptor.entries_end);
  const std::size_t entry_bytes =
      has_entries_of_clang_20(descriptor) ? sizeof(Entry20) : sizeof(Entry19);
  if (!table.empty()) program.compilers = Compilers().with(&CompilerAbi::entry_bytes, entry_bytes);
  identify_compilers(program, path);
  if (entry_bytes == sizeof(Entry20)) {
    for (const Entry20& entry : entries_as<Entry20>(table)) {
      if (entry.language == kOpenMp) add_entry(entry, program);
    }
  } else if (table.size() % sizeof(Entry19) == 0) {
    for (const Entry19& entry : entries_as<Entry19>(table)) add_entry(entry, program);
  } else {
    program.unsupported = concat("has offload entries of an unknown layout; ", kUseServedCompiler);
  }
  return program;
}

}  // namespace sluice
