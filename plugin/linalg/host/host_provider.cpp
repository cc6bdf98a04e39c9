#include "linalg/host/lapack.h"
#include "linalg/provider.h"

namespace sluice::linalg {
namespace {

/// Runs LAPACK on the thread of the stream's queue.
class HostProvider final : public Provider {
 public:
  void prepare(LibraryStream& /*stream*/) const override {}
  [[nodiscard]] bool can_merge(const Call& /*call*/) const override { return true; }
  [[nodiscard]] bool returns_at_once(const Batch& /*batch*/) const override { return true; }

  // Any number would do. With this one, a fault in cutting batches shows here as on a GPU.
  [[nodiscard]] std::size_t most_at_once(const Batch& /*batch*/) const override { return 16384; }

  // The problems use one workspace in turn.
  [[nodiscard]] std::size_t workspace_bytes(const Job& /*job*/,
                                            std::size_t /*count*/) const override {
    return 0;
  }

  void issue(const Job& job) const override {
    const std::size_t bytes = lapack_.workspace_bytes(job.batch.form);
    std::byte* const workspace = bytes > 0 ? job.workspace.take(bytes) : nullptr;
    job.stream.native().submit(
        backend::HostCall{[this, batch = job.batch, record = job.record, workspace] {
          // Backwards, so that calls which should not have been merged go wrong here as on a GPU.
          for (std::size_t i = batch.size(); i-- > 0;)
            solve(batch.form, batch[i], workspace, record, i);
        }});
  }

 private:
  void solve(const Form& form, const Problem& problem, std::byte* workspace, std::byte* record,
             std::size_t index) const {
    Scalar result;
    if (!form.is_empty) lapack_.solve(form, problem, workspace, &result);
    const std::size_t bytes = form.result_bytes();
    if (record != nullptr) std::memcpy(record + (index * bytes), &result, bytes);
    if (form.result_memory == ResultMemory::device && problem.result != nullptr) {
      std::memcpy(problem.result, &result, bytes);
    }
  }

  const host::Lapack lapack_;
};

}  // namespace

std::unique_ptr<Provider> load_host_provider() { return std::make_unique<HostProvider>(); }

}  // namespace sluice::linalg
