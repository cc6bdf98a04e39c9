#pragma once

#include <span>

#include "backend/operation.h"
#include "support/lifetime.h"

namespace sluice::backend::cuda {

class Context;

/// Gets the times of tagged launches from the activity records of NVIDIA's profiling library, which
/// serves one client in a process.
namespace cupti {

/// Loads the library, if a trace wants that. It precedes `cuInit`, so that the library's exit
/// handler follows Sluice's last flush.
void start() noexcept;

/// Launches the kernel by itself and in a graph, and waits for its records. Returns null if they
/// come, and otherwise a lasting text that says why there are none. The context has to be current.
[[nodiscard]] const char* probe(Context& context, const Launch& harmless);

/// Has the finished kernels reported. Unless `is_last`, it leaves a buffer with an unfinished one.
void flush(bool is_last);

/// Gives tags to the kernels of the launch that this thread makes while it lives.
class Tagging : Immovable {
 public:
  /// For a graph, they are in the order of its nodes. If `is_chain`, they also run in that order.
  Tagging(std::span<const Tag> tags, bool is_chain) : tags_(tags), is_chain_(is_chain) {
    if (!tags_.empty()) current = this;
  }
  ~Tagging() {
    if (!tags_.empty()) current = nullptr;
  }

  [[nodiscard]] std::span<const Tag> tags() const { return tags_; }
  [[nodiscard]] bool is_chain() const { return is_chain_; }

  static inline thread_local constinit const Tagging* current = nullptr;

 private:
  const std::span<const Tag> tags_;
  const bool is_chain_;
};

}  // namespace cupti
}  // namespace sluice::backend::cuda
