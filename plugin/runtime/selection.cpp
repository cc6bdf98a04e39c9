#include "runtime/selection.h"

#include <algorithm>

#include "support/error.h"
#include "support/options.h"

namespace sluice {
namespace {

using backend::Backends;
using backend::Platform;
using backend::platforms;
using Programs = std::span<const Program* const>;

/// Returns `devices` if one of them can run one of the programs, and throws the reason if not.
Backends require_usable(Backends devices, Programs programs) {
  for (const auto& device : devices) {
    const auto runs = [&](const Program* program) { return program->has_image_for(*device); };
    if (std::ranges::any_of(programs, runs)) return devices;
  }
  if (!programs.empty()) static_cast<void>(programs.front()->image_for(*devices.front()));
  return devices;
}

bool may_start(const Platform& platform) {
  return platform.start_driver != nullptr && options().offload != OffloadPolicy::disabled &&
         platform.is_allowed();
}

Selection select_named(const Platform& platform, Programs programs) {
  try {
    return {.devices = require_usable(platform.find_devices(), programs), .complaint = {}};
  } catch (const Error& error) {
    throw Error("SLUICE_BACKEND=", platform.name, " cannot be used: ", error.what());
  }
}

}  // namespace

void start_drivers_for(const Program& program) {
  for (const Platform& platform : platforms()) {
    if (may_start(platform) && program.targets(platform.elf_machine)) platform.start_driver();
  }
}

std::vector<const Platform*> drivers_without_image(bool any_program) {
  std::vector<const Platform*> needed;
  if (any_program && options().backend == BackendChoice::automatic) return needed;
  for (const Platform& platform : platforms()) {
    if (may_start(platform)) needed.push_back(&platform);
  }
  return needed;
}

Selection select_devices(Programs programs) {
  if (options().offload == OffloadPolicy::disabled) return {};
  const auto named = std::ranges::find(platforms(), options().backend, &Platform::choice);
  if (named != platforms().end()) return select_named(*named, programs);

  std::vector<Error> failures;
  std::string complaint;  // About devices that are present.
  for (const Platform& platform : platforms()) {
    const auto targets_it = [&](const Program* each) {
      return each->targets(platform.elf_machine);
    };
    const bool is_wanted = programs.empty() || std::ranges::any_of(programs, targets_it);
    if (!is_wanted && &platform != &platforms().back()) continue;
    if (!platform.is_allowed()) {
      if (programs.empty()) continue;
      // The machine may well have such a GPU, so this is said whatever else has failed.
      complaint = concat(failures.empty() ? "" : concat(failures.front().what(), "; "),
                         platform.why_not_automatic);
      failures.assign(1, Error(complaint));
      continue;
    }
    bool is_present = false;
    try {
      Backends devices = platform.find_devices();
      is_present = true;
      return {.devices = require_usable(std::move(devices), programs), .complaint = complaint};
    } catch (const Error& error) {
      failures.push_back(error);
      if (is_present) complaint = error.what();
    }
  }
  if (failures.front().cause() == Error::Cause::unserved_feature) throw Error(failures.front());
  return {.devices = {}, .complaint = failures.front().what()};
}

}  // namespace sluice
