#include "tasks/catch_up.h"

#include <gtest/gtest.h>

#include <thread>

namespace sluice {
namespace {

constexpr std::chrono::hours kForEver{1};

TEST(CatchUp, WaitsUntilTheLastWokenTaskHasBeenStepped) {
  constexpr int kTasks = 20;
  CatchUp catch_up;
  catch_up.wait(kForEver);
  std::atomic<int> enqueued{0};
  catch_up.note_woken();
  const std::jthread other([&] {
    for (int task = 1; task <= kTasks; ++task) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      ++enqueued;
      if (task < kTasks) catch_up.note_woken();
      catch_up.note_stepped();
    }
  });
  catch_up.wait(kForEver);
  EXPECT_EQ(enqueued, kTasks);
}

// It would hang otherwise.
TEST(CatchUp, GivesUpOnAStalledTaskOnceAndForAll) {
  CatchUp catch_up;
  catch_up.note_woken();
  catch_up.wait(std::chrono::milliseconds(1));
  catch_up.wait(kForEver);
}

}  // namespace
}  // namespace sluice
