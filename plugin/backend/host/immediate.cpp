#include "backend/host/immediate.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "backend/host/crash_report.h"
#include "backend/host/executing_device.h"
#include "support/small_vector.h"
#include "support/word_call.h"

namespace sluice::backend::host {
namespace {

void run_plainly(std::uint32_t /*thread_limit*/, const std::function<void()>& kernel) { kernel(); }

KernelRunner kernel_runner = run_plainly;  // Published with the devices.

}  // namespace

void set_kernel_runner(KernelRunner runner) { kernel_runner = runner; }

void Immediate::launch(const Function& function, const Geometry& geometry, Arguments arguments) {
  SmallVector<void*, 32> words;
  words.resize((arguments.size() + sizeof(void*) - 1) / sizeof(void*));
  std::ranges::copy(arguments, std::as_writable_bytes(std::span(words)).begin());
  std::vector<std::byte> team_memory(geometry.shared_bytes);
  prepare_for_stack_overflow();
  const ExecutingDevice executing(
      KernelContext{.device = device_, .region = function.label, .team_memory = team_memory});
  kernel_runner(geometry.threads[0],
                [&] { call_with_words(reinterpret_cast<AnyFunction>(function.handle), words); });
}

void Immediate::copy(void* to, const void* from, const Shape& shape) {
  shape.for_each_row(to, from, [&](void* row_to, const void* row_from) {
    std::memmove(row_to, row_from, shape.bytes);
  });
}

void Immediate::fill(void* to, std::byte value, std::size_t bytes) {
  std::memset(to, std::to_integer<int>(value), bytes);
}

bool Immediate::try_copy_pageable(void* to, const void* from, std::size_t bytes) {
  copy(to, from, {.bytes = bytes});
  return true;
}

}  // namespace sluice::backend::host
