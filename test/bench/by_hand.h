// What the hand-written CUDA benchmarks share. Only nvcc compiles this.
#pragma once

#include "bench.h"

namespace bench {

inline void check(cudaError_t status) {
  require(status == cudaSuccess, cudaGetErrorString(status));
}

/// Until the device has finished it.
template <class Work>
double device_seconds(const Work& work) {
  return seconds([&] {
    work();
    check(cudaDeviceSynchronize());
    check(cudaGetLastError());
  });
}

template <class T>
T* device_array(long count) {
  T* array = nullptr;
  check(cudaMalloc(&array, count * sizeof(T)));
  return array;
}

inline cudaStream_t new_stream() {
  cudaStream_t stream;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

inline cudaEvent_t new_event() {
  cudaEvent_t event;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  return event;
}

}  // namespace bench
