#pragma once

#include "backend/backend.h"
#include "backend/cuda/context.h"
#include "backend/cuda/gate_keeper.h"

namespace sluice::backend::cuda {

std::unique_ptr<Queue> create_cuda_queue(Context& context, GateKeeper& gates);

}  // namespace sluice::backend::cuda
