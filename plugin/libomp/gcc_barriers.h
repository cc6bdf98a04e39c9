#pragma once

#include "runtime/loaded_modules.h"

namespace sluice {

/// Most of the barriers that gcc compiles pass through no hook on their way through libomp. This
/// makes the module's calls of those wait for device work too, and returns false if it cannot.
///
/// Exporting gcc's names would not do: Sluice is also preloaded into processes that use one or
/// several copies of libgomp, and could not tell which of them a call was meant for.
///
/// Needs the loader's lock. `program` is the executable.
[[nodiscard]] bool try_hook_gcc_barriers(const LoadedModule& module, const LoadedModule& program,
                                         const LoadedModule& runtime);

}  // namespace sluice
