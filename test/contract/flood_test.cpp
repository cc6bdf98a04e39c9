// A back end may put off the launches of a thread that makes many. Nothing may overtake them.
#include <thread>

#include "contract.h"

namespace sluice::contract {
namespace {

class AfterAFlood : public Contract {
 protected:
  static constexpr Cell kLaunches = 100;
  static constexpr int kRounds = 8;

  /// Starts the cell anew, and has the queue count it up to kLaunches.
  void flood() {
    finish(queue);
    finish(other);
    *counter = 0;
    *seen = 0;
    for (Cell i = 0; i < kLaunches; ++i) follow(counter, counter).on(queue);
  }

  /// `look` enqueues something that sets `*seen` from the counter.
  void expect_seen(Cell expected, Queue& last, const std::function<void()>& look) {
    for (int round = 0; round < kRounds; ++round) {
      flood();
      look();
      finish(last);
      ASSERT_EQ(*seen, expected);
    }
  }

  Queue& queue = new_queue();
  Queue& other = new_queue();
  backend::Event& event = new_event();
  Cell* const counter = new_cells(1);
  Cell* const seen = new_cells(1);
};

TEST_F(AfterAFlood, ACopyFollows) {
  expect_seen(kLaunches, queue,
              [&] { queue.submit(Copy{seen, counter, {.bytes = sizeof(Cell)}}); });
}

TEST_F(AfterAFlood, APageableCopyFollows) {
  Cell ordinary = 0;
  expect_seen(kLaunches, queue, [&] {
    queue.submit(Copy{&ordinary, counter, {.bytes = sizeof ordinary}, /*is_pageable=*/true});
    queue.submit(HostCall{[&] { *seen = ordinary; }});
  });
}

TEST_F(AfterAFlood, AFillFollows) {
  expect_seen(1, queue, [&] {
    queue.submit(Fill{counter, std::byte{0}, sizeof(Cell)});
    follow(seen, counter).on(queue);
  });
}

TEST_F(AfterAFlood, AHostFunctionFollows) {
  expect_seen(kLaunches, queue, [&] { queue.submit(HostCall{[this] { *seen = *counter; }}); });
}

TEST_F(AfterAFlood, TheQueueIsFinishedOnlyAfterTheLastLaunch) {
  expect_seen(kLaunches, queue, [&] {
    while (!queue.finished()) std::this_thread::yield();
    *seen = *counter;
  });
}

TEST_F(AfterAFlood, AnEventIsFinishedOnlyAfterTheLastLaunch) {
  expect_seen(kLaunches, queue, [&] {
    queue.record(event);
    while (!event.finished()) std::this_thread::yield();
    *seen = *counter;
  });
}

TEST_F(AfterAFlood, AWaitOfAnotherThreadFollows) {
  for (Queue* const waiter : {&other, &new_exposed_queue()}) {
    expect_seen(kLaunches + 1, *waiter, [&] {
      queue.record(event);
      std::jthread([&] {
        waiter->wait(event);
        follow(seen, counter).on(*waiter);
        finish(*waiter);
      }).join();
    });
  }
}

TEST_F(AfterAFlood, ALaunchOfAnotherThreadFollows) {
  expect_seen(kLaunches + 1, queue,
              [&] { std::jthread([&] { follow(seen, counter).on(queue); }).join(); });
}

TEST_F(AfterAFlood, AWaitKeepsItsRecordingWhenTheEventIsUsedAgain) {
  Queue& idle = new_queue();
  expect_seen(kLaunches + 2, other, [&] {
    follow(counter, counter, kPauseUs / 4).on(queue);
    queue.record(event);
    other.wait(event);
    idle.record(event);
    finish(idle);
    follow(seen, counter).on(other);
  });
}

TEST_F(AfterAFlood, AnOldRecordingDoesNotReplaceANewOne) {
  Queue& slow = new_exposed_queue();
  expect_seen(1, slow, [&] {
    queue.record(event);
    append(seen, 1, 3 * kPauseUs).on(slow);
    slow.record(event);
    finish(queue);
    event.synchronize();
    EXPECT_EQ(*seen, 1U);
  });
}

}  // namespace
}  // namespace sluice::contract
