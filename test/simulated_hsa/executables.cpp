// Loads real amdgcn images. A kernel or a variable that the x86_64 twin has too is the twin's.
#include "executables.h"

#include <link.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>
#include <span>
#include <string_view>

#include "memory.h"

using namespace simulated;

namespace {

using Image = std::string_view;

struct Symbol {
  std::string name;
  void* address = nullptr;
  std::size_t bytes = 0;
  std::uint64_t kernel = 0;  // If it is a kernel's descriptor.
};

template <class Record>
Record record_at(Image image, std::size_t offset) {
  refuse_unless(offset + sizeof(Record) <= image.size(), HSA_STATUS_ERROR_INVALID_CODE_OBJECT);
  Record record;
  std::memcpy(&record, image.data() + offset, sizeof record);
  return record;
}

/// The image without whatever follows its table of sections.
Image own_bytes(Image image) {
  const auto header = record_at<Elf64_Ehdr>(image, 0);
  return image.substr(0, header.e_shoff + (header.e_shnum * sizeof(Elf64_Shdr)));
}

const void* first_twin_in(Image bytes) {
  for (std::size_t at = bytes.find(ELFMAG); at != Image::npos; at = bytes.find(ELFMAG, at + 1)) {
    if (at + sizeof(Elf64_Ehdr) > bytes.size()) break;
    const auto header = record_at<Elf64_Ehdr>(bytes, at);
    if (header.e_machine == EM_X86_64 && header.e_type == ET_DYN) return bytes.data() + at;
  }
  return nullptr;
}

// The twin is the first x86_64 image in the bytes that were given, or else in the segment of the
// program that has those bytes. Needs no lock.
const void* find_twin(Image given) {
  struct Search {
    Image image;
    const void* twin;
  } search{own_bytes(given), first_twin_in(given)};
  const auto look = [](dl_phdr_info* module, std::size_t /*size*/, void* data) {
    auto& [image, twin] = *static_cast<Search*>(data);
    for (const auto& part : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
      if (twin != nullptr || part.p_type != PT_LOAD || part.p_flags != PF_R) continue;
      const Image all(std::bit_cast<const char*>(module->dlpi_addr + part.p_vaddr), part.p_filesz);
      // The module's own header may be at the start.
      if (memmem(all.data(), all.size(), image.data(), image.size()) != nullptr)
        twin = first_twin_in(all.substr(1));
    }
    return twin != nullptr ? 1 : 0;
  };
  dl_iterate_phdr(look, &search);
  return search.twin;
}

void require_fit(Image image, const nlohmann::json& metadata) {
  const auto header = record_at<Elf64_Ehdr>(image, 0);
  const unsigned version = header.e_ident[EI_ABIVERSION] + 2U;
  refuse_unless(header.e_machine == EM_AMDGPU && (version == 5 || version == 6),
                HSA_STATUS_ERROR_INVALID_CODE_OBJECT);
  const std::string built_for = metadata.at("amdhsa.target").get<std::string>() + ':';
  const std::string offered = ':' + target() + ':';
  for (std::size_t at = built_for.find("--") + 2, end = 0; at < built_for.size(); at = end + 1) {
    end = built_for.find(':', at);
    refuse_unless(offered.find(':' + built_for.substr(at, end - at) + ':') != std::string::npos,
                  HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS);
  }
}

Elf64_Shdr section_of(Image image, std::size_t index) {
  return record_at<Elf64_Shdr>(
      image, record_at<Elf64_Ehdr>(image, 0).e_shoff + (index * sizeof(Elf64_Shdr)));
}

Elf64_Shdr section_of_type(Image image, Elf64_Word type) {
  std::size_t index = 0;
  while (section_of(image, index).sh_type != type) ++index;
  return section_of(image, index);
}

nlohmann::json metadata_of(Image image) {
  constexpr std::size_t kNameBytes = 8;  // "AMDGPU", padded.
  const std::size_t start = section_of_type(image, SHT_NOTE).sh_offset;
  const auto note = record_at<Elf64_Nhdr>(image, start);
  return nlohmann::json::from_msgpack(
      image.substr(start + sizeof note + kNameBytes, note.n_descsz));
}

void load_segments(Image image, Executable& executable) {
  const auto header = record_at<Elf64_Ehdr>(image, 0);
  for (std::size_t index = 0; index < header.e_phnum; ++index) {
    const auto part = record_at<Elf64_Phdr>(image, header.e_phoff + (index * sizeof(Elf64_Phdr)));
    if (part.p_type != PT_LOAD) continue;
    executable.memory.resize(part.p_vaddr + part.p_memsz);
    std::memcpy(&executable.memory[part.p_vaddr], image.data() + part.p_offset, part.p_filesz);
  }
  add_region({Pool::image, executable.memory.data(), executable.memory.size()});
}

const Twin::Symbol* in_twin(const Executable& executable, const std::string& name) {
  const auto found = executable.twin->symbols().find(name);
  return found != executable.twin->symbols().end() ? &found->second : nullptr;
}

void load_variables(Image image, Executable& executable) {
  const Elf64_Shdr table = section_of_type(image, SHT_DYNSYM);
  for (std::size_t at = 0; at < table.sh_size; at += sizeof(Elf64_Sym)) {
    const auto entry = record_at<Elf64_Sym>(image, table.sh_offset + at);
    const std::string name = &image.at(section_of(image, table.sh_link).sh_offset + entry.st_name);
    refuse_unless(
        entry.st_shndx != SHN_UNDEF || name.empty() || ELF64_ST_BIND(entry.st_info) == STB_WEAK,
        HSA_STATUS_ERROR_VARIABLE_UNDEFINED);
    if (ELF64_ST_TYPE(entry.st_info) != STT_OBJECT) continue;
    Symbol symbol{name, &executable.memory.at(entry.st_value), entry.st_size};
    if (const Twin::Symbol* const twin = in_twin(executable, name)) {
      symbol.address = twin->address;
      add_region({Pool::image, static_cast<std::byte*>(twin->address), twin->bytes});
    }
    if (name == "__omp_rtl_device_environment")
      executable.environment = static_cast<const DeviceEnvironment*>(symbol.address);
    executable.symbols[name] = Objects<Symbol>::add(std::make_shared<Symbol>(symbol));
  }
}

void load_kernel(const nlohmann::json& described, Executable& executable) {
  Kernel kernel{.name = described.at(".name"),
                .arguments = {},
                .argument_bytes = described.at(".kernarg_segment_size"),
                .shared_bytes = described.at(".group_segment_fixed_size"),
                .stack_bytes = described.at(".private_segment_fixed_size"),
                .most_threads = described.at(".max_flat_workgroup_size"),
                .has_dynamic_stack = described.at(".uses_dynamic_stack"),
                .executable = &executable};
  for (const auto& each : described.value(".args", nlohmann::json::array()))
    kernel.arguments.push_back({each.at(".value_kind"), each.at(".offset"), each.at(".size")});
  const Twin::Symbol* const twin = in_twin(executable, kernel.name);
  insist(twin != nullptr || kernel.name.starts_with("amdgcn.device."), "a kernel has no twin");
  if (twin != nullptr) kernel.twin = reinterpret_cast<Code>(twin->address);
  executable.awaits_constructors |= kernel.name == "amdgcn.device.init";
  executable.kernels.push_back(Objects<Kernel>::add(std::make_shared<Kernel>(kernel)));
  Objects<Symbol>::get(executable.symbols.at(described.at(".symbol")))->kernel =
      executable.kernels.back();
}

void load(hsa_executable_t handle, hsa_agent_t agent, std::uint64_t image_handle) {
  const auto executable = Objects<Executable>::get(handle.handle);
  refuse_unless(agent.handle == kGpu, HSA_STATUS_ERROR_INVALID_AGENT);
  refuse_unless(!executable->is_frozen, HSA_STATUS_ERROR_FROZEN_EXECUTABLE);
  insist(!executable->twin, "several images in one executable are not simulated");
  const Image image = *Objects<Image>::get(image_handle);
  const nlohmann::json metadata = metadata_of(image);
  require_fit(image, metadata);
  {
    const Unlocked unlocked;
    const void* const twin = find_twin(image);
    if (twin != nullptr) executable->twin = std::make_unique<Twin>(twin);
    insist(executable->twin && executable->twin->is_loaded(),
           "an amdgcn image needs an x86_64 twin beside it");
  }
  load_segments(image, *executable);
  load_variables(image, *executable);
  for (const auto& kernel : metadata.at("amdhsa.kernels")) load_kernel(kernel, *executable);
}

std::uint64_t add_image(const void* bytes, std::size_t size) {
  refuse_unless(bytes != nullptr && size > 0);
  return Objects<Image>::add(std::make_shared<Image>(static_cast<const char*>(bytes), size));
}

void describe(const Symbol& symbol, hsa_executable_symbol_info_t attribute, void* value) {
  const bool is_kernel = symbol.kernel != 0;
  if (attribute == HSA_EXECUTABLE_SYMBOL_INFO_TYPE)
    return answer(value, is_kernel ? HSA_SYMBOL_KIND_KERNEL : HSA_SYMBOL_KIND_VARIABLE);
  if (!is_kernel) {
    if (attribute == HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS)
      return answer(value, symbol.address);
    refuse_unless(attribute == HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE);
    return answer(value, static_cast<std::uint32_t>(symbol.bytes));
  }
  const Kernel& kernel = *Objects<Kernel>::get(symbol.kernel);
  switch (attribute) {
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
      return answer(value, symbol.kernel);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE:
      return answer(value, kernel.argument_bytes);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE:
      return answer(value, kernel.shared_bytes);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE:
      return answer(value, kernel.stack_bytes);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK:
      return answer(value, kernel.has_dynamic_stack);
    default:
      throw Refusal{HSA_STATUS_ERROR_INVALID_ARGUMENT};
  }
}

}  // namespace

