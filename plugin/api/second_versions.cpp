// Both libomp and LLVM's offload runtime define these, so a program imports them in the version of
// whichever came first on its link line. Sluice's own definitions have libomp's.
#include <cstdint>

#include "runtime/exported.h"

#define SLUICE_ALSO_IN_VERS1(Result, name, parameters, arguments)                   \
  SLUICE_EXPORT Result name parameters noexcept;                                    \
  SLUICE_EXPORT Result second_##name parameters noexcept { return name arguments; } \
  __asm__(".symver second_" #name ", " #name "@VERS1.0");

SLUICE_ALSO_IN_VERS1(int, omp_get_device_num, (), ())
SLUICE_ALSO_IN_VERS1(int, omp_get_initial_device, (), ())
SLUICE_ALSO_IN_VERS1(int, omp_get_num_devices, (), ())
SLUICE_ALSO_IN_VERS1(std::intptr_t, omp_get_interop_int, (const void* handle, int id, int* code),
                     (handle, id, code))
SLUICE_ALSO_IN_VERS1(void*, omp_get_interop_ptr, (const void* handle, int id, int* code),
                     (handle, id, code))
SLUICE_ALSO_IN_VERS1(const char*, omp_get_interop_str, (const void* handle, int id, int* code),
                     (handle, id, code))
SLUICE_ALSO_IN_VERS1(const char*, omp_get_interop_name, (const void* handle, int id), (handle, id))
SLUICE_ALSO_IN_VERS1(const char*, omp_get_interop_type_desc, (const void* handle, int id),
                     (handle, id))
