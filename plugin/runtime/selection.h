#pragma once

#include <span>
#include <string>

#include "backend/platform.h"
#include "runtime/program.h"

namespace sluice {

struct Selection {
  backend::Backends devices;
  /// Why there are none, or why a GPU that is present goes unused. Otherwise empty.
  std::string complaint;
};

/// Starts the drivers of the devices that the program may come to run on.
void start_drivers_for(const Program& program);
/// The drivers that `select_devices` needs although no image has started them.
std::vector<const backend::Platform*> drivers_without_image(bool any_program);

/// The devices that the process will see: the GPUs if they can run one of the programs, else the
/// host devices if those can. Throws if SLUICE_BACKEND names devices that cannot, or if all that
/// is in the way is a feature that only LLVM's runtime has.
Selection select_devices(std::span<const Program* const> programs);

}  // namespace sluice
