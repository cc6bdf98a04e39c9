#include "support/shared_library.h"

namespace sluice {

SharedLibrary::SharedLibrary(std::initializer_list<const char*> names) {
  std::string first_failure;
  for (const int mode : {RTLD_NOLOAD, 0}) {
    for (const char* name : names) {
      handle_ = dlopen(name, RTLD_NOW | RTLD_LOCAL | mode);
      if (handle_ != nullptr) {
        name_ = name;
        return;
      }
      const char* reason = dlerror();
      if (mode == 0 && first_failure.empty() && reason != nullptr) first_failure = reason;
    }
  }
  throw Error(first_failure);
}

std::optional<SharedLibrary> SharedLibrary::if_loaded(const char* name) {
  void* const handle = dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
  if (handle == nullptr) return std::nullopt;
  return SharedLibrary(handle, name);
}

}  // namespace sluice
