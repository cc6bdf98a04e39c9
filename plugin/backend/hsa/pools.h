// What each operation borrows. The pools last as long as the process, and are thread safe.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "backend/hsa/memory.h"

namespace sluice::backend::hsa {

/// A signal is 1 while its operation is unfinished, and 0 afterwards, or negative if it has failed.
/// It goes back to its pool with its last owner, so whatever names a signal has to own it until
/// that has finished itself.
using Signal = std::shared_ptr<const hsa_signal_t>;

[[nodiscard]] inline bool is_done(const Signal& signal) {
  return api().hsa_signal_load_scacquire(*signal) == 0;
}

class SignalPool : Immovable {
 public:
  Signal take();

 private:
  std::mutex mutex_;
  std::vector<hsa_signal_t> idle_;  // Guarded by mutex_.
};

/// Memory that a kernel can read its arguments from, and that a copy can read.
class ArgumentPool : Immovable {
 public:
  explicit ArgumentPool(const Memory& memory) : memory_(memory) {}

  std::shared_ptr<std::byte> take(std::size_t bytes);

 private:
  const Memory& memory_;
  std::mutex mutex_;
  std::map<std::size_t, std::vector<std::byte*>> idle_;  // By size. Guarded by mutex_.
};

}  // namespace sluice::backend::hsa
