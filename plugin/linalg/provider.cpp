#include "linalg/provider.h"

#include <map>
#include <mutex>

namespace sluice::linalg {
namespace {

struct Providers {
  std::mutex mutex;
  std::map<const Device*, std::unique_ptr<Provider>> by_device;  // Guarded by mutex.
};

std::unique_ptr<Provider> load_provider_for(Device& device) {
  const std::string_view platform = device.backend().description().foreign_runtime_name;
  if (platform == "host") return load_host_provider();
  if (platform == "cuda") return load_cuda_provider(device);
  throw Error("Sluice has no linear-algebra library for ", platform, " devices");
}

}  // namespace

const Provider& Provider::of(Device& device) {
  auto& providers = immortal<Providers>();
  std::unique_lock lock(providers.mutex);
  if (const auto found = providers.by_device.find(&device); found != providers.by_device.end()) {
    return *found->second;
  }
  lock.unlock();  // Loading takes the loader's lock, which another caller may hold.
  auto loaded = load_provider_for(device);
  lock.lock();
  return *providers.by_device.try_emplace(&device, std::move(loaded)).first->second;
}

}  // namespace sluice::linalg
