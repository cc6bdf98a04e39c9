#pragma once

#include <cuda.h>

#include <string>

// cuda.h renames many of these to their current version, and the names below follow suit.
#define SLUICE_CUDA_FUNCTIONS(X)                 \
  X(cuCtxEnablePeerAccess)                       \
  X(cuCtxGetCurrent)                             \
  X(cuCtxGetId)                                  \
  X(cuCtxPopCurrent)                             \
  X(cuCtxSetCurrent)                             \
  X(cuCtxGetLimit)                               \
  X(cuCtxSynchronize)                            \
  X(cuCtxSetLimit)                               \
  X(cuDeviceGet)                                 \
  X(cuDeviceGetAttribute)                        \
  X(cuDeviceGetCount)                            \
  X(cuDeviceGetName)                             \
  X(cuDeviceGetUuid_v2)                          \
  X(cuDevicePrimaryCtxRetain)                    \
  X(cuDeviceTotalMem)                            \
  X(cuDriverGetVersion)                          \
  X(cuEventCreate)                               \
  X(cuEventDestroy)                              \
  X(cuEventQuery)                                \
  X(cuEventRecord)                               \
  X(cuEventSynchronize)                          \
  X(cuFuncGetAttribute)                          \
  X(cuFuncSetAttribute)                          \
  X(cuGetErrorName)                              \
  X(cuGetErrorString)                            \
  X(cuGraphAddKernelNode)                        \
  X(cuGraphCreate)                               \
  X(cuGraphDestroy)                              \
  X(cuGraphExecDestroy)                          \
  X(cuGraphExecKernelNodeSetParams)              \
  X(cuGraphInstantiateWithFlags)                 \
  X(cuGraphLaunch)                               \
  X(cuInit)                                      \
  X(cuLaunchHostFunc)                            \
  X(cuLaunchKernel)                              \
  X(cuMemAlloc)                                  \
  X(cuMemAllocManaged)                           \
  X(cuMemFree)                                   \
  X(cuMemFreeHost)                               \
  X(cuMemGetInfo)                                \
  X(cuMemHostAlloc)                              \
  X(cuMemHostRegister)                           \
  X(cuMemHostUnregister)                         \
  X(cuMemcpy2DAsync)                             \
  X(cuMemcpyAsync)                               \
  X(cuMemsetD8Async)                             \
  X(cuModuleGetFunction)                         \
  X(cuModuleGetGlobal)                           \
  X(cuModuleLoadData)                            \
  X(cuModuleUnload)                              \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor) \
  X(cuPointerGetAttributes)                      \
  X(cuStreamCreate)                              \
  X(cuStreamDestroy)                             \
  X(cuStreamIsCapturing)                         \
  X(cuStreamQuery)                               \
  X(cuStreamWaitEvent)                           \
  X(cuStreamWaitValue32)                         \
  X(cuThreadExchangeStreamCaptureMode)

namespace sluice::backend::cuda {

struct Driver {
#define SLUICE_DECLARE(name) \
  decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
  SLUICE_CUDA_FUNCTIONS(SLUICE_DECLARE)
#undef SLUICE_DECLARE

  // Newer headers rename these two to versions that older drivers lack.
  CUresult (*create_context)(CUcontext*, unsigned flags, CUdevice) = nullptr;
  CUresult (*elapsed_time)(float* milliseconds, CUevent start, CUevent end) = nullptr;
};

/// Loads libcuda at the first call. Throws if it is missing or too old.
void require_driver();
/// Only once that has succeeded, as it has wherever there is a device.
const Driver& driver();

/// What the user can do when the driver finds no GPU.
std::string remedy_for_no_gpu();

/// Throws unless `result` is success, naming the call and, if it is not negative, the device.
void check(CUresult result, const char* call, int ordinal = -1);

}  // namespace sluice::backend::cuda
