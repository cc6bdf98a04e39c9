#pragma once

#include <span>
#include <string>

#include "backend/discovery.h"
#include "device/program.h"

namespace sluice {

struct Selection {
  backend::Backends devices;
  /// Why there are none, or why a GPU that is present goes unused. Otherwise empty.
  std::string complaint;
};

/// Does what cannot wait for `select_devices`, if the program may come to run on a GPU.
void prepare_devices_for(const Program& program);

/// The devices that the process will see: the GPUs if they can run one of the programs, else the
/// host devices if those can. Throws if SLUICE_BACKEND names devices that cannot, or if all that
/// is in the way is a feature that only LLVM's runtime has.
Selection select_devices(std::span<const Program* const> programs);

}  // namespace sluice
