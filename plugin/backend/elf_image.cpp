#include "backend/elf_image.h"

#include <algorithm>
#include <array>

#include "backend/image_bytes.h"
#include "support/error.h"
#include "support/processor.h"

namespace sluice::backend {
namespace {

using namespace image_bytes;

// ptxas 13 moved the architecture from bits 0-7 of the flags to bits 8-15, under a new OS ABI.
constexpr unsigned char kCudaOsAbiSince13 = 0x41;

// How ptxas 12 marks a target such as sm_90a in the flags, under the old and the new OS ABI.
constexpr Elf64_Word kOldSpecificFlag = 0x800;
constexpr Elf64_Word kSpecificFlag = 0x8;

enum class CudaAttribute : std::uint8_t {
  is_architecture_specific = 0x09,  // In .nv.compat, from ptxas 13 on.
  frame_bytes = 0x11,               // In .nv.info, with a FunctionValue.
  stack_bytes = 0x12,      // In .nv.info, with a kernel's FunctionValue; all ones if unknown.
  parameter_bytes = 0x19,  // In .nv.info.KERNEL, unless it has no parameters.
};

struct FunctionValue {
  std::uint32_t symbol;
  std::uint32_t value;
};

/// Calls `visit(attribute, value, data)` for each in a section of attributes.
void for_each_attribute(Bytes attributes, const auto& visit) {
  struct Header {
    std::uint8_t format;
    CudaAttribute attribute;
    std::uint16_t value;
  };
  constexpr std::uint8_t kValueIsLength = 4;  // Of data that follows.
  for (std::size_t at = 0; at + sizeof(Header) <= attributes.size();) {
    const auto header = read<Header>(attributes, at);
    const Bytes rest = attributes.subspan(at + sizeof(Header));
    const std::size_t length = header.format == kValueIsLength ? header.value : 0;
    visit(header.attribute, header.value, rest.first(std::min(length, rest.size())));
    at += sizeof(Header) + length;
  }
}

/// Its value in a section of attributes, or zero.
std::uint16_t value_in(Bytes attributes, CudaAttribute wanted) {
  std::uint16_t found = 0;
  for_each_attribute(attributes, [&](CudaAttribute attribute, std::uint16_t value, Bytes data) {
    if (attribute == wanted && data.empty()) found = value;
  });
  return found;
}

/// The processor, and each feature that the image needs to be on or off.
std::string amd_target(Elf64_Word flags) {
  constexpr auto kProcessors = std::to_array<std::pair<Elf64_Word, const char*>>(
      {{0x2c, "900"},  {0x2d, "902"},  {0x2e, "904"},  {0x2f, "906"},  {0x30, "908"},
       {0x31, "909"},  {0x3f, "90a"},  {0x32, "90c"},  {0x40, "940"},  {0x4b, "941"},
       {0x4c, "942"},  {0x4f, "950"},  {0x33, "1010"}, {0x34, "1011"}, {0x35, "1012"},
       {0x42, "1013"}, {0x36, "1030"}, {0x37, "1031"}, {0x38, "1032"}, {0x39, "1033"},
       {0x3e, "1034"}, {0x3d, "1035"}, {0x45, "1036"}, {0x41, "1100"}, {0x46, "1101"},
       {0x47, "1102"}, {0x44, "1103"}, {0x43, "1150"}, {0x4a, "1151"}, {0x55, "1152"},
       {0x58, "1153"}, {0x48, "1200"}, {0x4e, "1201"}});
  const auto* const known =
      std::ranges::find(kProcessors, flags & 0xffU, [](auto each) { return each.first; });
  std::string text = known != kProcessors.end() ? concat("gfx", known->second)
                                                : concat("amdgcn processor ", flags & 0xffU);
  for (const auto& [feature, shift] : {std::pair(":sramecc", 10U), std::pair(":xnack", 8U)}) {
    const unsigned setting = (flags >> shift) & 3U;  // 0 is absent, 1 either, 2 off and 3 on.
    if (setting >= 2) text += concat(feature, setting == 3 ? '+' : '-');
  }
  return text;
}

}  // namespace

bool is_wrapped(Bytes bytes) { return as_text(bytes).starts_with(kWrapperMagic); }

// Bitcode is a stream of bits, but the target's name is in its plain string table.
std::optional<unsigned> bitcode_machine(Bytes bytes) {
  const std::string_view text = as_text(bytes);
  if (!text.starts_with("BC\xC0\xDE")) return std::nullopt;
  if (text.find("nvptx64-") != std::string_view::npos) return EM_CUDA;
  if (text.find("amdgcn-") != std::string_view::npos) return EM_AMDGPU;
  const bool is_for_host = text.find(concat(processor::kName, '-')) != std::string_view::npos;
  return is_for_host ? processor::kElfMachine : EM_NONE;
}

ElfImage::ElfImage(Bytes bytes) : bytes_(bytes) {
  if (bitcode_machine(bytes)) {
    throw Error(
        "the device image is LLVM bitcode, and Sluice does not serve JIT compilation; "
        "build without -fopenmp-target-jit");
  }
  if (!as_text(bytes).starts_with(ELFMAG)) throw Error("the device image is not an ELF file");
  header_ = read<Elf64_Ehdr>(bytes, 0);
  if (header_.e_ident[EI_CLASS] != ELFCLASS64) throw Error("the device image is not 64-bit");
  // Loaders take only the start of an image, so make sure that they cannot run off its end.
  slice(bytes, header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr));
  const Bytes segments = slice(bytes, header_.e_phoff, header_.e_phnum * sizeof(Elf64_Phdr));
  if ((header_.e_shnum > 0 && header_.e_shentsize != sizeof(Elf64_Shdr)) ||
      (header_.e_phnum > 0 && header_.e_phentsize != sizeof(Elf64_Phdr))) {
    throw Error("the device image is damaged: its tables have entries of the wrong size");
  }
  for (std::size_t at = 0; at < segments.size(); at += sizeof(Elf64_Phdr)) {
    const auto segment = read<Elf64_Phdr>(segments, at);
    slice(bytes, segment.p_offset, segment.p_filesz);
  }
  for (std::size_t index = 0; index < header_.e_shnum; ++index) {
    // Other types may take no room in the file, and processors have some of their own.
    const Elf64_Shdr part = section(index);
    if (part.sh_type != SHT_NULL && part.sh_type != SHT_NOBITS && part.sh_type < SHT_NUM) {
      static_cast<void>(contents(part));
    }
  }
  // Callers choose among images by this, and expect no failure then.
  if (machine() == EM_CUDA) static_cast<void>(is_architecture_specific());
}

