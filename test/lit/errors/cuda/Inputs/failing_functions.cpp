// Every other function that Sluice looks for in the driver. Each one fails.
#include "backend/cuda/driver.h"

#define QUOTE(name) #name
#define DEFINE(name)                                                    \
  __attribute__((weak)) CUresult failing_##name() __asm__(QUOTE(name)); \
  CUresult failing_##name() { return CUDA_ERROR_DEVICE_UNAVAILABLE; }
SLUICE_CUDA_FUNCTIONS(DEFINE)

// Sluice asks for these two in older versions than cuda.h gives them.
#undef cuEventElapsedTime
DEFINE(cuCtxCreate_v2)
DEFINE(cuEventElapsedTime)
