#include "libomp/libomp_check.h"

#include <atomic>

#include "runtime/imports.h"
#include "support/error.h"

namespace sluice {
namespace {

constexpr std::string_view kEntryPrefix = "__kmpc_";
/// The entry points of libomp 18 to 23 that have "task" in their names, with a space on each side.
constexpr std::string_view kKnownTaskEntries =
    " end_taskgroup get_parent_taskid get_taskid invoke_task_func omp_has_task_team "
    "omp_reg_task_with_affinity omp_target_task_alloc omp_task omp_task_alloc omp_task_begin_if0 "
    "omp_task_complete_if0 omp_task_parts omp_task_with_deps omp_taskwait omp_taskwait_deps_51 "
    "omp_taskyield proxy_task_completed proxy_task_completed_ooo task_allow_completion_event "
    "task_get_depnode task_get_successors task_reduction_get_th_data task_reduction_init "
    "task_reduction_modifier_fini task_reduction_modifier_init taskgroup taskloop taskloop_5 "
    "taskred_init taskred_modifier_init ";

// libomp does not tell its release, so this goes by its entry points. Sluice would not see the
// tasks that a program makes through an unknown one.
std::string why_untested(const LoadedModule& runtime) {
  if (runtime.lookup("__kmpc_set_thread_limit") == nullptr) return "is older than LLVM 18's libomp";
  for (const std::string_view name : Imports(runtime).names_with_prefix(kEntryPrefix)) {
    if (name.find("task") == std::string_view::npos) continue;
    if (kKnownTaskEntries.find(concat(' ', name.substr(kEntryPrefix.size()), ' ')) ==
        std::string_view::npos)
      return concat("has ", name, ", unlike libomp 18 to 23");
  }
  return "";
}

}  // namespace

void warn_of_unfit_libomp(const std::vector<LoadedModule>& copies) {
  // Relaxed: they only elect the thread that warns.
  static std::atomic_flag knows_of_release;
  static std::atomic_flag knows_of_copy;
  if (copies.empty()) return;
  if (!knows_of_release.test_and_set(std::memory_order_relaxed)) {
    if (const std::string reason = why_untested(copies.front()); !reason.empty())
      warn(concat(copies.front().name(), ' ', reason, ", and is not tested with Sluice"));
  }
  if (copies.size() > 1 && !knows_of_copy.test_and_set(std::memory_order_relaxed)) {
    warn(concat("the process has two copies of libomp, ", copies[0].name(), " and ",
                copies[1].name(),
                ". Sluice passes all tasks and teams to the first, so code that is bound to the "
                "second can go wrong; preload one of them"));
  }
}

}  // namespace sluice