unsigned ElfImage::cuda_architecture() const {
  const bool moved = header_.e_ident[EI_OSABI] == kCudaOsAbiSince13;
  return (header_.e_flags >> (moved ? 8U : 0U)) & 0xffU;
}

bool ElfImage::is_architecture_specific() const {
  if (header_.e_ident[EI_OSABI] != kCudaOsAbiSince13)
    return (header_.e_flags & kOldSpecificFlag) != 0;
  return (header_.e_flags & kSpecificFlag) != 0 ||
         value_in(section_named(".nv.compat"), CudaAttribute::is_architecture_specific) != 0;
}

std::string ElfImage::architecture() const {
  switch (machine()) {
    case EM_CUDA:
      return concat("sm_", cuda_architecture(), is_architecture_specific() ? "a" : "");
    case EM_X86_64:
      return "x86_64";
    case EM_AARCH64:
      return "aarch64";
    case EM_AMDGPU:
      return amd_target(header_.e_flags);
    default:
      return concat("ELF machine ", machine());
  }
}

ElfImage::Symbols ElfImage::variables() const {
  Symbols found;
  for (std::size_t index = 0; index < header_.e_shnum; ++index) {
    const Elf64_Shdr table = section(index);
    if (table.sh_type != SHT_SYMTAB) continue;
    const Bytes records = contents(table);
    const Bytes names = contents(section(table.sh_link));
    for (std::size_t at = 0; at + sizeof(Elf64_Sym) <= records.size(); at += sizeof(Elf64_Sym)) {
      const auto symbol = read<Elf64_Sym>(records, at);
      if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT) continue;
      if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx >= SHN_LORESERVE) continue;
      const Elf64_Shdr home = section(symbol.st_shndx);
      found[string_at(names, symbol.st_name)] =
          home.sh_type == SHT_PROGBITS
              ? slice(contents(home), symbol.st_value - home.sh_addr, symbol.st_size)
              : Bytes{};
    }
  }
  return found;
}

