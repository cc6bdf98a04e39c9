#pragma once

#include <condition_variable>
#include <cstddef>
#include <list>

#include "driver.h"
#include "gates.h"
#include "stream.h"

namespace simulated {

/// Streams that share channels, and that a call which "waits for the device" waits for.
class Context {
 public:
  /// Throws if this thread has none.
  static Context& current();
  /// Destroyed ones too: none is ever deleted.
  static std::list<Context>& all() { return lasting<std::list<Context>>(); }

  CUcontext handle() { return reinterpret_cast<CUcontext>(this); }
  /// Throws once a kernel has crashed.
  void require_healthy() const { require(fault == CUDA_SUCCESS, fault); }

  /// Waits for all work that has been submitted so far.
  void wait_for_all();
  /// Waits for all work, and lets no thread submit more meanwhile.
  void halt_for_all();
  void wait_while_halted();

  /// Reuses an idle stream that the program has destroyed, if there is one.
  Stream& unused_stream();
  Stream& default_stream() { return default_stream_; }

  /// For new streams, or for the branches of a graph. True if the driver had to grow for that.
  [[nodiscard]] bool take_stream_space(std::size_t count);
  void return_stream_space(std::size_t count) { stream_space_ -= count; }
  /// The device memory that it keeps for streams.
  [[nodiscard]] std::size_t stream_bytes() const;

  template <class Visit>
  void for_each_stream(const Visit& visit) {
    visit(default_stream_);
    for (Stream& stream : streams_) visit(stream);
  }

  const unsigned long long id = all().size() + 1;
  bool is_destroyed = false;
  CUresult fault = CUDA_SUCCESS;
  Gates gates;
  std::size_t graph_nodes = 0;
  std::size_t stack_bytes = 1024;

 private:
  Stream default_stream_{*this};
  std::list<Stream> streams_;
  std::size_t stream_space_ = 0;
  std::size_t most_stream_space_ = 0;
  std::size_t halts_ = 0;
  std::condition_variable resumed_;
};

}  // namespace simulated
