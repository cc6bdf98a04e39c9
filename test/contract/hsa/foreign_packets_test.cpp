// The program may write packets of its own into a queue whose handle it has been given.
#include <chrono>
#include <thread>

#include "../contract.h"
#include "backend/hsa/api.h"
#include "support/options.h"

namespace sluice::contract {
namespace {

using backend::hsa::api;

class ForeignPackets : public Contract {
 protected:
  void SetUp() override {
    if (options().backend != BackendChoice::hsa) GTEST_SKIP() << "only HSA has packets";
  }

  static hsa_signal_t new_signal() {
    hsa_signal_t signal{};
    EXPECT_EQ(api().hsa_signal_create(1, 0, nullptr, &signal), HSA_STATUS_SUCCESS);
    return signal;
  }

  static bool is_zero(hsa_signal_t signal) { return api().hsa_signal_load_scacquire(signal) == 0; }
  static void linger() { std::this_thread::sleep_for(std::chrono::microseconds(kPauseUs)); }

  /// Writes a packet that finishes after all earlier ones, and not before `awaited` is zero.
  /// Returns its signal.
  static hsa_signal_t write_barrier(Queue& queue, hsa_signal_t awaited = {}) {
    auto* const ring = static_cast<hsa_queue_t*>(queue.native_handle());
    const std::uint64_t index = api().hsa_queue_add_write_index_relaxed(ring, 1);
    auto& slot = static_cast<hsa_barrier_and_packet_t*>(ring->base_address)[index];
    const hsa_signal_t completion = new_signal();
    std::ranges::fill(slot.dep_signal, hsa_signal_t{});
    slot.dep_signal[0] = awaited;
    slot.completion_signal = completion;
    std::atomic_ref(*reinterpret_cast<std::uint32_t*>(&slot))
        .store(HSA_PACKET_TYPE_BARRIER_AND | (1U << HSA_PACKET_HEADER_BARRIER),
               std::memory_order_release);
    api().hsa_signal_store_screlease(ring->doorbell_signal, static_cast<hsa_signal_value_t>(index));
    return completion;
  }
};

TEST_F(ForeignPackets, FollowWhatTheQueueHasWaitedFor) {
  Cell* const cells = new_cells(2);
  Queue& queue = new_exposed_queue();
  Queue& other = new_queue();
  backend::Event& event = new_event();
  meet(&cells[0], &cells[1]).on(other);
  other.record(event);
  queue.wait(event);
  const hsa_signal_t passed = write_barrier(queue);
  linger();
  EXPECT_FALSE(is_zero(passed));
  let_go(cells[1]);
  finish(queue);
  EXPECT_TRUE(is_zero(passed));
}

TEST_F(ForeignPackets, FollowAHostCall) {
  std::atomic_flag may_return;
  Queue& queue = new_exposed_queue();
  queue.submit(HostCall{[&may_return] { may_return.wait(false); }});
  const hsa_signal_t passed = write_barrier(queue);
  linger();
  EXPECT_FALSE(is_zero(passed));
  may_return.test_and_set();
  may_return.notify_all();
  finish(queue);
  EXPECT_TRUE(is_zero(passed));
}

TEST_F(ForeignPackets, KeepTheQueueFromBeingFinished) {
  Queue& queue = new_exposed_queue();
  EXPECT_TRUE(queue.finished());
  const hsa_signal_t go = new_signal();
  write_barrier(queue, go);
  EXPECT_FALSE(queue.finished());
  api().hsa_signal_store_screlease(go, 0);
  while (!queue.finished()) std::this_thread::yield();
}

TEST_F(ForeignPackets, PrecedeACopy) {
  Cell* const cells = new_cells(2);
  Queue& queue = new_exposed_queue();
  const hsa_signal_t go = new_signal();
  write_barrier(queue, go);
  queue.submit(Copy{&cells[1], &cells[0], {.bytes = sizeof(Cell)}});
  linger();
  cells[0] = 7;
  api().hsa_signal_store_screlease(go, 0);
  finish(queue);
  EXPECT_EQ(cells[1], 7U);
}

}  // namespace
}  // namespace sluice::contract
