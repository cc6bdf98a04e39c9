// What clang emits for `kernel<<<...>>>(...)` under -foffload-via-llvm.
#include <algorithm>
#include <memory>

#include "device/run_ahead.h"
#include "libomp/the_runtime.h"
#include "runtime/exported.h"
#include "trace/observer.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

struct Dim3 {
  std::uint32_t x;
  std::uint32_t y;
  std::uint32_t z;
};

struct Configuration {
  Dim3 grid;
  Dim3 block;
  std::size_t shared_bytes;
  void* stream;
  Configuration* below;  // Owned.
};

struct PackedArguments {
  std::size_t bytes;
  const std::byte* data;
};

struct ArgumentAddresses {
  std::uint32_t count;
  const std::byte* const* addresses;  // Of the members of one struct.
};

// Clang passes a struct, and the driver refuses the padding at its end.
backend::Arguments arguments_for(const Kernel& kernel, const void* passed) {
  const std::size_t most = kernel.function.most_argument_bytes;
  const auto& listed = *static_cast<const ArgumentAddresses*>(passed);
  // If the compiler is not known: the struct is never shorter than the kernel's parameters.
  const bool is_listed = kernel.compilers.common(&CompilerAbi::passes_argument_addresses)
                             .value_or(most != UINT32_MAX && listed.count < most);
  if (is_listed)
    return listed.count == 0 ? backend::Arguments() : std::span(*listed.addresses, most);
  const auto& packed = *static_cast<const PackedArguments*>(passed);
  return {packed.data, std::min(packed.bytes, most)};
}

// A stack, because a launch's arguments are evaluated after its push and may launch too.
// It has no destructor, so that those of other thread_local objects can still launch.
thread_local Configuration* last_pushed = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
SLUICE_EXPORT unsigned __llvmPushCallConfiguration(Dim3 grid, Dim3 block, std::size_t shared_bytes,
                                                   void* stream) noexcept {
  or_fatal(
      [&] { last_pushed = new Configuration{grid, block, shared_bytes, stream, last_pushed}; });
  return 0;
}

SLUICE_EXPORT unsigned __llvmPopCallConfiguration(Dim3* grid, Dim3* block,
                                                  std::size_t* shared_bytes,
                                                  void** stream) noexcept {
  if (last_pushed == nullptr) fatal("a kernel was called without <<<...>>>");
  const std::unique_ptr<Configuration> last(last_pushed);
  last_pushed = last->below;
  *grid = last->grid;
  *block = last->block;
  *shared_bytes = last->shared_bytes;
  *stream = last->stream;
  return 0;
}

// Programs with <<<...>>> have no way to make a stream, choose a device or wait, so this blocks on
// device 0.
SLUICE_EXPORT unsigned llvmLaunchKernel(const void* stub, Dim3 grid, Dim3 block,
                                        const void* arguments, std::size_t shared_bytes,
                                        void* /*stream*/) noexcept {
  const void* const caller = __builtin_return_address(0);
  or_fatal([&] {
    Target& target = the_runtime().target(0);
    const Kernel* const kernel = target.find_kernel(stub, caller);
    if (kernel == nullptr) throw target.why_missing(stub);
    const Site site{.construct = "kernel", .kernel = kernel->name};
    const ObservedConstruct observed(site);
    run_ahead::wait();
    Submission submission(target.device(), Submission::kBlocking);
    submission.launch_packed(*kernel,
                             {.teams = {grid.x, grid.y, grid.z},
                              .threads = {block.x, block.y, block.z},
                              .shared_bytes = static_cast<std::uint32_t>(shared_bytes)},
                             arguments_for(*kernel, arguments), site);
    submission.finish();
  });
  return 0;
}
// NOLINTEND(readability-identifier-naming)
