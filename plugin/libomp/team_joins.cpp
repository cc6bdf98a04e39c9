#include "libomp/team_joins.h"

#include <atomic>
#include <utility>

#include "support/thread.h"

namespace sluice {

struct LentJoins::Spare {
  TeamJoins joins;
  Spare* next = nullptr;
};

namespace {

using Spare = LentJoins::Spare;

thread_local Spare* own_spares = nullptr;
std::atomic<Spare*> spares_of_ended_threads{nullptr};  // Release and acquire pass the list on.

void share_spares(Spare* first) {
  if (first == nullptr) return;
  Spare* last = first;
  while (last->next != nullptr) last = last->next;
  last->next = spares_of_ended_threads.load(std::memory_order_relaxed);
  while (!spares_of_ended_threads.compare_exchange_weak(
      last->next, first, std::memory_order_release, std::memory_order_relaxed)) {
  }
}

void share_own_spares(void* /*unused*/) { share_spares(std::exchange(own_spares, nullptr)); }

Spare* take_spare() {
  if (own_spares != nullptr) return std::exchange(own_spares, own_spares->next);
  // Taking only the first would go wrong if another thread took it and put it back meanwhile.
  Spare* const first = spares_of_ended_threads.exchange(nullptr, std::memory_order_acquire);
  if (first == nullptr) return new Spare;
  share_spares(first->next);
  return first;
}

}  // namespace

LentJoins::LentJoins() : borrowed_(take_spare()) {}

LentJoins::~LentJoins() {
  borrowed_->next = std::exchange(own_spares, borrowed_);
  or_fatal([this] { at_thread_end<share_own_spares>(borrowed_); });
}

TeamJoins& LentJoins::operator*() const { return borrowed_->joins; }

}  // namespace sluice