hsa_status_t hsa_code_object_reader_create_from_memory(const void* bytes, std::size_t size,
                                                       hsa_code_object_reader_t* reader) {
  return call([&] { reader->handle = add_image(bytes, size); });
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t reader) {
  return call([&] { refuse_unless(Objects<Image>::all().erase(reader.handle) > 0); });
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t /*profile*/,
                                       hsa_default_float_rounding_mode_t /*rounding*/,
                                       const char* /*options*/, hsa_executable_t* handle) {
  return call([&] { handle->handle = Objects<Executable>::add(std::make_shared<Executable>()); });
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t handle, hsa_agent_t agent,
                                                   hsa_code_object_reader_t reader,
                                                   const char* /*options*/,
                                                   hsa_loaded_code_object_t* /*loaded*/) {
  return call([&] { load(handle, agent, reader.handle); });
}

hsa_status_t hsa_executable_freeze(hsa_executable_t handle, const char* /*options*/) {
  return call([&] { Objects<Executable>::get(handle.handle)->is_frozen = true; });
}

hsa_status_t hsa_executable_validate(hsa_executable_t handle, std::uint32_t* result) {
  return call([&] { *result = Objects<Executable>::get(handle.handle)->twin ? 0 : 1; });
}

hsa_status_t hsa_executable_destroy(hsa_executable_t handle) {
  return call([&] {
    const auto executable = Objects<Executable>::get(handle.handle);
    insist(executable->unfinished_packets == 0,
           "an executable is destroyed before its kernels have ended");
    for (const auto& [name, symbol] : executable->symbols) {
      remove_region(Objects<Symbol>::get(symbol)->address);
      Objects<Symbol>::all().erase(symbol);
    }
    for (const std::uint64_t kernel : executable->kernels) Objects<Kernel>::all().erase(kernel);
    remove_region(executable->memory.data());
    Objects<Executable>::all().erase(handle.handle);
    const Unlocked unlocked;
    executable->twin.reset();
  });
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t handle, const char* name,
                                               const hsa_agent_t* agent,
                                               hsa_executable_symbol_t* symbol) {
  return call([&] {
    const auto executable = Objects<Executable>::get(handle.handle);
    insist(executable->is_frozen, "symbols have no addresses before their executable is frozen");
    const auto found = executable->symbols.find(name);
    refuse_unless(agent != nullptr && agent->handle == kGpu && found != executable->symbols.end(),
                  HSA_STATUS_ERROR_INVALID_SYMBOL_NAME);
    symbol->handle = found->second;
  });
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t symbol,
                                            hsa_executable_symbol_info_t attribute, void* value) {
  return call([&] { describe(*Objects<Symbol>::get(symbol.handle), attribute, value); });
}

