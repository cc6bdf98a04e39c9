#pragma once

#include <dlfcn.h>

#include <initializer_list>
#include <optional>
#include <string>

#include "support/error.h"

namespace sluice {

/// A library that is loaded at run time and stays loaded.
class SharedLibrary {
 public:
  /// Takes the first of `names` that the process already has, else the first that loads.
  explicit SharedLibrary(std::initializer_list<const char*> names);
  /// Loads nothing: empty unless the process has it already.
  static std::optional<SharedLibrary> if_loaded(const char* name);

  /// Converts to a pointer to a function of any type.
  struct Symbol {
    template <class Function>
    operator Function*() const {  // NOLINT(google-explicit-constructor)
      return reinterpret_cast<Function*>(address);
    }
    void* address;
  };

  /// Null if the library lacks it.
  [[nodiscard]] Symbol find(const char* symbol) const { return {dlsym(handle_, symbol)}; }
  /// Throws if the library lacks it.
  Symbol operator[](const char* symbol) const {
    if (const Symbol found = find(symbol); found.address != nullptr) return found;
    throw Error(name_, " is too old: it lacks ", symbol);
  }

 private:
  SharedLibrary(void* handle, const char* name) : handle_(handle), name_(name) {}

  void* handle_ = nullptr;
  std::string name_;
};

}  // namespace sluice
