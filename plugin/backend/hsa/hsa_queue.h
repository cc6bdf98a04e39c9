#pragma once

#include "backend/hsa/device.h"

namespace sluice::backend::hsa {

std::unique_ptr<Queue> create_hsa_queue(Device& device);
std::unique_ptr<Event> create_hsa_event(Timing timing);

}  // namespace sluice::backend::hsa
