#include <algorithm>
#include <iterator>
#include <thread>

#include "contract.h"

namespace sluice::contract {
namespace {

using Queues = Contract;

TEST_F(Queues, RunAllKindsOfOperationInOrder) {
  Cell* const host = new_cells(1);
  Cell* const cell = new_cells(1, MemoryKind::device);
  Queue& queue = new_queue();
  queue.submit(Fill{cell, std::byte{0}, sizeof *cell});
  append(cell, 1, kPauseUs).on(queue);
  queue.submit(Copy{host, cell, {.bytes = sizeof *cell}});
  queue.submit(HostCall{[host] { *host = (*host * 10) + 2; }});
  append(host, 3).on(queue);
  finish(queue);
  EXPECT_EQ(*host, 123U);
  EXPECT_TRUE(queue.finished());
}

TEST_F(Queues, RunSideBySide) {
  Cell* const cells = new_cells(2);
  Queue& left = new_queue();
  Queue& right = new_queue();
  meet(&cells[0], &cells[1]).on(left);
  meet(&cells[1], &cells[0]).on(right);
  finish(left);
  finish(right);
  EXPECT_EQ(cells[0] + cells[1], 2U);
}

TEST_F(Queues, NothingWaitsForTheDeviceOrIsFinishedEarly) {
  Cell* const cells = new_cells(3);
  Queue& queue = new_queue();
  Queue& other = new_queue();
  backend::Event& event = new_event();
  EXPECT_TRUE(queue.finished());
  EXPECT_TRUE(event.finished());
  meet(&cells[0], &cells[1]).on(queue);
  queue.record(event);
  other.wait(event);
  follow(&cells[2], &cells[1]).on(other);
  EXPECT_FALSE(queue.finished());
  EXPECT_FALSE(event.finished());
  EXPECT_FALSE(other.finished());
  let_go(cells[1]);
  finish(other);
  EXPECT_TRUE(event.finished());
  EXPECT_EQ(cells[2], 2U);
}

TEST_F(Queues, AWaitIsForTheEventAsItWasRecordedThen) {
  Cell* const cells = new_cells(3);
  Queue& first = new_queue();
  Queue& second = new_queue();
  backend::Event& event = new_event();
  append(&cells[0], 1, kPauseUs).on(first);
  first.record(event);
  second.wait(event);
  append(&cells[0], 2).on(second);
  meet(&cells[1], &cells[2]).on(first);
  first.record(event);
  while (!second.finished()) std::this_thread::yield();
  EXPECT_EQ(cells[0], 12U);
  let_go(cells[2]);
}

TEST_F(Queues, AHostCallFollowsBothItsQueueAndWhatThatHasWaitedFor) {
  Queue& queue = new_queue();
  Queue& other = new_queue();
  for (const Cell own_pause : {kPauseUs / 4, kPauseUs * 2}) {
    Cell* const cells = new_cells(3);
    backend::Event& event = new_event();
    append(&cells[0], 1, own_pause).on(queue);
    append(&cells[1], 2, kPauseUs).on(other);
    other.record(event);
    queue.wait(event);
    queue.submit(HostCall{[cells] { cells[2] = cells[0] + cells[1]; }});
    finish(queue);
    EXPECT_EQ(cells[2], Cell{3});
  }
}

TEST_F(Queues, TimedEventsSpanTheWorkBetweenThem) {
  Cell* const cell = new_cells(1);
  Queue& queue = new_queue();
  backend::Event& start = new_event(backend::Timing::timed);
  backend::Event& end = new_event(backend::Timing::timed);
  queue.record(start);
  append(cell, 1, kPauseUs).on(queue);
  queue.record(end);
  end.synchronize();
  EXPECT_GE(end.seconds_since(start), 0.9e-6 * kPauseUs);
  EXPECT_LE(start.seconds_since(end), -0.9e-6 * kPauseUs);
}

TEST_F(Queues, ThreadsLaunchOneKernelWithAnyAmountOfSharedMemory) {
  constexpr std::array<std::uint32_t, 4> kKibs{48, 52, 56, 60};
  static constexpr Cell kLaunches = 300;
  std::vector<std::pair<Queue*, Cell*>> lines;
  std::ranges::generate_n(std::back_inserter(lines), kKibs.size(),
                          [this] { return std::pair(&new_queue(), new_cells(1)); });
  std::vector<std::jthread> threads;
  threads.reserve(lines.size());
  for (const auto& [queue, cell] : lines) {
    threads.emplace_back([queue, cell, bytes = kKibs.at(threads.size()) << 10U] {
      for (Cell i = 0; i < kLaunches; ++i) follow(cell, cell).on(*queue, bytes);
      finish(*queue);
      EXPECT_EQ(*cell, kLaunches);
    });
  }
}

}  // namespace
}  // namespace sluice::contract
