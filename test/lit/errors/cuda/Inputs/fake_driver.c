// A CUDA driver that has one sm_80 GPU and can only describe it. With FAKE_NO_GPU, it has none.
// With FAKE_INIT_RESULT, it fails to start with that result. FAKE_SM, FAKE_NAME, FAKE_MODE and
// FAKE_VERSION change what it says of the GPU and of itself.
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

#include "fake_settings.h"

// NOLINTBEGIN(readability-identifier-naming): the names are cuda.h's.
CUresult cuInit(unsigned Flags) {
  const char* result = getenv("FAKE_INIT_RESULT");
  if (result) return (CUresult)strtol(result, NULL, 10);
  return getenv("FAKE_NO_GPU") ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* driverVersion) {
  return *driverVersion = setting("FAKE_VERSION", 13000), CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) { return *count = 1, CUDA_SUCCESS; }

CUresult cuDeviceGet(CUdevice* device, int ordinal) { return *device = ordinal, CUDA_SUCCESS; }

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice dev) { return *bytes = 1 << 30, CUDA_SUCCESS; }

CUresult cuDeviceGetName(char* name, int len, CUdevice dev) {
  const char* given = getenv("FAKE_NAME");
  snprintf(name, len, "%s", given ? given : "Fake GPU");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice dev) {
  for (int i = 0; i < 16; ++i) uuid->bytes[i] = (char)(0x11 * i);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* pi, CUdevice_attribute attrib, CUdevice dev) {
  *pi = 32;
  if (attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) *pi = setting("FAKE_SM", 80) / 10;
  if (attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) *pi = setting("FAKE_SM", 80) % 10;
  if (attrib == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) *pi = kMostSharedBytes;
  if (attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) *pi = setting("FAKE_MODE", *pi);
  if (attrib == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) *pi = 0;
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char** pStr) {
  *pStr = error == CUDA_ERROR_NO_DEVICE ? "no device was found" : "the device is busy";
  return CUDA_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
