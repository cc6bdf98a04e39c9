#pragma once

#include <cstdint>

#include "libomp/scheduling.h"

// The clauses of `omp interop`, on an omp_interop_t. Compilers create no task for them.
namespace sluice::interop {

/// Null, which is omp_interop_none, where there is no device. `device` is -1 for the default one.
void* init(const Encounter& encounter, std::int64_t device, bool nowait);
void use(const Encounter& encounter, const void* handle, bool nowait);
void destroy(const Encounter& encounter, const void* handle, bool nowait);

}  // namespace sluice::interop
