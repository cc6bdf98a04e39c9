#include "abi/loaded_modules.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <span>

#include "abi/loader_lock.h"
#include "support/error.h"

namespace sluice::abi {
namespace {

constexpr auto kUnseenBarriers = std::to_array<std::string_view>(
    {"GOMP_barrier_cancel", "GOMP_loop_end", "GOMP_loop_end_cancel", "GOMP_sections_end",
     "GOMP_sections_end_cancel", "GOMP_single_copy_end"});

/// The names of all that the module imports or exports, each ended by a null.
std::string_view dynamic_strings(const dl_phdr_info& info, const ElfW(Phdr) & segment) {
  Address strings = 0;
  std::size_t size = 0;
  for (const auto* entry =
           static_cast<const ElfW(Dyn)*>(pointer_to(info.dlpi_addr + segment.p_vaddr));
       entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
    if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
  }
  // The loader relocates this entry only where the dynamic section is writable.
  if (strings < info.dlpi_addr) strings += info.dlpi_addr;
  return {static_cast<const char*>(pointer_to(strings)), size};
}

// Runs under the loader's lock, which is all that keeps the module's memory mapped.
LoadedModule inspect(const dl_phdr_info& info) {
  LoadedModule module{.path = info.dlpi_name, .begin = ~Address{0}};
  for (const ElfW(Phdr) & segment : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
    if (segment.p_type == PT_LOAD) {
      module.begin = std::min(module.begin, info.dlpi_addr + segment.p_vaddr);
      module.end = std::max(module.end, info.dlpi_addr + segment.p_vaddr + segment.p_memsz);
    } else if (segment.p_type == PT_DYNAMIC) {
      const std::string_view names = dynamic_strings(info, segment);
      const auto mentions = [&](std::string_view text) {
        return names.find(text) != std::string_view::npos;
      };
      module.calls_libomp = mentions("__kmpc_");
      module.has_unseen_barriers =
          mentions("GOMP_") && std::ranges::any_of(kUnseenBarriers, [&](std::string_view name) {
            return mentions(concat(name, '\0'));
          });
    }
  }
  return module;
}

}  // namespace

bool LoadedModule::is_sluice() const { return contains(&kUnseenBarriers); }

// The program's own dlclose must never find this reference, or it would leave the module loaded.
void* LoadedModule::lookup(const char* symbol) const {
  void* found = nullptr;
  under_loader_lock([&] {
    void* const handle = dlopen(path.empty() ? nullptr : path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) return;
    found = dlsym(handle, symbol);
    dlclose(handle);
  });
  return found;
}

std::vector<LoadedModule> loaded_modules() {
  std::vector<LoadedModule> modules;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
        or_fatal([&] { static_cast<std::vector<LoadedModule>*>(list)->push_back(inspect(*info)); });
        return 0;
      },
      &modules);
  return modules;
}

unsigned long long modules_ever_loaded() {
  unsigned long long count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* result) {
        *static_cast<unsigned long long*>(result) = info->dlpi_adds;
        return 1;
      },
      &count);
  return count;
}

std::string file_containing(const void* pointer) {
  Dl_info info{};
  const bool known = dladdr(pointer, &info) != 0 && info.dli_fname != nullptr;
  return known && *info.dli_fname != '\0' ? info.dli_fname : "the program";
}

}  // namespace sluice::abi
