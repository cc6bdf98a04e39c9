#include "runtime/indirect_calls.h"

#include <algorithm>
#include <mutex>
#include <shared_mutex>

namespace sluice {
namespace {

struct LiveIndirectCalls {
  std::shared_mutex mutex;
  std::vector<const IndirectCalls*> all;  // Guarded by mutex.
};

}  // namespace

IndirectCalls::IndirectCalls(int device, std::vector<AddressPair> pairs)
    : device_(device), pairs_(std::move(pairs)) {
  auto& live = immortal<LiveIndirectCalls>();
  const std::lock_guard lock(live.mutex);
  live.all.push_back(this);
}

IndirectCalls::~IndirectCalls() {
  auto& live = immortal<LiveIndirectCalls>();
  const std::lock_guard lock(live.mutex);
  std::erase(live.all, this);
}

Address IndirectCalls::translate(int device, Address host) {
  auto& live = immortal<LiveIndirectCalls>();
  const std::shared_lock lock(live.mutex);
  for (const IndirectCalls* const each : live.all) {
    if (each->device_ != device) continue;
    const auto found = std::ranges::lower_bound(each->pairs_, host, {}, &AddressPair::host);
    if (found != each->pairs_.end() && found->host == host) return found->device;
  }
  return host;
}

}  // namespace sluice
