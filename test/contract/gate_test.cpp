#include <chrono>
#include <thread>

#include "contract.h"

namespace sluice::contract {
namespace {

class Gates : public Contract {
 protected:
  static void give_it_time() { std::this_thread::sleep_for(std::chrono::microseconds(kPauseUs)); }

  /// Runs `work` while a gate is closed. The first gate may wait for the device, so one comes
  /// before.
  void beside_a_gate(const std::function<void()>& before, const std::function<void()>& work) {
    ASSERT_TRUE(try_close_gate(gated));
    gated.open_gate();
    finish(gated);
    before();
    ASSERT_TRUE(try_close_gate(gated));
    work();
    gated.open_gate();
  }

  Queue& gated = new_exposed_queue();
  Queue& queue = new_queue();
  Cell* const cells = new_cells(4);
};

TEST_F(Gates, HoldWorkBackAndOpenInOrder) {
  backend::Event& between = new_event();
  ASSERT_TRUE(try_close_gate(gated));
  append(cells, 2).on(gated);
  gated.record(between);
  ASSERT_TRUE(try_close_gate(gated));
  append(cells, 4).on(gated);
  give_it_time();
  EXPECT_FALSE(between.finished());
  *cells = 1;
  gated.open_gate();
  between.synchronize();
  give_it_time();
  EXPECT_FALSE(gated.finished());
  *cells = (*cells * 10) + 3;
  gated.open_gate();
  finish(gated);
  EXPECT_EQ(*cells, 1234U);
}

TEST_F(Gates, HoweverManyAreGrantedOtherQueuesGoOn) {
  constexpr std::size_t kAsked = 12;
  Cell* const on_device = new_cells(2, MemoryKind::device);
  Cell* const behind = new_cells(kAsked);
  std::vector<Queue*> closed(kAsked);
  for (Queue*& each : closed) each = &new_exposed_queue();
  // A queue's first gate may allocate.
  for (Queue* const each : closed) {
    if (try_close_gate(*each)) each->open_gate();
    finish(*each);
  }
  std::erase_if(closed, [](Queue* each) { return !try_close_gate(*each); });
  for (std::size_t i = 0; i < closed.size(); ++i) {
    closed[i]->submit(Copy{&behind[i], on_device, {.bytes = sizeof(Cell)}});
  }

  queue.submit(Fill{on_device, std::byte{0}, sizeof(Cell)});
  append(on_device, 1).on(queue);
  queue.submit(Copy{cells, on_device, {.bytes = sizeof(Cell)}});
  queue.submit(HostCall{[this] { *cells = (*cells * 10) + 2; }});
  finish(queue);
  EXPECT_EQ(*cells, 12U);

  for (Queue* const each : closed) each->open_gate();
  for (std::size_t i = 0; i < closed.size(); ++i) {
    finish(*closed[i]);
    EXPECT_EQ(behind[i], 1U);
  }
}

TEST_F(Gates, LaunchesBesideOneKeepTheirOrder) {
  beside_a_gate([&] { append(cells, 1, kPauseUs).on(queue); },
                [&] { append(cells, 2, kPauseUs / 2).on(queue); });
  append(cells, 3).on(queue);
  finish(queue);
  EXPECT_EQ(*cells, 123U);
}

// Once the gate has opened, nothing but the queue's own work holds the launch back.
TEST_F(Gates, ALaunchStillFollowsItsQueueIfTheGateOpensMeanwhile) {
  ASSERT_TRUE(try_close_gate(gated));
  gated.open_gate();
  finish(gated);
  append(cells, 1, 3 * kPauseUs).on(queue);
  ASSERT_TRUE(try_close_gate(gated));
  const std::jthread opener([this] {
    give_it_time();
    gated.open_gate();
  });
  append(cells, 2).on(queue);
  finish(queue);
  EXPECT_EQ(*cells, 12U);
}

TEST_F(Gates, AHostFunctionBesideOneKeepsItsPlace) {
  beside_a_gate([&] { append(cells, 1, kPauseUs).on(queue); },
                [&] { queue.submit(HostCall{[this] { *cells = (*cells * 10) + 2; }}); });
  finish(queue);
  EXPECT_EQ(*cells, 12U);
}

TEST_F(Gates, AnEventRecordedBesideOneCoversEarlierWork) {
  beside_a_gate([&] { append(cells, 1, kPauseUs).on(queue); },
                [&] {
                  finish(queue);
                  EXPECT_EQ(*cells, 1U);
                });
}

TEST_F(Gates, AWaitBesideOneStillWaits) {
  Queue& foreign = new_exposed_queue();
  backend::Event& event = new_event();
  beside_a_gate(
      [&] {
        append(cells, 1, kPauseUs).on(foreign);
        foreign.record(event);
      },
      [&] {
        queue.wait(event);
        append(cells, 2).on(queue);
      });
  finish(queue);
  EXPECT_EQ(*cells, 12U);
}

TEST_F(Gates, WorkThatWasAcceptedBeforeOneIsNotStuckBehindIt) {
  constexpr Cell kLaunches = 100;
  Cell* const on_device = new_cells(1, MemoryKind::device);
  beside_a_gate(
      [&] {
        for (Cell i = 0; i < kLaunches; ++i) follow(cells, cells).on(queue);
      },
      [&] {
        gated.submit(Copy{on_device, cells, {.bytes = sizeof(Cell)}});
        finish(queue);
        EXPECT_EQ(*cells, kLaunches);
      });
}

TEST_F(Gates, WorkThatWaitsForTheDeviceRunsOnlyIfItCanEnd) {
  void* const memory = device().allocate(std::size_t{4} << 20, MemoryKind::device);
  bool is_freed = false;
  const auto free = [&] {
    device().free(memory, MemoryKind::device);
    is_freed = true;
  };
  beside_a_gate([] {},
                [&] {
                  const bool has_run = device().unless_gated(free);
                  EXPECT_EQ(has_run, is_freed);
                });
  EXPECT_TRUE(is_freed || device().unless_gated(free));
}

}  // namespace
}  // namespace sluice::contract
