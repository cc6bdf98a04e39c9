#include "backend/host/host_queue.h"

#include <cstring>
#include <vector>

#include "backend/host/executing_device.h"
#include "support/thread.h"
#include "support/word_call.h"

namespace sluice::backend::host {
namespace {

struct HostEvent final : Event {
  bool finished() override { return queue == nullptr || queue->has_finished(count); }
  void synchronize() override {
    if (queue != nullptr) queue->await(count);
  }

  // Written only by `record`, which the event's owner does not overlap with any other use.
  HostQueue* queue = nullptr;
  std::uint64_t count = 0;
};

}  // namespace

std::unique_ptr<Event> create_host_event() { return std::make_unique<HostEvent>(); }

HostQueue::~HostQueue() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  worker_may_proceed_.notify_one();
  if (worker_) pthread_join(*worker_, nullptr);
}

void HostQueue::launch(const Function& function, const Geometry& /*geometry*/,
                       std::span<void* const> arguments) {
  call([device = device_, kernel = reinterpret_cast<AnyFunction>(function.handle),
        words = std::vector(arguments.begin(), arguments.end())] {
    const ExecutingDevice executing(device);
    call_with_words(kernel, words);
  });
}

void HostQueue::copy(void* to, const void* from, std::size_t bytes) {
  call([=] { std::memcpy(to, from, bytes); });
}

bool HostQueue::try_copy_pageable(void* to, const void* from, std::size_t bytes) {
  copy(to, from, bytes);
  return true;
}

void HostQueue::call(std::function<void()> function) {
  {
    const std::lock_guard lock(mutex_);
    if (!worker_) worker_ = start_thread("sluice-queue", [this] { work(); });
    operations_.push_back(std::move(function));
    ++submitted_;
  }
  worker_may_proceed_.notify_one();
}

void HostQueue::record(Event& event) {
  auto& recorded = static_cast<HostEvent&>(event);
  const std::lock_guard lock(mutex_);
  recorded.queue = this;
  recorded.count = submitted_;
}

void HostQueue::wait(Event& event) {
  const auto& recorded = static_cast<HostEvent&>(event);
  if (recorded.queue == nullptr) return;
  call([queue = recorded.queue, count = recorded.count] { queue->await(count); });
}

bool HostQueue::finished() {
  const std::lock_guard lock(mutex_);
  return finished_ == submitted_;
}

bool HostQueue::try_close_gate() {
  std::unique_lock lock(mutex_);
  const std::uint64_t gate = ++gates_closed_;
  lock.unlock();
  call([this, gate] {
    std::unique_lock waiting(mutex_);
    worker_may_proceed_.wait(waiting, [&] { return gates_opened_ >= gate; });
  });
  return true;
}

void HostQueue::open_gate() {
  {
    const std::lock_guard lock(mutex_);
    ++gates_opened_;
  }
  worker_may_proceed_.notify_one();
}

bool HostQueue::has_finished(std::uint64_t count) {
  const std::lock_guard lock(mutex_);
  return finished_ >= count;
}

void HostQueue::await(std::uint64_t count) {
  std::unique_lock lock(mutex_);
  progressed_.wait(lock, [&] { return finished_ >= count; });
}

void HostQueue::work() {
  std::unique_lock lock(mutex_);
  for (;;) {
    worker_may_proceed_.wait(lock, [&] { return stopping_ || !operations_.empty(); });
    if (operations_.empty()) return;
    {
      const std::function<void()> operation = std::move(operations_.front());
      operations_.pop_front();
      lock.unlock();
      operation();
    }
    lock.lock();
    ++finished_;
    progressed_.notify_all();
  }
}

}  // namespace sluice::backend::host
