#include "backend/cuda/channels.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "backend/cuda/cupti.h"
#include "support/options.h"
#include "support/thread.h"
#include "support/thread_list.h"

namespace sluice::backend::cuda {
namespace {

constexpr const char* kChannelsVariable = "CUDA_DEVICE_MAX_CONNECTIONS";
constexpr long kUsualChannels = 8;
constexpr long kChannelsUnderMps = 2;
constexpr long kMostChannels = 32;

// As the driver found the variable: 0 if it was not set, and -1 before the driver has started.
// Relaxed: whoever reads it has called `start_driver` too.
std::atomic<long> requested_channels{-1};

bool is_under_mps(CUdevice device) {
  constexpr int kMpsEnabled = 133;  // Headers before 12.3 lack the name, and drivers refuse it.
  int value = 0;
  return driver().cuDeviceGetAttribute(&value, static_cast<CUdevice_attribute>(kMpsEnabled),
                                       device) == CUDA_SUCCESS &&
         value == 1;
}

}  // namespace

// A trace has timed events, and one blocks its channel until the kernel before it has ended. So
// `sluice run` asks for more channels. Without it, the environment can be changed only while no
// other thread may be reading it.
CUresult start_driver() {
  require_driver();
  const bool asks_for_more = options().traces() && std::getenv(kChannelsVariable) == nullptr &&
                             thread_list::status(thread_list::own_id(), "Threads") == "1";
  if (asks_for_more) setenv(kChannelsVariable, "32", 0);
  const char* const text = std::getenv(kChannelsVariable);
  long unknown = -1;
  requested_channels.compare_exchange_strong(
      unknown, text != nullptr ? std::clamp(std::strtol(text, nullptr, 10), 0L, kMostChannels) : 0,
      std::memory_order_relaxed);
  cupti::start();
  const SignalsBlocked for_the_drivers_threads;
  const CUresult result = driver().cuInit(0);
  if (asks_for_more) unsetenv(kChannelsVariable);
  return result;
}

std::size_t channels_of(CUdevice device) {
  const long requested = requested_channels.load(std::memory_order_relaxed);
  if (requested > 0) return static_cast<std::size_t>(requested);
  return is_under_mps(device) ? kChannelsUnderMps : kUsualChannels;
}

}  // namespace sluice::backend::cuda
