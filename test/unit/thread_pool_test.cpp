#include "support/thread_pool.h"

#include <latch>

#include "support.h"

namespace sluice::test {
namespace {

TEST(ThreadPool, OneThreadTakesJobsOldestFirst) {
  ThreadPool pool("test");
  std::vector<int> order;
  for (int i = 0; i < 100; ++i) pool.post([&order, i] { order.push_back(i); });
  pool.stop_threads();
  EXPECT_EQ(order.size(), 100U);
  EXPECT_TRUE(std::ranges::is_sorted(order));
}

TEST(ThreadPool, RunsTheCopiesOfAJobSideBySide) {
  ThreadPool pool("test", 3);
  std::latch all_have_begun(3);
  std::atomic<int> ended = 0;
  pool.post(
      [&] {
        all_have_begun.arrive_and_wait();
        ++ended;
      },
      3);
  pool.stop_threads();
  EXPECT_EQ(ended, 3);
}

TEST(ThreadPool, MakesAllCallsOfAJobBeforeTheNext) {
  ThreadPool pool("test");
  std::string calls;
  pool.post([&] { calls += 'a'; }, 3);
  pool.post([&] { calls += 'b'; });
  pool.post([&] { calls += 'c'; }, 2);
  pool.stop_threads();
  EXPECT_EQ(calls, "aaabcc");
}

TEST(ThreadPool, ThePosterDoesNotCopyAJob) {
  struct Counted {
    explicit Counted(std::atomic<int>& count) : copies_by_poster(&count) {}
    Counted(const Counted& other) : copies_by_poster(other.copies_by_poster) {
      *copies_by_poster += on_runtime_thread() ? 0 : 1;
    }
    Counted& operator=(const Counted&) = delete;
    void operator()() const {}

    std::atomic<int>* copies_by_poster;
  };
  ThreadPool pool("test", 4);
  std::atomic<int> copies = 0;
  ThreadPool::Job job = Counted(copies);
  copies = 0;
  pool.post(std::move(job), 4);
  pool.stop_threads();
  EXPECT_EQ(copies, 0);
}

TEST(ThreadPool, AddsAThreadForTheProgramsCodeWhenAllAreBusy) {
  ThreadPool pool("test", 4, stack::Use::program);
  std::latch all_have_begun(4);
  std::atomic<int> on_own_threads = 0;
  for (int i = 0; i < 4; ++i) {
    pool.post([&] {
      all_have_begun.arrive_and_wait();
      on_own_threads += on_runtime_thread() ? 1 : 0;
    });
  }
  pool.stop_threads();
  EXPECT_EQ(on_own_threads, 4);
}

TEST(ThreadPool, StartsAgainAfterItWasStopped) {
  ThreadPool pool("test", 1, stack::Use::program);
  int jobs = 0;
  for (int round = 1; round <= 3; ++round) {
    pool.post([&] { ++jobs; });
    pool.stop_threads();
    EXPECT_EQ(jobs, round);
  }
}

TEST(ThreadPool, WithoutThreadsThePosterCanDoTheJob) {
  ThreadPool pool("test", 0, stack::Use::runtime, ThreadPool::WithoutThreads::run_on_poster);
  std::vector<std::thread::id> runners;
  pool.post([&] { runners.push_back(std::this_thread::get_id()); }, 2);
  EXPECT_EQ(runners, std::vector(2, std::this_thread::get_id()));
}

}  // namespace
}  // namespace sluice::test
