#pragma once

#include "backend/backend.h"
#include "backend/cuda/context.h"
#include "backend/cuda/gate_keeper.h"

namespace sluice::backend::cuda {

/// A CUDA stream that does not synchronise with the default stream.
std::unique_ptr<Queue> create_cuda_queue(Context& context, GateKeeper& gates);

std::unique_ptr<Event> create_cuda_event(Context& context);

}  // namespace sluice::backend::cuda
