/* Sluice's additions to OpenMP. A program that uses only the standard needs none of them.
 *
 * Every `interop` parameter is an omp_interop_t. All functions are thread safe. */
#ifndef SLUICE_SLUICE_H
#define SLUICE_SLUICE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The omp_ipr_fr_id of an interop object on the host device. On a GPU it is omp_ifr_cuda. */
#define SLUICE_IFR_HOST 100

/* NOLINTNEXTLINE(modernize-use-using, performance-enum-size) */
typedef enum sluice_status {
  SLUICE_SUCCESS = 0,
  SLUICE_INVALID_ARGUMENT = 1,
  SLUICE_DEVICE_FAILURE = 2,   /* Also a lack of memory, or of a library. */
  SLUICE_NUMERICAL_FAILURE = 3 /* A call of linalg.h had a positive `info`. */
} sluice_status;

/* "MAJOR.MINOR.PATCH" of the library in use. */
const char* sluice_version(void);

/* Why the calling thread's last failed call failed; empty if none has. */
const char* sluice_last_error(void);

/* Devices and their memory, for programs that have no OpenMP offloading, or whose OpenMP is not
 * LLVM's. The numbers are those of OpenMP. Freeing does not wait for work that uses the memory. */
sluice_status sluice_device_count(int* count);
sluice_status sluice_default_device(int* device);
sluice_status sluice_allocate(int device, size_t bytes, void** memory);
sluice_status sluice_free(void* memory);

/* A cublasHandle_t or cusolverDnHandle_t that is bound to the object's stream, or NULL on failure.
 * The object's device becomes the thread's current one, as the libraries require.
 *
 * The handle belongs to the object: do not destroy it or change its stream. Other settings may be
 * changed, and are reset when the object is destroyed. The first call loads the library. */
struct cublasContext* sluice_cublas(void* interop);
struct cusolverDnContext* sluice_cusolver(void* interop);

/* Puts `function(data)` on the object's stream, as foreign work, and does not wait for it.
 *
 * On the host device this is the way to use a stream, and the function may use device pointers.
 * On a GPU it must not call CUDA. On neither may it offload or wait for later work. */
sluice_status sluice_enqueue_host_function(void* interop, void (*function)(void*), void* data);

#ifdef __cplusplus
}
#endif

#endif
