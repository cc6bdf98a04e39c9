#pragma once

#include <array>

#include "backend/cuda/context.h"
#include "backend/launch.h"

/// What plain launches and the nodes of graphs share.
namespace sluice::backend::cuda {

/// Much dynamic shared memory has to be asked for per function. The context has to be current.
inline void allow_shared_memory(Context& context, const Function& function,
                                const Geometry& geometry) {
  constexpr std::uint32_t kAlwaysAllowed = 48 * 1024;
  if (geometry.shared_bytes <= kAlwaysAllowed) return;
  context.check(driver().cuFuncSetAttribute(static_cast<CUfunction>(function.handle),
                                            CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                            static_cast<int>(geometry.shared_bytes)),
                "reserving dynamic shared memory");
}

/// A kernel's arguments in the form that the driver calls `extra`. It refers to them.
class PackedArguments : Immovable {
 public:
  // NOLINTBEGIN(performance-no-int-to-ptr)
  explicit PackedArguments(Arguments arguments)
      : bytes_(arguments.size_bytes()),
        list_{CU_LAUNCH_PARAM_BUFFER_POINTER, const_cast<std::byte*>(arguments.data()),
              CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes_, CU_LAUNCH_PARAM_END} {}
  // NOLINTEND(performance-no-int-to-ptr)

  void** as_extra() { return bytes_ == 0 ? nullptr : list_.data(); }

 private:
  std::size_t bytes_;
  std::array<void*, 5> list_;
};

}  // namespace sluice::backend::cuda
