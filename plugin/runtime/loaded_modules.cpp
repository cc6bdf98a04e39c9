#include "runtime/loaded_modules.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>

#include "runtime/imports.h"
#include "runtime/loader_lock.h"
#include "support/error.h"
#include "support/signal_handler.h"

namespace sluice {
namespace {

LoadedModule inspect(const dl_phdr_info& info) {
  LoadedModule module{.path = info.dlpi_name,
                      .begin = ~Address{0},
                      .base = info.dlpi_addr,
                      .segments = {info.dlpi_phdr, info.dlpi_phnum}};
  for (const ElfW(Phdr) & segment : module.segments) {
    if (segment.p_type != PT_LOAD) continue;
    module.begin = std::min(module.begin, info.dlpi_addr + segment.p_vaddr);
    module.end = std::max(module.end, info.dlpi_addr + segment.p_vaddr + segment.p_memsz);
  }
  return module;
}

// `is_wanted` runs under the loader's lock, which is all that keeps a module's memory mapped.
std::vector<LoadedModule> modules_where(bool (*is_wanted)(const LoadedModule&)) {
  struct Search {
    bool (*wants)(const LoadedModule&);
    std::vector<LoadedModule> found;
  } search{is_wanted, {}};
  const ListingModules listing;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* data) {
        auto& [wants, found] = *static_cast<Search*>(data);
        LoadedModule module = or_fatal([&] { return inspect(*info); });
        if (wants(module))
          or_fatal([&list = found, &module] { list.push_back(std::move(module)); });
        return 0;
      },
      &search);
  return std::move(search.found);
}

}  // namespace

bool LoadedModule::is_sluice() const { return contains(reinterpret_cast<const void*>(inspect)); }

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
  return modules_where([](const LoadedModule& /*module*/) { return true; });
}

std::vector<LoadedModule> modules_naming_libomp() {
  return modules_where([](const LoadedModule& module) { return module.names_libomp(); });
}

bool LoadedModule::names_libomp() const { return Imports(*this).mentions("__kmpc_"); }

unsigned long long modules_ever_loaded() {
  unsigned long long count = 0;
  const ListingModules listing;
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

}  // namespace sluice
