// The driver's start and its end.
#include "driver.h"

#include <cstdlib>

#include "gates.h"
#include "stream.h"

namespace simulated {
namespace {

enum class Phase { before_init, running, shut_down, in_forked_child };

Phase phase = Phase::before_init;

void shut_down() {
  const Locked locked;
  if (phase != Phase::running) return;
  phase = Phase::shut_down;
  Stream::end_all_threads();
}

void start() {
  phase = Phase::running;
  Gates::read_channel_count();
  std::atexit(shut_down);
  start_simulation([] { phase = Phase::in_forked_child; });
}

}  // namespace

bool is_shut_down() { return phase == Phase::shut_down; }

void require_usable() {
  require(!is_shut_down(), CUDA_ERROR_DEINITIALIZED);
  require(phase == Phase::running, CUDA_ERROR_NOT_INITIALIZED);
  require(!Stream::owns_this_thread(), CUDA_ERROR_NOT_PERMITTED);
}

}  // namespace simulated

CUresult cuInit(unsigned flags) {
  using namespace simulated;
  if (const Locked locked; phase == Phase::before_init) start();
  return call([&] { require(flags == 0); });
}

CUresult cuDriverGetVersion(int* version) {
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}
