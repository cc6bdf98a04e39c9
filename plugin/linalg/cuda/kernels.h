#pragma once

#include "backend/backend.h"
#include "linalg/cuda/kernel_arguments.h"

namespace sluice::linalg::cuda {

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

 private:
  backend::Function list_addresses_;
  backend::Function search_diagonal_;
  backend::Function move_elements_;
  backend::Function carry_nan_;
  backend::Function apply_reflectors_;
  backend::Function set_identity_;
  backend::Function report_infos_;
};

}  // namespace sluice::linalg::cuda
