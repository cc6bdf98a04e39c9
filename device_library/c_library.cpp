// The little of the C library that compiled code expects, and that the CUDA driver lacks.
#include "abi.h"
#include "gpu.h"

namespace sluice {

// Clang 19 calls this for `printf`. Later compilers call the driver's function themselves.
SLUICE_ENTRY int __llvm_omp_vprintf(const char* format, void* arguments, uint32_t /*bytes*/) {
  return vprintf(format, arguments);
}

SLUICE_ENTRY void __assert_fail(const char* condition, const char* file, unsigned line,
                                const char* function) {
  __assertfail(condition, file, line, function, 1);
}

/// For `error at(execution)`.
SLUICE_LONG_ENTRY void __kmpc_error(Location /*location*/, int32_t severity, const char* message) {
  constexpr int32_t kWarning = 1;
  const char* text = message != nullptr ? message : "the program has met an error directive";
  if (severity != kWarning) gpu::fail(text);
  // NOLINTNEXTLINE(clang-analyzer-security.VAList): the driver's function takes no va_list.
  vprintf("warning: %s\n", static_cast<void*>(&text));
}

SLUICE_ENTRY void abort() { gpu::fail("abort was called"); }
SLUICE_ENTRY void __cxa_pure_virtual() { gpu::fail("a pure virtual function was called"); }

SLUICE_LONG_ENTRY int memcmp(const void* one, const void* other, size_t bytes) {
  for (size_t index = 0; index < bytes; ++index) {
    const int difference = static_cast<const unsigned char*>(one)[index] -
                           static_cast<const unsigned char*>(other)[index];
    if (difference != 0) return difference;
  }
  return 0;
}

SLUICE_LONG_ENTRY void* memset(void* to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}

SLUICE_LONG_ENTRY void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}

}  // namespace sluice
