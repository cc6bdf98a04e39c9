#pragma once

#include <cstdint>

#include "abi/exported.h"
#include "abi/libomp.h"

// The hooks that Sluice also calls itself.
SLUICE_EXPORT void __kmpc_fork_call(sluice::abi::Location location, std::int32_t count,
                                    sluice::abi::Microtask body, ...) noexcept;
SLUICE_EXPORT void __kmpc_barrier(sluice::abi::Location location, std::int32_t thread) noexcept;
