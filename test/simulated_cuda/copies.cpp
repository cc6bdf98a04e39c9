// Copies and fills.
#include <algorithm>
#include <cstring>

#include "memory.h"
#include "stream.h"

using namespace simulated;

namespace {

struct Side {
  CUdeviceptr address;
  std::size_t pitch = 0;
};

CUresult copy_rows(Side to, Side from, std::size_t bytes, std::size_t rows, CUstream handle) {
  return call([&] {
    Stream& stream = Stream::for_work(handle);
    if (bytes == 0 || rows == 0) return;
    const auto is_ordinary = [&](Side side) {
      require(rows == 1 || (bytes <= side.pitch && side.pitch <= INT32_MAX));
      return is_pageable(side.address, ((rows - 1) * side.pitch) + bytes);
    };
    const bool to_ordinary = is_ordinary(to);
    const bool from_ordinary = is_ordinary(from);
    const auto run = [=] {
      for (std::size_t row = 0; row < rows; ++row) {
        std::memmove(pointer_to(to.address + (row * to.pitch)),
                     pointer_to(from.address + (row * from.pitch)), bytes);
      }
    };
    const Point end = stream.submit({run, Work::Kind::copy});
    if (to_ordinary || from_ordinary) wait_for(end);
  });
}

/// For the calls without a stream, given the result of their work's submission.
CUresult finish(CUresult submitted) {
  return submitted == CUDA_SUCCESS ? cuStreamSynchronize(nullptr) : submitted;
}

template <class Element>
CUresult fill_elements(CUdeviceptr to, Element value, std::size_t count, CUstream handle) {
  return call([&] {
    Stream& stream = Stream::for_work(handle);
    if (count == 0) return;
    require(to % sizeof value == 0 && !is_pageable(to, count * sizeof value));
    stream.submit({[=] { std::fill_n(static_cast<Element*>(pointer_to(to)), count, value); }});
  });
}

}  // namespace

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  return copy_rows({to}, {from}, bytes, 1, stream);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  if (copy->srcMemoryType != CU_MEMORYTYPE_UNIFIED || copy->dstMemoryType != CU_MEMORYTYPE_UNIFIED)
    return CUDA_ERROR_NOT_SUPPORTED;
  const Side to{copy->dstDevice + (copy->dstY * copy->dstPitch) + copy->dstXInBytes,
                copy->dstPitch};
  const Side from{copy->srcDevice + (copy->srcY * copy->srcPitch) + copy->srcXInBytes,
                  copy->srcPitch};
  return copy_rows(to, from, copy->WidthInBytes, copy->Height, stream);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, std::size_t bytes, CUstream stream) {
  return cuMemcpyAsync(to, address_of(from), bytes, stream);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  return cuMemcpyAsync(address_of(to), from, bytes, stream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  return cuMemcpyAsync(to, from, bytes, stream);
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, std::size_t bytes) {
  return finish(cuMemcpyAsync(to, from, bytes, nullptr));
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, std::size_t bytes) {
  return cuMemcpy(to, address_of(from), bytes);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, std::size_t bytes) {
  return cuMemcpy(address_of(to), from, bytes);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, std::size_t count, CUstream stream) {
  return fill_elements(to, value, count, stream);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, std::size_t count, CUstream stream) {
  return fill_elements(to, value, count, stream);
}
