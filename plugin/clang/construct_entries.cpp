// The calls that clang emits for registration, target regions and data constructs.
#include "backend/host/executing_device.h"
#include "clang/constructs.h"
#include "clang/descriptor.h"
#include "clang/kernel_arguments.h"
#include "libomp/module_check.h"
#include "libomp/target_task.h"
#include "libomp/the_runtime.h"
#include "runtime/exported.h"
#include "runtime/indirect_calls.h"
#include "runtime/process.h"
#include "runtime/waiting_calls.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

SLUICE_EXPORT void __tgt_register_lib(const Descriptor* descriptor) noexcept {
  or_fatal([&] {
    fast_path::check_modules();
    the_runtime().add_program(read_program(*descriptor));
    // Not at the first construct: by then a loop may have a clock's address in a register.
    waiting_calls::redirect();
  });
}

SLUICE_EXPORT void __tgt_unregister_lib(const Descriptor* descriptor) noexcept {
  or_fatal([&] {
    if (!process::may_wait_at_exit()) return;
    wait_for_lone_stand_ins();
    the_runtime().remove_program(descriptor);
    TargetTask::forget_entries();
  });
}

SLUICE_EXPORT int __tgt_target_kernel(Location location, std::int64_t device, std::int32_t teams,
                                      std::int32_t thread_limit, const void* region,
                                      const KernelArguments* arguments) noexcept {
  return run_region(
      {location, device, arguments->nowait(), arguments->list(), __builtin_return_address(0)},
      region, arguments->request(teams, thread_limit));
}

// From clang 23 on, a kernel asks this before each call through a pointer, on the host device too.
SLUICE_EXPORT void* __llvm_omp_indirect_call_lookup(void* host) noexcept {
  const auto kernel = backend::host::ExecutingDevice::current();
  if (!kernel) return host;
  return or_fatal(
      [&] { return pointer_to(IndirectCalls::translate(kernel->device, address_of(host))); });
}

// The nowait forms have four more parameters, for dependences that compilers never pass.
#define SLUICE_DATA_CONSTRUCT(name, action, nowait)                                   \
  SLUICE_EXPORT void name(Location location, std::int64_t device, std::int32_t count, \
                          void** bases, void** begins, const std::int64_t* sizes,     \
                          const std::int64_t* types, const char* const* names,        \
                          const Mapper* mappers) noexcept {                           \
    move_data(action, {location,                                                      \
                       device,                                                        \
                       nowait,                                                        \
                       {count, bases, begins, sizes, types, names, mappers},          \
                       __builtin_return_address(0)});                                 \
  }

SLUICE_DATA_CONSTRUCT(__tgt_target_data_begin_mapper, DataAction::enter, false)
SLUICE_DATA_CONSTRUCT(__tgt_target_data_begin_nowait_mapper, DataAction::enter, true)
SLUICE_DATA_CONSTRUCT(__tgt_target_data_end_mapper, DataAction::exit, false)
SLUICE_DATA_CONSTRUCT(__tgt_target_data_end_nowait_mapper, DataAction::exit, true)
SLUICE_DATA_CONSTRUCT(__tgt_target_data_update_mapper, DataAction::update, false)
SLUICE_DATA_CONSTRUCT(__tgt_target_data_update_nowait_mapper, DataAction::update, true)
