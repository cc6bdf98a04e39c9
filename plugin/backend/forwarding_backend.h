#pragma once

#include "backend/backend.h"

namespace sluice::backend {

/// Passes every call on to another back end. A base for those that change a few of them.
class ForwardingBackend : public Backend {
 public:
  explicit ForwardingBackend(std::unique_ptr<Backend> real) : real_(std::move(real)) {}

  [[nodiscard]] const Description& description() const override { return real_->description(); }
  [[nodiscard]] unsigned fit(const ElfImage& image) const override { return real_->fit(image); }
  std::unique_ptr<Module> load(const ElfImage& image) override { return real_->load(image); }
  std::unique_ptr<Queue> create_queue() override { return real_->create_queue(); }
  void reserve_queues() override { real_->reserve_queues(); }
  Executor* immediate() override { return real_->immediate(); }
  std::unique_ptr<Event> create_event(Timing timing) override {
    return real_->create_event(timing);
  }
  std::unique_ptr<Graph> create_graph(const Graph::Nodes& nodes) override {
    return real_->create_graph(nodes);
  }
  const Launch* store_kernel() override { return real_->store_kernel(); }
  std::unique_ptr<LibraryHandle> create_handle(Library library) override {
    return real_->create_handle(library);
  }
  void* allocate(std::size_t bytes, MemoryKind kind) override {
    return real_->allocate(bytes, kind);
  }
  void free(void* memory, MemoryKind kind) noexcept override { real_->free(memory, kind); }
  bool try_wait_for_all_work() override { return real_->try_wait_for_all_work(); }
  std::size_t free_bytes(MemoryKind kind) override { return real_->free_bytes(kind); }
  std::optional<KnownMemory> classify(const void* pointer) override {
    return real_->classify(pointer);
  }
  bool try_pin(void* memory, std::size_t bytes) override { return real_->try_pin(memory, bytes); }
  void unpin(void* memory) noexcept override { real_->unpin(memory); }
  bool was_reset() override { return real_->was_reset(); }
  bool unless_gated(const std::function<void()>& work) override {
    return real_->unless_gated(work);
  }
  PeerAccess enable_peer_access(void* other_context) override {
    return real_->enable_peer_access(other_context);
  }
  const char* why_no_kernel_times() override { return real_->why_no_kernel_times(); }
  void flush_kernel_times(bool is_last) override { real_->flush_kernel_times(is_last); }
  void make_current() override { real_->make_current(); }
  void while_current(const std::function<void()>& work) override { real_->while_current(work); }
  void* native_context() override { return real_->native_context(); }

 private:
  const std::unique_ptr<Backend> real_;
};

}  // namespace sluice::backend
