#include "device.h"

#include <climits>
#include <cstdio>
#include <numeric>

#include "driver.h"

using namespace simulated;

namespace {

int value_of(CUdevice_attribute attribute) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return 9;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
    case CU_DEVICE_ATTRIBUTE_MPS_ENABLED:
    case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS:
      return 0;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
      return 32;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return kMostThreads;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
      return INT_MAX;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      return 132;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
      return 2048;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
      return kUsualSharedBytes;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
      return kMostSharedBytes;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
      return CU_COMPUTEMODE_DEFAULT;
    default:
      throw Failure{CUDA_ERROR_NOT_SUPPORTED};
  }
}

template <class Body>
CUresult ask(CUdevice device, const Body& body) {
  return call([&] {
    require(device == 0, CUDA_ERROR_INVALID_DEVICE);
    body();
  });
}

}  // namespace

CUresult cuDeviceGetCount(int* count) {
  return call([&] { *count = 1; });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return ask(ordinal, [&] { *device = ordinal; });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return ask(device, [&] { *value = value_of(attribute); });
}

CUresult cuDeviceGetName(char* name, int room, CUdevice device) {
  return ask(device, [&] { std::snprintf(name, static_cast<std::size_t>(room), "Simulated GPU"); });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  return ask(device, [&] { std::iota(std::begin(uuid->bytes), std::end(uuid->bytes), char{0}); });
}

CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice device) {
  return ask(device, [&] { *bytes = kMemoryBytes; });
}
