#pragma once

#include <array>
#include <cstddef>

#include "backend/cuda/backlog.h"

namespace sluice::backend {

/// The launches that one thread has left to the submitters, oldest first. Streams share hardware
/// channels, where a call that overtakes an older one and then waits holds that one up too. So a
/// thread that needs one of its calls made goes through them all in this order.
/// The backlogs must outlive it.
class Trail {
 public:
  static constexpr std::size_t kLength = 256;

  /// If the trail is full, blocks until its oldest call is made.
  void add(Backlog::Ticket ticket) {
    if (end_ - begin_ == kLength) tickets_[begin_++ % kLength].flush();
    tickets_[end_++ % kLength] = ticket;
  }

  [[nodiscard]] bool all_made() {
    while (begin_ != end_ && tickets_[begin_ % kLength].made()) ++begin_;
    return begin_ == end_;
  }

  /// Blocks until all are made, and then `ticket`. Not for use inside a deferred call.
  void flush(Backlog::Ticket ticket) {
    while (begin_ != end_) tickets_[begin_++ % kLength].flush();
    ticket.flush();
  }

 private:
  std::array<Backlog::Ticket, kLength> tickets_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace sluice::backend
