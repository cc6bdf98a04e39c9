#pragma once

#include <vector>

#include "runtime/loaded_modules.h"

namespace sluice {

/// Warns, once each, if there are several copies, and if the first is not one that Sluice is tested
/// with. Needs the loader's lock.
void warn_of_unfit_libomp(const std::vector<LoadedModule>& copies);

}  // namespace sluice
