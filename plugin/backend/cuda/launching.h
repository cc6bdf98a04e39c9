#pragma once

#include <array>
#include <utility>

#include "backend/cuda/context.h"
#include "backend/operation.h"
#include "support/error.h"

/// What plain launches and the nodes of graphs share.
namespace sluice::backend::cuda {

/// Checks the result of a call that was given this launch. The driver's own word for too much
/// shared memory is only "invalid argument".
inline void check_launch(const Context& context, CUresult result, const char* call,
                         const Function& function, const Geometry& geometry) {
  if (result == CUDA_SUCCESS) return;
  int allowed = 0;
  if (driver().cuFuncGetAttribute(&allowed, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  static_cast<CUfunction>(function.handle)) == CUDA_SUCCESS &&
      std::cmp_greater(geometry.shared_bytes, allowed)) {
    throw Error("a kernel asks for ", geometry.shared_bytes,
                " bytes of dynamic shared memory in each team, but the GPU has room for ", allowed,
                "; ask for less in ompx_dyn_cgroup_mem or LIBOMPTARGET_SHARED_MEMORY_SIZE");
  }
  context.check(result, call);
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
