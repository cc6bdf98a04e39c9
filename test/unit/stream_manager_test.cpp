#include "resources/stream_manager.h"

#include "support.h"

namespace sluice::test {
namespace {

using Loads = std::vector<std::uint32_t>;

class StreamManagerTest : public testing::Test {
 protected:
  void TearDown() override { queues_.drain(); }

  RationedBackend backend_;
  QueueManager queues_{backend_, 2};
  StreamManager streams_{queues_};
};

TEST_F(StreamManagerTest, UnfinishedWorkKeepsItsQueueBusy) {
  auto stream = streams_.acquire();
  Stall stall(*stream);
  stream->keep(stream);
  const Mark end = stream->tail();
  stream.reset();
  EXPECT_FALSE(end.reached());
  EXPECT_EQ(queues_.loads(), (Loads{1}));
  stall.open();
  end.wait();
  EXPECT_EQ(queues_.loads(), (Loads{0}));
}

/// Takes launches, and never runs them.
class DiscardingBuffer final : public LaunchBuffer {
 public:
  [[nodiscard]] std::size_t count() const override { return count_; }
  [[nodiscard]] std::chrono::microseconds patience() const override {
    return std::chrono::hours(1);
  }
  Added add(const backend::Launch& /*launch*/) override {
    ++count_;
    return Added::kept;
  }
  void flush(const std::function<void(SharedEvent)>& /*note*/) override { count_ = 0; }

 private:
  std::size_t count_ = 0;
};

TEST_F(StreamManagerTest, BufferedLaunchesKeepTheirQueueBusy) {
  auto stream = streams_.acquire();
  stream->start_buffering(std::make_shared<DiscardingBuffer>());
  backend::Operation launch = backend::Launch{};
  ASSERT_TRUE(Stream::try_buffer(stream, {{&launch, 1}}));
  const Mark first = stream->tail();
  ASSERT_TRUE(Stream::try_buffer(stream, {{&launch, 1}}));
  stream.reset();
  EXPECT_EQ(queues_.loads(), (Loads{1}));
  first.wait();
  EXPECT_EQ(queues_.loads(), (Loads{0}));
}

TEST_F(StreamManagerTest, FindsAQueueWhoseWorkHasFinishedUnnoticed) {
  auto stream = streams_.acquire();
  enqueue(*stream, [] {});
  stream->keep(stream);
  TrackedQueue& queue = stream->queue();
  stream.reset();
  while (!queue.native().finished()) std::this_thread::yield();
  EXPECT_EQ(&streams_.acquire()->queue(), &queue);
}

TEST_F(StreamManagerTest, AWaitOrdersTwoQueues) {
  const auto producer = streams_.acquire();
  const auto consumer = streams_.acquire();
  int value = 0;
  int seen = -1;
  Stall stall(*producer);
  enqueue(*producer, [&] { value = 7; });
  consumer->wait_for(producer->tail());
  enqueue(*consumer, [&] { seen = value; });
  std::this_thread::sleep_for(std::chrono::milliseconds(20));  // Lets a missing wait show.
  stall.open();
  consumer->tail().wait();
  EXPECT_EQ(seen, 7);
}

TEST_F(StreamManagerTest, ImpliedWaitsAreDropped) {
  const auto producer = streams_.acquire();
  const auto consumer = streams_.acquire();
  const Stall stall(*producer);
  const Mark early = producer->tail();
  enqueue(*producer, [] {});
  consumer->wait_for(producer->tail());
  const std::uint64_t operations = consumer->queue().tail().count;
  consumer->wait_for(early);
  consumer->wait_for(consumer->tail());
  EXPECT_EQ(consumer->queue().tail().count, operations);
}

TEST_F(StreamManagerTest, AShortChainRecordsNoEvent) {
  const auto stream = streams_.acquire();
  const Stall stall(*stream);
  for (int i = 0; i < 50; ++i) enqueue(*stream, [] {});
  EXPECT_EQ(backend_.events_made, 0);
}

TEST_F(StreamManagerTest, AProtectedMarkDoesNotWaitForLaterWork) {
  const auto stream = streams_.acquire();
  Stall first(*stream);
  const Mark mark = stream->tail();
  mark.protect();
  const Stall second(*stream);
  first.open();
  mark.wait();
  EXPECT_FALSE(stream->tail().reached());
}

TEST_F(StreamManagerTest, AStreamDoesNotWaitForLaterStreamsOnItsQueue) {
  const auto first = streams_.acquire();
  const auto elsewhere = streams_.acquire();
  const auto second = streams_.acquire();
  ASSERT_EQ(&first->queue(), &second->queue());
  Stall early(*first);
  const Stall late(*second);
  early.open();
  first->tail().wait();
  EXPECT_FALSE(second->tail().reached());
}

TEST_F(StreamManagerTest, KeepsOrderWithManyThreadsOnFewQueues) {
  on_many_threads(6, [&] {
    int count = 0;
    Mark last;
    for (int i = 0; i < 500; ++i) {
      const auto stream = streams_.acquire();
      stream->wait_for(last);
      enqueue(*stream, [&count, i] { count += count == i ? 1 : 0; });
      stream->keep(stream);
      last = stream->tail();
    }
    last.wait();
    EXPECT_EQ(count, 500);
  });
}

}  // namespace
}  // namespace sluice::test
