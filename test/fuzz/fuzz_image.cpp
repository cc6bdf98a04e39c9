// Whatever an image holds, Sluice reads nothing outside it, and a refusal names its file.
#include <algorithm>
#include <cstdlib>

#include "backend/forwarding_backend.h"
#include "backend/platform.h"
#include "device/kernel.h"
#include "runtime/program.h"
#include "support/error.h"

namespace sluice {
namespace {

class TakesAnyImage final : public backend::ForwardingBackend {
 public:
  TakesAnyImage() : ForwardingBackend(std::move(backend::host_devices().front())) {}

  [[nodiscard]] unsigned fit(const backend::ElfImage& image) const override {
    return image.architecture().empty() ? 0 : 1;
  }
};

void require(bool holds) {
  if (!holds) std::abort();
}

void read_kernel_traits(backend::ElfImage::Bytes environment) {
  try {
    const Kernel kernel{.function = {.max_threads = 1024},
                        .traits = KernelTraits::parse(environment)};
    const backend::GridLimits grid{.warp_size = 32,
                                   .max_threads = 1024,
                                   .max_teams = 65535,
                                   .usual_threads = 128,
                                   .usual_teams = 3200};
    const std::uint32_t threads =
        choose_geometry(kernel, {.trip_count = 1000}, grid, {}).threads[0];
    require(threads > 0 && threads <= grid.max_threads);
  } catch (const Error& error) {
    require(std::string_view(error.what()).starts_with("a kernel"));
  }
}

void read(backend::ElfImage::Bytes bytes) {
  static const TakesAnyImage device;
  Program program;
  program.file = "fuzzed.so";
  program.images = {bytes};
  static_cast<void>(program.targets(EM_CUDA));
  try {
    for (const auto& [name, value] : program.image_for(device).variables()) {
      require(value.empty() || (value.begin() >= bytes.begin() && value.end() <= bytes.end()));
      if (name.ends_with("_kernel_environment")) read_kernel_traits(value);
    }
  } catch (const Error& error) {
    require(std::string_view(error.what()).starts_with(program.file));
  }
}

}  // namespace
}  // namespace sluice

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sluice::read(std::as_bytes(std::span(data, size)));
  return 0;
}
