// Calls that are particular to LLVM's runtime: its start and end, its printouts and its tools.
#include <cstdio>

#include "libomp/the_runtime.h"
#include "libomp/unhooked_task.h"
#include "runtime/exported.h"
#include "runtime/routine.h"
#include "support/info.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

[[noreturn]] void refuse_record_and_replay() noexcept {
  fatal("Sluice does not serve kernel record and replay; use LLVM's runtime for that");
}

}  // namespace

// Sluice sets itself up at its first use, and stays until the process ends.
SLUICE_EXPORT void __tgt_rtl_init() noexcept {}

SLUICE_EXPORT void __tgt_rtl_deinit() noexcept {
  or_fatal([] { the_runtime().pause(std::nullopt); });
}

SLUICE_EXPORT void __tgt_init_all_rtls() noexcept {
  or_fatal([] {
    Runtime& runtime = the_runtime();
    for (int device = 0; device < runtime.device_count(); ++device) runtime.target(device);
  });
}

// libomp polls a task with this for as long as its handle is set.
SLUICE_EXPORT void __tgt_target_nowait_query(void** handle) noexcept {
  or_fatal([&] { unhooked_task::poll(*handle); });
}

SLUICE_EXPORT void __tgt_set_info_flag(std::uint32_t bits) noexcept {
  or_fatal([&] { info::set_topics(bits); });
}

SLUICE_EXPORT int __tgt_print_device_info(std::int64_t device) noexcept {
  return or_failure(__func__, 0, [&] {
    std::puts(concat("device ", device, ": ", the_runtime().description(device).summary()).c_str());
    return 1;
  });
}

SLUICE_EXPORT void ompx_dump_mapping_tables() noexcept {
  or_fatal(
      [] { the_runtime().for_each_target([](auto& target) { target.data().print_table(); }); });
}

SLUICE_EXPORT int __tgt_activate_record_replay() noexcept { refuse_record_and_replay(); }

SLUICE_EXPORT int __tgt_target_kernel_replay() noexcept { refuse_record_and_replay(); }
