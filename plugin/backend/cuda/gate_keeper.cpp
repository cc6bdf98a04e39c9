#include "backend/cuda/gate_keeper.h"

#include "backend/cuda/cuda_module.h"
#include "support/error.h"

namespace sluice::backend::cuda {
namespace {

// A grid-stride loop, by 8-byte words if both addresses and the size allow it, else by bytes.
constexpr const char* kCopyKernel = R"ptx(
.version 6.0
.target sm_50
.address_size 64
.visible .entry sluice_copy(.param .u64 to_, .param .u64 from_, .param .u64 bytes_) {
  .reg .u64 to, from, bytes, at, step, value, address;
  .reg .u32 team, teams, thread, threads;
  .reg .pred by_words, done;
  ld.param.u64 to, [to_];
  ld.param.u64 from, [from_];
  ld.param.u64 bytes, [bytes_];
  mov.u32 team, %ctaid.x;
  mov.u32 teams, %nctaid.x;
  mov.u32 thread, %tid.x;
  mov.u32 threads, %ntid.x;
  mad.lo.u32 thread, team, threads, thread;
  cvt.u64.u32 at, thread;
  mul.wide.u32 step, teams, threads;
  or.b64 value, to, from;
  or.b64 value, value, bytes;
  and.b64 value, value, 7;
  setp.eq.u64 by_words, value, 0;
  @by_words shl.b64 at, at, 3;
  @by_words shl.b64 step, step, 3;
NEXT:
  setp.ge.u64 done, at, bytes;
  @done ret;
  add.u64 address, from, at;
  @by_words ld.volatile.u64 value, [address];
  @!by_words ld.volatile.u8 value, [address];
  add.u64 address, to, at;
  @by_words st.u64 [address], value;
  @!by_words st.u8 [address], value;
  add.u64 at, at, step;
  bra NEXT;
}
)ptx";

}  // namespace

bool GateKeeper::try_add() {
  const std::lock_guard lock(mutex_);
  if (gated_streams_ >= limit_) return false;
  if (!copy_module_) {
    // Loading may wait for the device, so it has to come before the first gate.
    copy_module_ = load_cuda_module(context_, kCopyKernel);
    const std::optional<Function> kernel = copy_module_->function("sluice_copy");
    if (!kernel) throw Error("the CUDA driver did not build Sluice's copy kernel");
    copy_kernel_ = *kernel;
  }
  ++gated_streams_;
  return true;
}

void GateKeeper::remove() {
  const std::lock_guard lock(mutex_);
  --gated_streams_;
}

}  // namespace sluice::backend::cuda
