#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "backend/forwarding_backend.h"
#include "backend/platform.h"
#include "resources/stream_manager.h"
#include "support/error.h"

namespace sluice::test {

/// A real host device that counts the queues and memory that it gives out, and can refuse them.
class RationedBackend final : public backend::ForwardingBackend {
 public:
  RationedBackend() : ForwardingBackend(std::move(backend::host_devices().front())) {}

  std::atomic<int> queues_left{1 << 20};
  std::atomic<int> events_made{0};
  std::atomic<int> blocks_left{1 << 20};

  std::unique_ptr<backend::Queue> create_queue() override {
    if (!take(queues_left)) throw Error("no more queues");
    return ForwardingBackend::create_queue();
  }
  std::unique_ptr<backend::Event> create_event(backend::Timing timing) override {
    ++events_made;
    return ForwardingBackend::create_event(timing);
  }
  void* allocate(std::size_t bytes, backend::MemoryKind kind) override {
    return take(blocks_left) ? ForwardingBackend::allocate(bytes, kind) : nullptr;
  }
  void free(void* memory, backend::MemoryKind kind) noexcept override {
    ++blocks_left;
    ForwardingBackend::free(memory, kind);
  }

 private:
  static bool take(std::atomic<int>& left) {
    if (--left >= 0) return true;
    ++left;
    return false;
  }
};

inline void enqueue(Stream& stream, const std::function<void()>& work) {
  stream.submit(backend::HostCall{work});
}

/// Keeps a stream busy until it is opened or destroyed.
class Stall {
 public:
  explicit Stall(Stream& stream) {
    enqueue(stream, [opened = opened_->get_future().share()] { opened.wait(); });
  }
  void open() { opened_.reset(); }

 private:
  std::unique_ptr<std::promise<void>> opened_ = std::make_unique<std::promise<void>>();
};

template <class Work>
void on_many_threads(int count, const Work& work) {
  std::vector<std::jthread> threads;
  threads.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) threads.emplace_back(work);
}

/// The text of the exception that `work` throws.
template <class Work>
std::string error_of(const Work& work) {
  try {
    work();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace sluice::test
