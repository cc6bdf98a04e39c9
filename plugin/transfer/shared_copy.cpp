#include "transfer/shared_copy.h"

#include <algorithm>
#include <atomic>

#include "support/backoff.h"
#include "support/options.h"
#include "support/thread_pool.h"

namespace sluice {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{128} << 10;
constexpr std::size_t kMostUsefulThreads = 8;

ThreadPool& copy_threads() {
  static auto* const pool = new ThreadPool(
      "sluice-copy",
      options().copy_threads.value_or(std::min(cpus_at_start() / 2, kMostUsefulThreads)),
      stack::Use::runtime, ThreadPool::WithoutThreads::run_on_poster);
  return *pool;
}

}  // namespace

class SharedCopy::Pieces {
 public:
  Pieces(std::size_t begin, std::size_t end, Part part)
      : part_(std::move(part)), end_(end), next_(begin), bytes_left_(end - begin) {}

  /// Until none is left to take.
  void copy() {
    for (;;) {
      const std::size_t begin = next_.fetch_add(kPieceBytes, std::memory_order_relaxed);
      if (begin >= end_) return;
      const std::size_t end = std::min(begin + kPieceBytes, end_);
      part_(begin, end);
      bytes_left_.fetch_sub(end - begin, std::memory_order_release);
    }
  }

  [[nodiscard]] bool all_copied() const { return bytes_left_.load(std::memory_order_acquire) == 0; }

 private:
  const Part part_;
  const std::size_t end_;
  std::atomic<std::size_t> next_;        // Relaxed: it only deals the pieces out.
  std::atomic<std::size_t> bytes_left_;  // Release and acquire publish what was copied.
};

SharedCopy::SharedCopy(std::size_t begin, std::size_t end, Part part)
    : pieces_(std::make_shared<Pieces>(begin, end, std::move(part))) {
  const std::size_t beyond_the_first = (end - begin - 1) / kPieceBytes;
  if (const std::size_t wanted = std::min(beyond_the_first, copy_threads().most_threads());
      wanted > 0) {
    copy_threads().post([pieces = pieces_] { pieces->copy(); }, wanted);
  }
}

SharedCopy::~SharedCopy() {
  pieces_->copy();
  for (const Backoff backoff; !pieces_->all_copied();) backoff.pause();
}

bool SharedCopy::gets_help() { return copy_threads().most_threads() > 0; }

}  // namespace sluice
