#include "backend/host/immediate.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "backend/host/crash_report.h"
#include "backend/host/executing_device.h"
#include "backend/stores.h"
#include "support/small_vector.h"
#include "support/word_call.h"

namespace sluice::backend::host {
namespace {

void run_plainly(std::uint32_t /*thread_limit*/, const std::function<void()>& kernel) { kernel(); }

KernelRunner kernel_runner = run_plainly;  // Published with the devices.

}  // namespace

void set_kernel_runner(KernelRunner runner) { kernel_runner = runner; }

void Immediate::submit(Operation&& operation) {
  std::visit([this](const auto& each) { this->execute(each); }, operation);
}

const Launch& Immediate::store_kernel() {
  static const Launch kLaunch{{.handle = reinterpret_cast<void*>(Stores::carry_out)}};
  return kLaunch;
}

void Immediate::execute(const Launch& launch) const {
  const auto& [function, geometry, arguments, tag, may_overtake] = launch;
  if (function.handle == store_kernel().function.handle) {
    Stores::carry_out(arguments);
    return;
  }
  SmallVector<void*, 32> words;
  words.assign((arguments.size() + sizeof(void*) - 1) / sizeof(void*), nullptr);
  std::ranges::copy(arguments, std::as_writable_bytes(std::span(words)).begin());
  SmallVector<void*, 32> addresses;
  if (function.takes_addresses_on_host) {
    for (void*& word : words) addresses.push_back(static_cast<void*>(&word));
  }
  std::array<void*, 1> array{static_cast<void*>(addresses.data())};
  const auto parameters = function.takes_addresses_on_host ? array : std::span<void*>(words);
  std::vector<std::byte> team_memory(geometry.shared_bytes);
  prepare_for_stack_overflow();
  const ExecutingDevice executing(
      KernelContext{.device = device_, .region = function.label, .team_memory = team_memory});
  kernel_runner(geometry.threads[0], [&] {
    call_with_words(reinterpret_cast<AnyFunction>(function.handle), parameters);
  });
}

void Immediate::execute(const Copy& copy) {
  copy.shape.for_each_row(copy.to, copy.from, [&](void* to, const void* from) {
    std::memmove(to, from, copy.shape.bytes);
  });
}

void Immediate::execute(const Fill& fill) {
  std::memset(fill.to, std::to_integer<int>(fill.value), fill.bytes);
}

}  // namespace sluice::backend::host
