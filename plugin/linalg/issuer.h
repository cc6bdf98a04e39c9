#pragma once

#include <deque>
#include <memory>

#include "linalg/pending_results.h"
#include "linalg/provider.h"
#include "linalg/step.h"
#include "tasks/task.h"

namespace sluice::linalg {

/// Most calls of one queue that are waiting to be issued, and most that are issued but unfinished.
std::size_t most_pending_calls();

/// Puts the steps of one queue on its stream. One thread at a time uses it, and may be blocked.
class Issuer : Immovable, public std::enable_shared_from_this<Issuer> {
 public:
  explicit Issuer(Device& device);

  /// Precedes the first batch. It, `device`, `results` and `is_on_this_thread` may be called while
  /// steps are being issued.
  const Provider& load_provider();
  [[nodiscard]] Device& device() const { return device_; }
  PendingResults& results() { return results_; }
  [[nodiscard]] bool is_on_this_thread() const;

  void follow(const Task::Outcome& predecessor);
  /// A step that cannot be issued is noted in the pending results, and does not stop the rest.
  void issue(Step& step);
  /// Ends a series of steps, which had calls up to that number.
  Task::Outcome finish(std::uint64_t last_call);

 private:
  struct InFlight {
    Mark end;
    std::uint64_t last_call;
  };

  void issue_batch(Batch& batch, std::uint64_t number);
  void pass_to_provider(PendingResults::Receipt& receipt);
  std::size_t make_room_for_piece(const Provider& provider, const Batch& batch);
  void spoil_results(const PendingResults::Receipt& receipt);
  void issue_copy(const Copy& copy);
  void call(const Function& function);
  void on_device(const char* name, std::size_t calls, const std::function<void()>& work);
  void deliver_results(std::uint64_t last_call);
  void fence();
  void retire();
  [[nodiscard]] Stream& stream() const { return *stream_->stream(); }

  Device& device_;
  const std::shared_ptr<LibraryStream> stream_;
  // Relaxed: a batch reaches the issuing thread through locks that were taken after the store.
  std::atomic<const Provider*> provider_{nullptr};
  PendingResults results_;
  Arena workspace_;
  Arena pinned_;

  // Whether the stream has, since its last fence, work that writes host memory; work that may.
  bool writes_host_ = false;
  bool may_write_host_ = false;
  Mark last_host_write_;  // The last fences behind work that writes host memory, and that may.
  Mark last_possible_host_write_;

  std::deque<InFlight> in_flight_;
  std::uint64_t finished_calls_ = 0;
  std::uint64_t last_host_result_ = 0;  // The number of its batch, unless its delivery is enqueued.
};

}  // namespace sluice::linalg
