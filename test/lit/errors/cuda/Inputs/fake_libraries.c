// cuBLAS or, with SOLVER, cuSOLVER of that RELEASE of CUDA. They compute nothing, and print the
// batches that they get. Their sizes of workspace and their limits are those of CUDA 13.0.
#include <stdio.h>

#include "fake_settings.h"

#ifndef RELEASE
#define RELEASE 13
#endif

enum { kInvalidValue = 3 };

#define NOTHING(name) \
  int name(void) { return 0; }

// NOLINTBEGIN(readability-identifier-naming)
#ifndef SOLVER
int cublasCreate_v2(void** handle) {
  printf("cuBLAS of CUDA %d\n", RELEASE);
  return *handle = (void*)handle, setting("FAKE_CUBLAS_STATUS", 0);
}

int cublasDgelsBatched(void* handle, int trans, int m, int n, int nrhs, void* a, int lda, void* b,
                       int ldb, int* info, int* infos, int count) {
  return printf("gels: %d problems\n", count), 0;
}

#define REAL(name) NOTHING(cublasS##name) NOTHING(cublasD##name)
#define COMPLEX(name) NOTHING(cublasC##name) NOTHING(cublasZ##name)
#define ALL(name) REAL(name) COMPLEX(name)
// clang-format off
NOTHING(cublasDestroy_v2) NOTHING(cublasSetStream_v2) NOTHING(cublasSetPointerMode_v2)
NOTHING(cublasSgelsBatched) COMPLEX(gelsBatched) ALL(gemm_v2) ALL(gemmBatched)
ALL(gemmStridedBatched) ALL(gemv_v2) ALL(axpy_v2) REAL(dot_v2) COMPLEX(dotu_v2) COMPLEX(dotc_v2)
REAL(nrm2_v2) NOTHING(cublasScnrm2_v2) NOTHING(cublasDznrm2_v2) ALL(trsm_v2) ALL(trsmBatched)
ALL(syrk_v2) COMPLEX(herk_v2) ALL(geam) ALL(getrfBatched) ALL(getrsBatched) ALL(geqrfBatched)
// clang-format on
#else
int cusolverDnCreate(void** handle) {
  printf("cuSOLVER of CUDA %d\n", RELEASE);
  return *handle = (void*)handle, 0;
}

static size_t syev_bytes(long n, long count) { return (size_t)count * (545000 + 36 * n * n); }

int cusolverDnXsyevBatched_bufferSize(void* handle, void* settings, int jobz, int uplo, long n,
                                      int a_type, void* a, long lda, int w_type, void* w, int type,
                                      size_t* on_device, size_t* on_host, long count) {
  *on_device = syev_bytes(n, count);
  *on_host = 0;
  return 0;
}

// The values of each problem become ones.
int cusolverDnXsyevBatched(void* handle, void* settings, int jobz, int uplo, long n, int a_type,
                           void* a, long lda, int w_type, double* w, int type, void* work,
                           size_t bytes, void* on_host, size_t host_bytes, int* infos, long count) {
  if (count >= 65536 || bytes < syev_bytes(n, count)) return kInvalidValue;
  for (long i = 0; i < n * count; ++i) w[i] += 1;
  return printf("syev: %ld problems, %zu MiB\n", count, bytes >> 20), 0;
}

int cusolverDnDsyevd_bufferSize(void* handle, int jobz, int uplo, int n) {
  return n >= 26000 ? kInvalidValue : 0;
}

int cusolverDnDsyevd(void* handle, int jobz, int uplo, int n, void* a, int lda, double* w) {
  for (int i = 0; i < n; ++i) w[i] += 1;
  return puts("syev: one problem"), 0;
}

int cusolverDnDpotrfBatched(void* handle, int uplo, int n, void* a, int lda, int* infos,
                            int count) {
  return printf("potrf: %d problems\n", count), 0;
}

#define REAL(name) NOTHING(cusolverDnS##name) NOTHING(cusolverDnD##name)
#define COMPLEX(name) NOTHING(cusolverDnC##name) NOTHING(cusolverDnZ##name)
#define ALL(name) REAL(name) COMPLEX(name)
#define SIZED(forms, name) forms(name) forms(name##_bufferSize)
#define OBJECT(name) NOTHING(cusolverDnCreate##name) NOTHING(cusolverDnDestroy##name)
// clang-format off
NOTHING(cusolverDnDestroy) NOTHING(cusolverDnSetStream) NOTHING(cusolverDnSpotrfBatched)
COMPLEX(potrfBatched) NOTHING(cusolverDnSsyevd) NOTHING(cusolverDnSsyevd_bufferSize)
SIZED(COMPLEX, heevd) ALL(potrs) ALL(getrs) SIZED(ALL, potrf) SIZED(ALL, getrf) SIZED(ALL, geqrf)
SIZED(REAL, ormqr) SIZED(COMPLEX, unmqr) SIZED(REAL, syevj) SIZED(COMPLEX, heevj) SIZED(ALL, gesvdj)
OBJECT(SyevjInfo) OBJECT(GesvdjInfo) OBJECT(Params)
// clang-format on
#endif
    // NOLINTEND(readability-identifier-naming)