// LLVM 19 still uses these older functions, or looks for them.

hsa_status_t hsa_code_object_deserialize(void* bytes, std::size_t size, const char* /*options*/,
                                         hsa_code_object_t* object) {
  return call([&] { object->handle = add_image(bytes, size); });
}

hsa_status_t hsa_code_object_destroy(hsa_code_object_t object) {
  return hsa_code_object_reader_destroy({object.handle});
}

hsa_status_t hsa_executable_create(hsa_profile_t profile, hsa_executable_state_t /*state*/,
                                   const char* options, hsa_executable_t* handle) {
  return hsa_executable_create_alt(profile, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, options,
                                   handle);
}

hsa_status_t hsa_executable_load_code_object(hsa_executable_t handle, hsa_agent_t agent,
                                             hsa_code_object_t object, const char* /*options*/) {
  return call([&] { load(handle, agent, object.handle); });
}

hsa_status_t hsa_executable_iterate_symbols(hsa_executable_t handle,
                                            hsa_status_t (*visit)(hsa_executable_t,
                                                                  hsa_executable_symbol_t, void*),
                                            void* data) {
  return call([&] {
    for (const auto& [name, symbol] : Objects<Executable>::get(handle.handle)->symbols)
      visit_unlocked(visit, handle, hsa_executable_symbol_t{symbol}, data);
  });
}
