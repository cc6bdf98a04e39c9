#pragma once

#include <elf.h>
#include <ucontext.h>

#include <cstdint>

/// What differs between the processors that Sluice runs on. `runtime/call_stubs.cpp` and
/// `transfer/streaming_copy.cpp` have the rest.
namespace sluice::processor {

#ifdef __x86_64__

inline constexpr const char* kName = "x86_64";
inline constexpr const char* kTriple = "x86_64-pc-linux-gnu";
inline constexpr unsigned kElfMachine = EM_X86_64;
inline constexpr unsigned kCallRelocation = R_X86_64_JUMP_SLOT;
inline constexpr unsigned kTableRelocation = R_X86_64_GLOB_DAT;
inline constexpr unsigned kPointerRelocation = R_X86_64_64;

/// For each turn of a spinning loop.
inline void pause() { __builtin_ia32_pause(); }

/// How the thread rounds and traps, without the flags of exceptions that have occurred.
inline std::uint64_t floating_point_modes() { return __builtin_ia32_stmxcsr() & ~0x3fU; }

/// The register with the flags of exceptions, except those of `long double`.
inline std::uint64_t floating_point_status() { return __builtin_ia32_stmxcsr(); }
inline void set_floating_point_status(std::uint64_t status) {
  __builtin_ia32_ldmxcsr(static_cast<std::uint32_t>(status));
}

inline std::uintptr_t stack_pointer(const ucontext_t& context) {
  return static_cast<std::uintptr_t>(context.uc_mcontext.gregs[REG_RSP]);
}

#elif defined(__aarch64__)

inline constexpr const char* kName = "aarch64";
inline constexpr const char* kTriple = "aarch64-unknown-linux-gnu";
inline constexpr unsigned kElfMachine = EM_AARCH64;
inline constexpr unsigned kCallRelocation = R_AARCH64_JUMP_SLOT;
inline constexpr unsigned kTableRelocation = R_AARCH64_GLOB_DAT;
inline constexpr unsigned kPointerRelocation = R_AARCH64_ABS64;

// `yield` takes no time on a core without hardware threads.
inline void pause() { asm volatile("isb"); }

inline std::uint64_t floating_point_modes() {
  std::uint64_t modes = 0;
  asm volatile("mrs %0, fpcr" : "=r"(modes));
  return modes;
}

inline std::uint64_t floating_point_status() {
  std::uint64_t status = 0;
  asm volatile("mrs %0, fpsr" : "=r"(status));
  return status;
}
inline void set_floating_point_status(std::uint64_t status) {
  asm volatile("msr fpsr, %0" : : "r"(status));
}

inline std::uintptr_t stack_pointer(const ucontext_t& context) { return context.uc_mcontext.sp; }

#else
#error "Sluice runs only on x86_64 and aarch64"
#endif

}  // namespace sluice::processor
