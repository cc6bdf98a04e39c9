#include "support/signal_handler.h"

#include <unwind.h>

namespace sluice {

bool in_signal_handler() noexcept {
  int was_interrupted = 0;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* result) {
        _Unwind_GetIPInfo(frame, static_cast<int*>(result));
        return *static_cast<int*>(result) != 0 ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &was_interrupted);
  return was_interrupted != 0;
}

}  // namespace sluice
