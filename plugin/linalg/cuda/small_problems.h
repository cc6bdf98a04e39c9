#pragma once

#include <optional>

#include "linalg/cuda/vendor_calls.h"

namespace sluice::linalg::cuda {

/// One launch that does all of a routine for a batch of small problems.
class SmallLaunch {
 public:
  /// None if there is no kernel for the batch, or if the libraries are faster.
  static std::optional<SmallLaunch> plan(const Batch& batch);

  /// Also reports the infos.
  void issue(VendorCalls& calls);

 private:
  enum class Method : std::uint8_t { lu, cholesky, qr, eigen };

  /// Leaves the job without columns if no method serves the routine.
  explicit SmallLaunch(const Batch& batch);

  [[nodiscard]] bool beats_libraries(std::size_t problems) const;
  void lay_out(bool is_many);
  [[nodiscard]] SmallKernel kernel() const;

  Method method_ = Method::lu;
  std::size_t element_bytes_;
  SmallProblems job_;
};

}  // namespace sluice::linalg::cuda
