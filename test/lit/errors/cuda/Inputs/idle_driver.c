// With fake_driver.c, a driver that accepts work and prints some of it. It makes copies at once,
// and runs no kernel.
#include <cuda.h>
#include <elf.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "fake_settings.h"

// Every kernel has this much static shared memory. Kernels see registered memory this much higher.
enum { kStaticBytes = 1000, kRegisteredShift = 4096 };

static struct Block {
  CUdeviceptr begin, shift;
  size_t bytes;
  CUmemorytype type;
} blocks[1 << 16];
static int block_count;
static pthread_mutex_t blocks_mutex = PTHREAD_MUTEX_INITIALIZER;  // Guards those two.

struct CUfunc_st {
  char name[64];
  int allowed_bytes;
};
static struct CUfunc_st functions[64];
static _Atomic int function_count;

static void* zeroed_pages(size_t bytes) {
  return mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

// NOLINTBEGIN(readability-identifier-naming, performance-no-int-to-ptr): as cuda.h has it.
static CUresult note(void* begin, size_t bytes, CUmemorytype type, CUdeviceptr shift) {
  pthread_mutex_lock(&blocks_mutex);
  blocks[block_count++] = (struct Block){(CUdeviceptr)begin, shift, bytes, type};
  pthread_mutex_unlock(&blocks_mutex);
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* dptr, size_t bytesize) {
  *dptr = (CUdeviceptr)zeroed_pages(bytesize);
  return note((void*)*dptr, bytesize, CU_MEMORYTYPE_DEVICE, 0);
}

CUresult cuMemHostAlloc(void** pp, size_t bytesize, unsigned Flags) {
  *pp = zeroed_pages(bytesize);
  return note(*pp, bytesize, CU_MEMORYTYPE_HOST, 0);
}

CUresult cuMemHostRegister(void* p, size_t bytesize, unsigned Flags) {
  return note(p, bytesize, CU_MEMORYTYPE_HOST, kRegisteredShift);
}

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  *total = 1 << 30;
  *free = (size_t)setting("FAKE_FREE_MIB", 1000) << 20;
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned numAttributes, CUpointer_attribute* attributes,
                                void** data, CUdeviceptr ptr) {
  pthread_mutex_lock(&blocks_mutex);
  for (const struct Block* block = blocks; block < blocks + block_count; ++block) {
    for (unsigned i = 0; i < numAttributes && ptr - block->begin < block->bytes; ++i) {
      if (attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE) *(unsigned*)data[i] = block->type;
      if (attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE) *(size_t*)data[i] = block->bytes;
      if (attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
        *(CUdeviceptr*)data[i] = block->begin;
      if (attributes[i] == CU_POINTER_ATTRIBUTE_DEVICE_POINTER)
        *(CUdeviceptr*)data[i] = ptr + block->shift;
    }
  }
  pthread_mutex_unlock(&blocks_mutex);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t ByteCount, CUstream hStream) {
  memcpy((void*)dst, (void*)src, ByteCount);
  return CUDA_SUCCESS;
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* pCopy, CUstream hStream) {
  puts("driver: refused a 2-D copy");
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamCreate(CUstream* phStream, unsigned Flags) {
  static _Atomic size_t count;
  return *phStream = (CUstream)(16 * ++count), CUDA_SUCCESS;
}

CUresult cuLaunchHostFunc(CUstream hStream, CUhostFn fn, void* userData) {
  fn(userData);
  return CUDA_SUCCESS;
}

// Before CUDA 13, it takes no fat binary.
CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  if (memcmp(image, ELFMAG, SELFMAG) == 0) {
    printf("driver: loaded cubin %d\n", ((const char*)image)[EI_PAD]);
  } else if (memcmp(image, "\x50\xed\x55\xba", 4) != 0) {
    printf("driver: loaded PTX %.3s\n", strstr(image, ".version ") + strlen(".version "));
  } else if (setting("FAKE_VERSION", 13000) >= 13000) {
    puts("driver: loaded a fat binary");
  } else {
    return CUDA_ERROR_NO_BINARY_FOR_GPU;
  }
  return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr* dptr, size_t* bytes, CUmodule hmod, const char* name) {
  return CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleGetFunction(CUfunction* hfunc, CUmodule hmod, const char* name) {
  if (strncmp(name, "nvptx$", strlen("nvptx$")) == 0) return CUDA_ERROR_NOT_FOUND;
  *hfunc = &functions[function_count++];
  snprintf((*hfunc)->name, sizeof(*hfunc)->name, "%s", name);
  (*hfunc)->allowed_bytes = 48 * 1024 - kStaticBytes;
  return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int* pi, CUfunction_attribute attrib, CUfunction hfunc) {
  *pi = 1024;
  if (attrib == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) *pi = kStaticBytes;
  if (attrib == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) *pi = hfunc->allowed_bytes;
  return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value) {
  if (value > kMostSharedBytes - kStaticBytes) return CUDA_ERROR_INVALID_VALUE;
  printf("driver: allowed %d bytes\n", hfunc->allowed_bytes = value);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void** kernelParams,
                        void** extra) {
  if (sharedMemBytes > (unsigned)f->allowed_bytes) return CUDA_ERROR_INVALID_VALUE;
  if (strcmp(f->name, "sluice_copy") == 0) {
    void* const* words = (void* const*)extra[1];
    printf("driver: a kernel copies to %p from %p\n", words[0], words[1]);
  } else if (strncmp(f->name, "sluice_", strlen("sluice_")) != 0) {
    printf("driver: launched with %zu bytes of arguments and %u of shared memory\n",
           *(size_t*)extra[3], sharedMemBytes);
  }
  return CUDA_SUCCESS;
}
// NOLINTEND(readability-identifier-naming, performance-no-int-to-ptr)
