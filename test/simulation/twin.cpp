#include "twin.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "kernel.h"

namespace simulated {
namespace {

// Linkers put the table of sections last.
std::vector<std::byte> copy_as_x86_64(const void* image) {
  Elf64_Ehdr header;
  std::memcpy(&header, image, sizeof header);
  const auto* const begin = static_cast<const std::byte*>(image);
  std::vector copy(begin, begin + header.e_shoff + (header.e_shnum * sizeof(Elf64_Shdr)));
  header.e_machine = EM_X86_64;
  header.e_flags = 0;
  std::memcpy(copy.data(), &header, sizeof header);
  return copy;
}

}  // namespace

Twin::Twin(const void* image)
    : image_(copy_as_x86_64(image)), file_(memfd_create("twin", MFD_CLOEXEC)) {
  if (std::cmp_equal(write(file_, image_.data(), image_.size()), image_.size())) {
    library_ = dlopen(path().c_str(), RTLD_LAZY | RTLD_LOCAL);
  }
  link_map* loaded = nullptr;
  if (library_ == nullptr || dlinfo(library_, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0)
    return;
  auto* const base = reinterpret_cast<std::byte*>(loaded->l_addr);  // NOLINT(*-no-int-to-ptr)
  for (const Elf64_Shdr& section : sections()) {
    if (section.sh_type == SHT_DYNSYM) read_exports(section, base);
    if (section.sh_type == SHT_RELA) bind_imports(section, base);
  }
}

Twin::~Twin() {
  if (is_loaded()) dlclose(library_);
  // The loader knows objects by path. If it kept this one, no other image may get that path.
  if (dlopen(path().c_str(), RTLD_LAZY | RTLD_NOLOAD) == nullptr) close(file_);
}

template <class Record>
std::span<const Record> Twin::records(const Elf64_Shdr& section) const {
  return {reinterpret_cast<const Record*>(&image_[section.sh_offset]),
          section.sh_size / sizeof(Record)};
}

std::span<const Elf64_Shdr> Twin::sections() const {
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(image_.data());
  return {reinterpret_cast<const Elf64_Shdr*>(&image_[header.e_shoff]), header.e_shnum};
}

const char* Twin::name_of(const Elf64_Sym& symbol, const Elf64_Shdr& table) const {
  return &records<char>(sections()[table.sh_link])[symbol.st_name];
}

// /proc/self/fd is empty once the main thread has ended.
std::string Twin::path() const { return "/proc/thread-self/fd/" + std::to_string(file_); }

void Twin::read_exports(const Elf64_Shdr& table, std::byte* base) {
  for (const Elf64_Sym& symbol : records<Elf64_Sym>(table)) {
    if (symbol.st_shndx == SHN_UNDEF) continue;
    symbols_[name_of(symbol, table)] = {base + symbol.st_value, symbol.st_size,
                                        ELF64_ST_TYPE(symbol.st_info) == STT_FUNC};
  }
}

// The slots of lazily bound functions stay writable.
void Twin::bind_imports(const Elf64_Shdr& relocations, std::byte* base) const {
  const Elf64_Shdr& table = sections()[relocations.sh_link];
  for (const Elf64_Rela& slot : records<Elf64_Rela>(relocations)) {
    if (ELF64_R_TYPE(slot.r_info) != R_X86_64_JUMP_SLOT) continue;
    const char* const name = name_of(records<Elf64_Sym>(table)[ELF64_R_SYM(slot.r_info)], table);
    if (const Code own = device_library_function(name, library_)) {
      std::memcpy(base + slot.r_offset, static_cast<const void*>(&own), sizeof own);
    }
  }
}

}  // namespace simulated
