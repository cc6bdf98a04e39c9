#pragma once

#include "backend/backend.h"
#include "backend/cuda/backlog.h"
#include "backend/cuda/context.h"

namespace sluice::backend::cuda {

/// The threads that serve every stream's backlog.
Backlog::Submitters& submitters();

/// A CUDA stream that does not synchronise with the default stream. Each operation here goes to
/// the driver at once: the caller sees to it that the backlog comes first.
class CudaStream final : public Executor {
 public:
  explicit CudaStream(Context& context);
  ~CudaStream() override;

  void submit(Operation&& operation) override;
  void launch_graph(Graph& graph, Arguments packed);
  void record(CUevent event);
  void wait(CUevent event);
  /// Until the word in pinned memory is at least `value`.
  void wait_for_value(const void* word, std::uint32_t value);

  // `finished` and `synchronize` cover the calls in the backlog too.
  bool finished();
  void synchronize();

  Backlog& backlog() { return backlog_; }
  [[nodiscard]] CUstream handle() const { return handle_; }

 private:
  void enqueue(const Launch& launch);
  void enqueue(const Copy& copy);
  void enqueue(const Fill& fill);
  void enqueue(HostCall& call);
  [[nodiscard]] bool try_copy_2d(void* to, const void* from, const Shape& shape);

  Context& context_;
  CUstream handle_ = nullptr;
  std::atomic_flag has_had_host_function_;  // Relaxed: it publishes nothing.
  Backlog backlog_{submitters()};
};

}  // namespace sluice::backend::cuda
