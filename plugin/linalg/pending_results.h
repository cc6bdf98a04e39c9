#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "linalg/call.h"
#include "resources/memory_pool.h"
#include "support/error.h"

namespace sluice::linalg {

/// Fills the result of a call that could not be made. As an int that is -1, and as a real NaN.
inline constexpr std::byte kNoResult{0xff};

/// The results that a queue's calls leave in pinned memory, and the failures among them. Nothing on
/// the stream waits for the host to read them. Thread safe.
class PendingResults : Immovable {
 public:
  struct Receipt {
    Batch batch;
    std::uint64_t number = 0;  // Of its first call, among those of the queue.
    std::size_t issued = 0;    // How many of its problems have a result in the record.
    std::byte* record = nullptr;
    std::shared_ptr<const Buffer> memory = nullptr;  // Contains the record.
  };

  /// In the order of their numbers.
  void add(Receipt receipt);

  /// Writes to the program's memory the results of the batches that begin at `number` or before,
  /// which must have finished. Does not call the device.
  void deliver(std::uint64_t number);
  /// Delivers up to `number`, and gives back the memory of all that is delivered.
  void settle(std::uint64_t number);

  /// For calls that could not be made.
  void note_failure(std::uint64_t number, const Error& error, std::size_t calls);
  /// Throws the earliest failure that has not been thrown, and forgets them all.
  void throw_failure();

  /// How messages name a call.
  static std::string describe(const char* name, std::uint64_t number);

 private:
  struct Failure {
    std::uint64_t number;
    Error error;
  };

  // These need the lock.
  void write_results(const Receipt& receipt) const;
  void find_failures(const Receipt& receipt);

  std::mutex mutex_;  // Guards all that follows. The driver's own thread may wait for it.
  std::deque<Receipt> receipts_;
  std::size_t delivered_ = 0;  // How many of the first receipts_ are delivered.
  std::optional<Failure> first_failure_;
  std::size_t failures_ = 0;
};

}  // namespace sluice::linalg
