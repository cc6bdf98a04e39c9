#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/address.h"

namespace sluice::abi {

/// An executable or shared library in this process.
struct LoadedModule {
  std::string path;  // Empty for the executable.
  Address begin = 0;
  Address end = 0;
  bool calls_libomp = false;
  /// It has a worksharing construct by gcc, whose barrier passes through no hook.
  bool has_unseen_barriers = false;

  [[nodiscard]] bool contains(const void* pointer) const {
    return begin <= address_of(pointer) && address_of(pointer) < end;
  }
  [[nodiscard]] bool is_sluice() const;
  /// Looks a symbol up in the module and what it depends on; for the executable, globally.
  [[nodiscard]] void* lookup(const char* symbol) const;
};

/// In load order.
std::vector<LoadedModule> loaded_modules();

/// Grows whenever a module is loaded. Cheap.
unsigned long long modules_ever_loaded();

/// The file that holds this address, for messages.
std::string file_containing(const void* pointer);

}  // namespace sluice::abi
