#include "backend/host/host_queue.h"

#include <algorithm>
#include <cstring>
#include <thread>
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

ThreadLimiter thread_limiter = nullptr;  // Published with the devices.

}  // namespace

void set_thread_limiter(ThreadLimiter limiter) { thread_limiter = limiter; }

std::unique_ptr<Event> create_host_event() { return std::make_unique<HostEvent>(); }

HostQueue::~HostQueue() {
  std::unique_lock lock(mutex_);
  progressed_.wait(lock, [this] { return finished_ == submitted_; });
  worker_.dismiss(std::move(lock), worker_may_proceed_);
}

void HostQueue::launch(const Function& function, const Geometry& geometry, Arguments arguments) {
  std::vector<void*> words((arguments.size() + sizeof(void*) - 1) / sizeof(void*));
  std::ranges::copy(arguments, std::as_writable_bytes(std::span(words)).begin());
  call([device = device_, function, geometry, words = std::move(words)] {
    std::vector<std::byte> team_memory(geometry.shared_bytes);
    const ExecutingDevice executing(
        KernelPlace{.device = device, .region = function.label, .team_memory = team_memory});
    const auto run = [&] {
      call_with_words(reinterpret_cast<AnyFunction>(function.handle), words);
    };
    if (geometry.threads[0] > 0 && thread_limiter != nullptr) {
      thread_limiter(geometry.threads[0], run);
    } else {
      run();
    }
    unbind_this_thread();
  });
}

void HostQueue::copy(void* to, const void* from, const Shape& shape) {
  call([=] {
    shape.for_each_row(to, from, [&](void* row_to, const void* row_from) {
      std::memmove(row_to, row_from, shape.bytes);
    });
  });
}

void HostQueue::fill(void* to, std::byte value, std::size_t bytes) {
  call([=] { std::memset(to, std::to_integer<int>(value), bytes); });
}

bool HostQueue::try_copy_pageable(void* to, const void* from, std::size_t bytes) {
  copy(to, from, {.bytes = bytes});
  return true;
}

void HostQueue::call(std::function<void()> function) {
  {
    const std::lock_guard lock(mutex_);
    if (worker_.size() == 0) {
      worker_.start("sluice-queue", [this](const std::stop_token& stop) { work(stop); });
    }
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

void HostQueue::rest() {
  std::unique_lock lock(mutex_);
  if (finished_ == submitted_) worker_.dismiss(std::move(lock), worker_may_proceed_);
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

void HostQueue::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  for (;;) {
    worker_may_proceed_.wait(lock, [&] { return stop.stop_requested() || !operations_.empty(); });
    if (stop.stop_requested()) return;  // Whatever has come since is the next worker's.
    {
      const std::function<void()> operation = std::move(operations_.front());
      operations_.pop_front();
      const auto delay = shuffle_.next_delay();
      lock.unlock();
      std::this_thread::sleep_for(delay);
      operation();
    }
    lock.lock();
    ++finished_;
    progressed_.notify_all();
  }
}

}  // namespace sluice::backend::host
