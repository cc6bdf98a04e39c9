#include "support/error.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "support/options.h"
#include "support/rank.h"

namespace sluice {
namespace {

std::atomic<std::string (*)()> explain_device_failure{nullptr};  // Release and acquire.
std::atomic<void (*)()> save_before_death{nullptr};              // Release and acquire.
std::atomic_flag failing;  // Relaxed: it only elects the thread that reports.

void print(const char* severity, std::string_view text) {
  std::fprintf(stderr, "%s%s: %.*s\n", rank::line_prefix(), severity, static_cast<int>(text.size()),
               text.data());
}

}  // namespace

void inform(std::string_view text) noexcept { print("info", text); }

void warn(std::string_view text) noexcept { print("warning", text); }

void fatal(std::string_view text) noexcept {
  while (failing.test_and_set(std::memory_order_relaxed)) pause();
  std::fflush(stdout);
  print("error", text);
  std::fflush(nullptr);
  prepare_for_death();
  if (on_error() == OnError::abort) std::abort();
  // Exit handlers would wait for work that can no longer finish.
  std::_Exit(EXIT_FAILURE);
}

void fatal(const Error& error) noexcept {
  const auto explain = explain_device_failure.load(std::memory_order_acquire);
  if (error.cause() != Error::Cause::device_failure || explain == nullptr) fatal(error.what());
  fatal(error.what() + explain());
}

bool is_failing() noexcept { return failing.test(std::memory_order_relaxed); }

void before_death_call(void (*save)()) { save_before_death.store(save, std::memory_order_release); }

void prepare_for_death() noexcept {
  if (const auto save = save_before_death.load(std::memory_order_acquire)) save();
}

void explain_device_failures_with(std::string (*explain)()) {
  explain_device_failure.store(explain, std::memory_order_release);
}

}  // namespace sluice
