#include "runtime/call_stubs.h"

#include <array>
#include <atomic>
#include <cstddef>

#include "runtime/imports.h"
#include "support/address.h"

#define SLUICE_STUB_COUNT 2048  // MPI has some 600 functions, under three names each.
#define SLUICE_TEXT_OF(number) SLUICE_QUOTED(number)
#define SLUICE_QUOTED(number) #number

namespace sluice::call_stubs {
namespace {

constexpr std::size_t kStubBytes = 16;

struct StubTarget {
  std::atomic<void*> function;  // Release and acquire publish the prelude.
  Prelude prelude;
};

std::array<StubTarget, SLUICE_STUB_COUNT> stub_targets;

#ifdef __x86_64__

// The stubs lie in this function, which returns the address of the first.
// Each stub passes its number in r11, in which no call has an argument. The common part saves the
// registers that may have one. It has unwind information, for `in_signal_handler`.
__attribute__((naked, noinline)) Address first_stub() {
  asm("  leaq .Lsluice_stubs(%rip), %rax\n"
      "  ret\n"
      "  .balign 16\n"
      ".Lsluice_stubs:\n"
      ".set .Lsluice_stub, 0\n"
      ".rept " SLUICE_TEXT_OF(SLUICE_STUB_COUNT) "\n"
      "  .balign 16\n"
      "  endbr64\n"
      "  movl $.Lsluice_stub, %r11d\n"
      "  jmp .Lsluice_stubs_end\n"
      "  .set .Lsluice_stub, .Lsluice_stub + 1\n"
      ".endr\n"
      ".Lsluice_stubs_end:\n"
      ".irp name, rdi, rsi, rdx, rcx, r8, r9, rax\n"
      "  pushq %\\name\n"
      "  .cfi_adjust_cfa_offset 8\n"
      ".endr\n"
      "  subq $128, %rsp\n"
      "  .cfi_adjust_cfa_offset 128\n"
      ".irp number, 0, 1, 2, 3, 4, 5, 6, 7\n"
      "  movups %xmm\\number, 16 * \\number(%rsp)\n"
      ".endr\n"
      "  movl %r11d, %esi\n"
      "  call sluice_run_prelude\n"
      "  movq %rax, %r11\n"
      ".irp number, 0, 1, 2, 3, 4, 5, 6, 7\n"
      "  movups 16 * \\number(%rsp), %xmm\\number\n"
      ".endr\n"
      "  addq $128, %rsp\n"
      "  .cfi_adjust_cfa_offset -128\n"
      ".irp name, rax, r9, r8, rcx, rdx, rsi, rdi\n"
      "  popq %\\name\n"
      "  .cfi_adjust_cfa_offset -8\n"
      ".endr\n"
      "  jmp *%r11\n");
}

#else

// GCC has no naked functions on aarch64. Each stub passes its number in x17, which any call may
// change. The common part saves the registers that may have an argument, x8 among them.
asm(".pushsection .text\n"
    ".balign 16\n"
    ".globl sluice_stubs\n"
    ".hidden sluice_stubs\n"
    ".type sluice_stubs, %function\n"
    "sluice_stubs:\n"
    ".cfi_startproc\n"
    ".set .Lsluice_stub, 0\n"
    ".rept " SLUICE_TEXT_OF(SLUICE_STUB_COUNT) "\n"
    "  hint 34\n"  // bti c
    "  mov w17, #.Lsluice_stub\n"
    "  b .Lsluice_stubs_end\n"
    "  nop\n"
    "  .set .Lsluice_stub, .Lsluice_stub + 1\n"
    ".endr\n"
    ".Lsluice_stubs_end:\n"
    "  stp x29, x30, [sp, #-224]!\n"
    "  .cfi_def_cfa_offset 224\n"
    "  .cfi_offset x29, -224\n"
    "  .cfi_offset x30, -216\n"
    "  mov x29, sp\n"
    ".irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8\n"
    "  str x\\number, [sp, #16 + 8 * \\number]\n"
    ".endr\n"
    ".irp number, 0, 1, 2, 3, 4, 5, 6, 7\n"
    "  str q\\number, [sp, #96 + 16 * \\number]\n"
    ".endr\n"
    "  mov w1, w17\n"
    "  bl sluice_run_prelude\n"
    "  mov x16, x0\n"
    ".irp number, 0, 1, 2, 3, 4, 5, 6, 7\n"
    "  ldr q\\number, [sp, #96 + 16 * \\number]\n"
    ".endr\n"
    ".irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8\n"
    "  ldr x\\number, [sp, #16 + 8 * \\number]\n"
    ".endr\n"
    "  ldp x29, x30, [sp], #224\n"
    "  .cfi_def_cfa_offset 0\n"
    "  .cfi_restore x29\n"
    "  .cfi_restore x30\n"
    "  br x16\n"
    ".cfi_endproc\n"
    ".size sluice_stubs, . - sluice_stubs\n"
    ".popsection\n");

extern "C" __attribute__((visibility("hidden"))) void sluice_stubs();

Address first_stub() { return reinterpret_cast<Address>(&sluice_stubs); }

#endif

}  // namespace

/// Returns the function that the stub stands for.
extern "C" __attribute__((used, visibility("hidden"))) void* sluice_run_prelude(
    Address argument, unsigned stub) noexcept {
  const StubTarget& target = stub_targets[stub];
  void* const function = await_target(target.function);
  target.prelude(argument);
  return function;
}

void* stub_for(void* function, Prelude prelude) {
  for (std::size_t stub = 0; stub < stub_targets.size(); ++stub) {
    StubTarget& target = stub_targets[stub];
    if (target.function.load(std::memory_order_relaxed) == nullptr) {
      target.prelude = prelude;
      target.function.store(function, std::memory_order_release);
    }
    if (target.function.load(std::memory_order_relaxed) == function && target.prelude == prelude)
      return pointer_to(first_stub() + (stub * kStubBytes));
  }
  return nullptr;
}

bool is_stub(const void* code) {
  return address_of(code) - first_stub() < stub_targets.size() * kStubBytes;
}

}  // namespace sluice::call_stubs
