#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "backend/discovery.h"
#include "resources/stream_manager.h"
#include "support/error.h"

namespace sluice::test {

/// A real host device that counts the queues and memory that it gives out, and can refuse them.
class RationedBackend final : public backend::Backend {
 public:
  std::atomic<int> queues_left{1 << 20};
  std::atomic<int> events_made{0};
  std::atomic<int> blocks_left{1 << 20};

  [[nodiscard]] const backend::Description& description() const override {
    return real_->description();
  }
  [[nodiscard]] unsigned fit(const backend::ElfImage& image) const override {
    return real_->fit(image);
  }
  std::unique_ptr<backend::Module> load(const backend::ElfImage& image) override {
    return real_->load(image);
  }
  std::unique_ptr<backend::Queue> create_queue() override {
    if (!take(queues_left)) throw Error("no more queues");
    return real_->create_queue();
  }
  std::unique_ptr<backend::Event> create_event() override {
    ++events_made;
    return real_->create_event();
  }
  std::unique_ptr<backend::LibraryHandle> create_handle(backend::Library library) override {
    return real_->create_handle(library);
  }
  void* allocate(std::size_t bytes, backend::MemoryKind kind) override {
    return take(blocks_left) ? real_->allocate(bytes, kind) : nullptr;
  }
  void free(void* memory, backend::MemoryKind kind) noexcept override {
    ++blocks_left;
    real_->free(memory, kind);
  }
  std::optional<backend::KnownMemory> classify(const void* pointer) override {
    return real_->classify(pointer);
  }
  bool try_pin(void* memory, std::size_t bytes) override { return real_->try_pin(memory, bytes); }
  void unpin(void* memory) noexcept override { real_->unpin(memory); }
  bool was_reset() override { return real_->was_reset(); }
  bool unless_gated(const std::function<void()>& work) override {
    return real_->unless_gated(work);
  }
  void* native_context() override { return real_->native_context(); }

 private:
  static bool take(std::atomic<int>& left) {
    if (--left >= 0) return true;
    ++left;
    return false;
  }

  std::unique_ptr<backend::Backend> real_ = std::move(backend::host_devices().front());
};

inline void enqueue(Stream& stream, const std::function<void()>& work) {
  stream.submit([&](backend::Queue& queue) { queue.call(work); });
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
