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

  template <class Function>
  bool try_bind(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(dlsym(handle_, symbol));
    return function != nullptr;
  }

  template <class Function>
  void bind(Function*& function, const char* symbol) const {
    if (!try_bind(function, symbol)) throw Error(name_, " is too old: it lacks ", symbol);
  }

 private:
  SharedLibrary(void* handle, const char* name) : handle_(handle), name_(name) {}

  void* handle_ = nullptr;
  std::string name_;
};

}  // namespace sluice
