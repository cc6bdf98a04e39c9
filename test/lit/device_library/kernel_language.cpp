// CUDA's launch syntax, compiled to go through the offload runtime.
//
// REQUIRES: from-clang-21
// BUILD: %cxx_via_llvm -x cuda %s -o %t
// RUN: %run %t
#ifdef __CUDA__
extern "C" void* llvm_omp_target_alloc_shared(unsigned long bytes, int device);

// The parameters do not fill a whole number of words.
__global__ void add(int* sum, short small, int large, char tiny) {
  __atomic_fetch_add(sum, small + large + tiny, __ATOMIC_RELAXED);
}

int main() {
  int* const sum = static_cast<int*>(llvm_omp_target_alloc_shared(sizeof(int), 0));
  *sum = 0;
  dim3 grid(2);
  dim3 block(4);
  grid.y = 3;
  block.z = 5;
  add<<<grid, block>>>(sum, 10, 100, 1);
  return *sum == 111 * 120 ? 0 : 1;
}
#endif
