#pragma once

#include "backend/backend.h"
#include "linalg/cuda/kernel_arguments.h"
#include "linalg/precision.h"

namespace sluice::linalg::cuda {

#define SLUICE_NAME(name, function) name,
enum class SmallKernel : std::uint8_t { SLUICE_SMALL_KERNELS(SLUICE_NAME) };
#undef SLUICE_NAME

/// The kernels of kernels.cu, loaded for good on the device that is current.
class Kernels {
 public:
  Kernels();

  void launch(backend::Executor& queue, const ListAddresses& job) const;
  void launch(backend::Executor& queue, const SearchDiagonal& job) const;
  void launch(backend::Executor& queue, const MoveElements& job) const;
  void launch(backend::Executor& queue, const CarryNan& job) const;
  void launch(backend::Executor& queue, const ApplyReflectors& job) const;
  void launch(backend::Executor& queue, const SetIdentity& job) const;
  void launch(backend::Executor& queue, const ReportInfos& job) const;
  void launch(backend::Executor& queue, SmallKernel kernel, Precision precision,
              const SmallProblems& job) const;

 private:
  const std::vector<backend::Function> functions_;
};

}  // namespace sluice::linalg::cuda
