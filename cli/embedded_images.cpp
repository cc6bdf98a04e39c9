#include "cli/embedded_images.h"

#include <cstdint>

#include "backend/elf_image.h"
#include "backend/image_bytes.h"
#include "support/error.h"
#include "support/processor.h"

namespace sluice::cli {
namespace {

using backend::ElfImage;
using backend::kWrapperMagic;
using namespace backend::image_bytes;

// Clang puts each image in a wrapper, whose offsets count from its own start.
struct WrapperHeader {
  std::uint32_t magic;
  std::uint32_t version;
  std::uint64_t bytes;
  std::uint64_t entry_offset;
  std::uint64_t entry_bytes;
};

struct WrapperEntry {
  std::uint16_t format;
  std::uint16_t language;
  std::uint32_t flags;
  std::uint64_t properties_offset;
  std::uint64_t property_count;
  std::uint64_t image_offset;
  std::uint64_t image_bytes;
};

struct Property {
  std::uint64_t key_offset;
  std::uint64_t value_offset;
};

constexpr std::uint16_t kOpenMp = 1;

void require_linked_program(Bytes file) {
  if (!as_text(file).starts_with(ELFMAG)) {
    throw Error("it is not an ELF executable or shared library");
  }
  if (file.size() < sizeof(Elf64_Ehdr)) throw Error("it is truncated or damaged");
  const auto header = read<Elf64_Ehdr>(file, 0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != processor::kElfMachine) {
    throw Error("it is not built for ", processor::kName, ", as this Sluice is");
  }
  if (header.e_type == ET_REL) throw Error("it is an object file; images are made by linking it");
}

/// The part of the file that has the wrappers, with or without other bytes between them.
Bytes part_with_wrappers(Bytes file) {
  try {
    const ElfImage elf(file);
    // Some ways of stripping leave no section table.
    return read<Elf64_Ehdr>(file, 0).e_shnum == 0 ? file : elf.section_named(".llvm.offloading");
  } catch (const Error&) {
    throw Error("it is truncated or damaged");
  }
}

std::string_view target_of(Bytes wrapper, const WrapperEntry& entry) {
  for (std::size_t index = 0; index < entry.property_count; ++index) {
    const auto property =
        read<Property>(wrapper, entry.properties_offset + (index * sizeof(Property)));
    if (string_at(wrapper, property.key_offset) == "triple") {
      return string_at(wrapper, property.value_offset);
    }
  }
  return "unknown target";
}

}  // namespace

std::vector<EmbeddedImage> embedded_images(Bytes file) {
  require_linked_program(file);
  const Bytes part = part_with_wrappers(file);
  std::vector<EmbeddedImage> images;
  for (std::size_t at = as_text(part).find(kWrapperMagic); at != std::string_view::npos;) {
    const auto header = read<WrapperHeader>(part, at);
    if (header.version != 1) {
      throw Error("its images are wrapped in version ", header.version,
                  " of clang's format, which this command cannot read");
    }
    const Bytes wrapper = slice(part, at, header.bytes);
    const auto entry = read<WrapperEntry>(wrapper, header.entry_offset);
    if (entry.language == kOpenMp) {
      images.push_back({.target = target_of(wrapper, entry),
                        .bytes = slice(wrapper, entry.image_offset, entry.image_bytes)});
    }
    at = as_text(part).find(kWrapperMagic, at + wrapper.size());
  }
  return images;
}

}  // namespace sluice::cli
