#pragma once

#include <memory>

#include "interop/interop_object.h"
#include "runtime/process.h"
#include "runtime/routine.h"
#include "support/handle_table.h"

namespace sluice {

/// What a sluice_queue stands for.
struct QueueHandle {
  std::shared_ptr<linalg::CallQueue> queue;
  const void* interop = nullptr;  // If it is an object's.

  static auto& table() { return immortal<HandleTable<const QueueHandle, 0x51c1'0000'0000>>(); }

  /// Throws an Error whose cause is bad_argument if the program has no such queue.
  static std::shared_ptr<const QueueHandle> find(const void* handle, const char* name = "queue") {
    process::require_usable();
    return table().require(handle, name);
  }
};

}  // namespace sluice
