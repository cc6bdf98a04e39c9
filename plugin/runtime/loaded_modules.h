#pragma once

#include <link.h>

#include <span>
#include <string>
#include <vector>

#include "support/address.h"

namespace sluice {

/// An executable or shared library in this process.
struct LoadedModule {
  std::string path;  // Empty for the executable.
  Address begin = 0;
  Address end = 0;
  // The segments are in the module's own memory.
  Address base = 0;
  std::span<const ElfW(Phdr)> segments = {};

  /// For messages.
  [[nodiscard]] std::string name() const { return path.empty() ? "the program" : path; }
  [[nodiscard]] bool contains(const void* pointer) const {
    return begin <= address_of(pointer) && address_of(pointer) < end;
  }
  [[nodiscard]] bool is_sluice() const;
  /// Needs the loader's lock.
  [[nodiscard]] bool names_libomp() const;
  /// Looks a symbol up in the module and what it depends on; for the executable, globally.
  [[nodiscard]] void* lookup(const char* symbol) const;
  /// What the module's import of that symbol is bound to, or will be. `program` is the executable.
  [[nodiscard]] void* binding_of(const char* symbol, const LoadedModule& program) const {
    void* const global = program.lookup(symbol);
    return global != nullptr ? global : lookup(symbol);
  }
};

/// In load order.
std::vector<LoadedModule> loaded_modules();
/// Those that import or define an entry point of libomp's. Finding that out reads all their names.
std::vector<LoadedModule> modules_naming_libomp();

/// Grows whenever a module is loaded. Cheap.
unsigned long long modules_ever_loaded();

/// The file that contains this address, for messages.
std::string file_containing(const void* pointer);

}  // namespace sluice