ElfImage::ParameterBytes ElfImage::parameter_bytes() const {
  constexpr std::string_view kPrefix = ".nv.info.";
  ParameterBytes found;
  for (std::size_t index = 0; index < header_.e_shnum; ++index) {
    const Elf64_Shdr part = section(index);
    const std::string_view name = name_of(part);
    if (!name.starts_with(kPrefix)) continue;
    found.emplace(name.substr(kPrefix.size()),
                  value_in(contents(part), CudaAttribute::parameter_bytes));
  }
  return found;
}

std::size_t ElfImage::bound_of_unknown_stack() const {
  std::size_t all_frames = 0;
  bool is_unknown = false;
  for_each_attribute(section_named(".nv.info"), [&](CudaAttribute attribute, auto, Bytes data) {
    if (data.size() != sizeof(FunctionValue)) return;
    const std::uint32_t bytes = read<FunctionValue>(data, 0).value;
    if (attribute == CudaAttribute::frame_bytes) all_frames += bytes;
    is_unknown |= attribute == CudaAttribute::stack_bytes && bytes == UINT32_MAX;
  });
  return is_unknown ? all_frames : 0;
}

bool ElfImage::refers_to(std::string_view symbol) const {
  return refers_to_any([&](std::string_view name) { return name == symbol; });
}

// A GPU has only vprintf. Code for the host has all of C's, C++'s and Fortran's libraries.
bool ElfImage::may_print() const {
  if (machine() == EM_CUDA && header_.e_type != ET_DYN) return refers_to("vprintf");
  return refers_to_any([](std::string_view name) {
    if (name.starts_with("__omp_offloading_") || name.starts_with("__tsan_")) return false;
    constexpr std::array kParts{"printf",    "puts",      "putc",       "write",
                                "perror",    "stdout",    "stderr",     "_ZSt4cout",
                                "_ZSt4cerr", "_ZSt4clog", "_FortranAio"};
    return std::ranges::any_of(
        kParts, [&](const char* part) { return name.find(part) != std::string_view::npos; });
  });
}

bool ElfImage::may_allocate() const {
  return refers_to_any([](std::string_view name) {
    constexpr std::array<std::string_view, 7> kAllocators{
        "malloc", "calloc", "realloc", "aligned_alloc", "omp_alloc", "_Znwm", "_Znam"};
    return std::ranges::count(kAllocators, name) > 0;
  });
}

bool ElfImage::refers_to_any(const std::function<bool(std::string_view)>& is_sought) const {
  for (std::size_t index = 0; index < header_.e_shnum; ++index) {
    const Elf64_Shdr table = section(index);
    if (table.sh_type != SHT_REL && table.sh_type != SHT_RELA) continue;
    // Debug information describes unused variables too.
    if (table.sh_info != 0 && (section(table.sh_info).sh_flags & SHF_ALLOC) == 0) continue;
    const Bytes records = contents(table);
    const Elf64_Shdr symbols = section(table.sh_link);
    const Bytes names = contents(section(symbols.sh_link));
    const std::size_t step = table.sh_type == SHT_REL ? sizeof(Elf64_Rel) : sizeof(Elf64_Rela);
    for (std::size_t at = 0; at + step <= records.size(); at += step) {
      const std::size_t number = ELF64_R_SYM(read<Elf64_Rel>(records, at).r_info);
      const auto target = read<Elf64_Sym>(contents(symbols), number * sizeof(Elf64_Sym));
      if (is_sought(string_at(names, target.st_name))) return true;
    }
  }
  return false;
}

Bytes ElfImage::section_named(std::string_view name) const {
  for (std::size_t index = 0; index < header_.e_shnum; ++index) {
    const Elf64_Shdr part = section(index);
    if (part.sh_type != SHT_NOBITS && name_of(part) == name) return contents(part);
  }
  return {};
}

Elf64_Shdr ElfImage::section(std::size_t index) const {
  const Bytes headers = slice(bytes_, header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr));
  return read<Elf64_Shdr>(headers, index * sizeof(Elf64_Shdr));
}

std::string_view ElfImage::name_of(const Elf64_Shdr& section) const {
  return string_at(contents(this->section(header_.e_shstrndx)), section.sh_name);
}

Bytes ElfImage::contents(const Elf64_Shdr& section) const {
  return slice(bytes_, section.sh_offset, section.sh_size);
}

}  // namespace sluice::backend
