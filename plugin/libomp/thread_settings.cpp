#include "libomp/thread_settings.h"

#include <optional>

#include "libomp/libomp.h"
#include "support/options.h"

namespace sluice::thread_settings {
namespace {

int initial_default_device = 0;  // Set while the first program is added, before any construct.

}  // namespace

bool are_available() {
  const Libomp& real = libomp();
  return real.async_handle_ptr(real.global_thread_num(&kNoLocation)) != nullptr;
}

int default_device() {
  static thread_local std::optional<int> last;
  if (are_available()) last = libomp().get_default_device();
  if (last) return *last;
  const std::optional<std::size_t> given = options().default_device;
  return given ? static_cast<int>(*given) : initial_default_device;
}

// This avoids the environment, which other threads may be reading and child processes inherit.
void set_initial_default_device(int device) {
  const Libomp& real = libomp();
  void (*const set_defaults)(const char*) = real.library["kmp_set_defaults"];
  set_defaults(concat("OMP_DEFAULT_DEVICE=", device).c_str());
  real.set_default_device(device);
  initial_default_device = device;
}

}  // namespace sluice::thread_settings
