#pragma once

#include <cstdint>

#include "libomp/libomp.h"
#include "runtime/exported.h"

// The hooks that Sluice also calls itself.
SLUICE_EXPORT void __kmpc_fork_call(sluice::Location location, std::int32_t count,
                                    sluice::Microtask body, ...) noexcept;
SLUICE_EXPORT void __kmpc_barrier(sluice::Location location, std::int32_t thread) noexcept;
