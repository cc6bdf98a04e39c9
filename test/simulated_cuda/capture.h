#pragma once

#include <thread>
#include <vector>

#include "stream.h"

namespace simulated {

/// What a stream has been given since cuStreamBeginCapture.
struct Capture {
  void add(Work work);
  /// Ends the present call with that result.
  [[noreturn]] void spoil(CUresult result);

  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  std::thread::id thread = std::this_thread::get_id();
  std::vector<Work> chain;
  bool is_spoiled = false;
};

/// For the calls that cuda.h names "potentially unsafe". Unless the thread's capture mode allows
/// them, they fail and spoil the captures that forbid them.
void require_safe_beside_captures();
/// To wait for a stream or ask about it spoils its capture, in any mode.
void require_not_capturing(const Stream& stream);

}  // namespace simulated
