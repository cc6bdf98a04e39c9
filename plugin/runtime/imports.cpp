#include "runtime/imports.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>

namespace sluice {
namespace {

using processor::kCallRelocation;
using processor::kPointerRelocation;
using processor::kTableRelocation;

std::size_t page_bytes() { return static_cast<std::size_t>(getpagesize()); }
Address page_of(Address address) { return address / page_bytes() * page_bytes(); }

}  // namespace

Imports::Imports(const LoadedModule& module) : base_(module.base) {
  for (const ElfW(Phdr) & segment : module.segments) {
    const Address begin = base_ + segment.p_vaddr;
    if (segment.p_type == PT_DYNAMIC) {
      read_dynamic_section(static_cast<const ElfW(Dyn)*>(pointer_to(begin)));
    } else if (segment.p_type == PT_GNU_RELRO) {
      sealed_begin_ = page_of(begin);
      sealed_end_ = page_of(begin + segment.p_memsz);
    }
  }
}

void Imports::read_dynamic_section(const ElfW(Dyn) * entries) {
  std::array<std::size_t, DT_NUM> values{};
  for (; entries->d_tag != DT_NULL; ++entries) {
    if (entries->d_tag < DT_NUM)
      values[static_cast<std::size_t>(entries->d_tag)] = entries->d_un.d_val;
    is_symbolic_ |= entries->d_tag == DT_SYMBOLIC;
  }
  is_symbolic_ |= (values[DT_FLAGS] & DF_SYMBOLIC) != 0;
  // The loader relocates these entries only where the dynamic section is writable.
  const auto table = [&](std::size_t tag) {
    return pointer_to(values[tag] < base_ ? base_ + values[tag] : values[tag]);
  };
  const auto relocations = [&](std::size_t tag, std::size_t size_tag) {
    return Relocations(static_cast<const ElfW(Rela)*>(table(tag)),
                       values[size_tag] / sizeof(ElfW(Rela)));
  };
  names_ = {static_cast<const char*>(table(DT_STRTAB)), values[DT_STRSZ]};
  symbols_ = static_cast<const ElfW(Sym)*>(table(DT_SYMTAB));
  of_calls_ = relocations(DT_JMPREL, DT_PLTRELSZ);
  of_data_ = relocations(DT_RELA, DT_RELASZ);
}

// Every start searches all modules' names, and `find` stops at each of their many underscores.
bool Imports::mentions(std::string_view text) const {
  return memmem(names_.data(), names_.size(), text.data(), text.size()) != nullptr;
}

std::vector<std::string_view> Imports::names_with_prefix(std::string_view prefix) const {
  std::vector<std::string_view> found;
  for (std::size_t at = 0; at < names_.size();) {
    const std::string_view name = &names_[at];
    if (name.starts_with(prefix)) found.push_back(name);
    at += name.size() + 1;
  }
  return found;
}

std::vector<void**> Imports::slots_of(std::string_view function) const {
  std::vector<void**> slots;
  if (!mentions(function)) return slots;
  for (const Relocations relocations : {of_calls_, of_data_}) {
    for (const ElfW(Rela) & relocation : relocations) {
      const auto type = ELF64_R_TYPE(relocation.r_info);
      if (type != kCallRelocation && type != kTableRelocation) continue;
      if (function == &names_[symbols_[ELF64_R_SYM(relocation.r_info)].st_name])
        slots.push_back(static_cast<void**>(pointer_to(base_ + relocation.r_offset)));
    }
  }
  return slots;
}

void Imports::for_each_function(const std::function<void(const Function&)>& visit) const {
  for (const Relocations relocations : {of_calls_, of_data_}) {
    for (const ElfW(Rela) & relocation : relocations) {
      const auto type = ELF64_R_TYPE(relocation.r_info);
      if (type != kCallRelocation && type != kTableRelocation && type != kPointerRelocation)
        continue;
      const ElfW(Sym)& symbol = symbols_[ELF64_R_SYM(relocation.r_info)];
      const bool is_function = type == kCallRelocation || ELF64_ST_TYPE(symbol.st_info) == STT_FUNC;
      if (!is_function || symbol.st_shndx != SHN_UNDEF) continue;
      visit({.name = &names_[symbol.st_name],
             .slot = static_cast<void**>(pointer_to(base_ + relocation.r_offset)),
             .is_variable = type == kPointerRelocation});
    }
  }
}

bool Imports::try_redirect(void** slot, void* function) const {
  const Address page = page_of(address_of(static_cast<void*>(slot)));
  const bool is_sealed = sealed_begin_ <= page && page < sealed_end_;
  if (is_sealed && mprotect(pointer_to(page), page_bytes(), PROT_READ | PROT_WRITE) != 0)
    return false;
  // Release: other threads may be calling through it.
  std::atomic_ref(*slot).store(function, std::memory_order_release);
  if (is_sealed) mprotect(pointer_to(page), page_bytes(), PROT_READ);
  return true;
}

}  // namespace sluice
