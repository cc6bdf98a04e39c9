// Every other function that Sluice looks for in the driver. Each one fails, unless RESULT is
// defined otherwise.
#include "backend/cuda/driver.h"

#ifndef RESULT
#define RESULT CUDA_ERROR_DEVICE_UNAVAILABLE
#endif

#define QUOTE(name) #name
#define DEFINE(name)                                                    \
  __attribute__((weak)) CUresult failing_##name() __asm__(QUOTE(name)); \
  CUresult failing_##name() { return RESULT; }
SLUICE_CUDA_FUNCTIONS(DEFINE)

// Sluice asks for these two in older versions than cuda.h gives them.
#undef cuEventElapsedTime
DEFINE(cuCtxCreate_v2)
DEFINE(cuEventElapsedTime)
