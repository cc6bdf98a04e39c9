#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/loaded_modules.h"
#include "support/origin.h"
#include "support/shared_library.h"
#include "tasks/dependence_table.h"

namespace sluice {

/// `ident_t`.
struct SourceLocation {
  std::int32_t reserved[4];  // NOLINT(modernize-avoid-c-arrays)
  const char* text;          // ";file;function;line;column;;"
};

struct KmpTask;
using TaskEntry = std::int32_t (*)(std::int32_t thread, KmpTask* task);

/// `kmp_task_t`. The task's private data follows it.
struct KmpTask {
  void* shareds;
  TaskEntry entry;
  std::int32_t part;
  TaskEntry destructor;
  std::int64_t priority;
};

inline constexpr std::int32_t kTiedTask = 0x1;
inline constexpr std::int32_t kFinalTask = 0x2;
inline constexpr std::int32_t kTaskHasDestructor = 0x8;
inline constexpr std::int32_t kDetachableTask = 0x40;
/// For `threadset(omp_pool)`. Before libomp 22, this bit sends a task to a team of helper threads.
inline constexpr std::int32_t kTaskMayLeaveTeam = 0x80;

using Microtask = void (*)(std::int32_t* thread, std::int32_t* thread_in_team, ...);
using Location = const SourceLocation*;

inline Site site_of(const char* construct, Location location) {
  return {.construct = construct, .location = location == nullptr ? nullptr : location->text};
}

/// libomp's own definitions of the functions that Sluice hooks, and of the others that it calls.
struct Libomp {
  SharedLibrary library;
  Address code_begin;
  Address code_end;
  bool polls_through_sluice;

  KmpTask* (*task_alloc)(Location, std::int32_t, std::int32_t flags, std::size_t task_bytes,
                         std::size_t shareds_bytes, TaskEntry) = library["__kmpc_omp_task_alloc"];
  std::int32_t (*task)(Location, std::int32_t, KmpTask*) = library["__kmpc_omp_task"];
  std::int32_t (*task_with_deps)(Location, std::int32_t, KmpTask*, std::int32_t, Dependence*,
                                 std::int32_t, Dependence*) = library["__kmpc_omp_task_with_deps"];
  void (*task_begin_if0)(Location, std::int32_t, KmpTask*) = library["__kmpc_omp_task_begin_if0"];
  void (*task_complete_if0)(Location, std::int32_t,
                            KmpTask*) = library["__kmpc_omp_task_complete_if0"];
  void (*taskloop)(Location, std::int32_t, KmpTask*, std::int32_t, std::uint64_t*, std::uint64_t*,
                   std::int64_t, std::int32_t, std::int32_t, std::uint64_t,
                   void*) = library["__kmpc_taskloop"];
  void (*taskloop_5)(Location, std::int32_t, KmpTask*, std::int32_t, std::uint64_t*, std::uint64_t*,
                     std::int64_t, std::int32_t, std::int32_t, std::uint64_t, std::int32_t,
                     void*) = library["__kmpc_taskloop_5"];
  std::int32_t (*taskwait)(Location, std::int32_t) = library["__kmpc_omp_taskwait"];
  std::int32_t (*taskyield)(Location, std::int32_t thread,
                            int end_part) = library["__kmpc_omp_taskyield"];
  void (*wait_deps)(Location, std::int32_t, std::int32_t, Dependence*, std::int32_t, Dependence*,
                    std::int32_t nowait) = library["__kmpc_omp_taskwait_deps_51"];
  void (*taskgroup)(Location, std::int32_t) = library["__kmpc_taskgroup"];
  void (*end_taskgroup)(Location, std::int32_t) = library["__kmpc_end_taskgroup"];
  void* (*taskred_init)(std::int32_t, std::int32_t, void*) = library["__kmpc_taskred_init"];
  void* (*taskred_modifier_init)(Location, std::int32_t, std::int32_t, std::int32_t,
                                 void*) = library["__kmpc_taskred_modifier_init"];

  void* (*reduction_copy)(std::int32_t, void* taskgroup,
                          void* item) = library["__kmpc_task_reduction_get_th_data"];
  void* (*allow_completion_event)(Location, std::int32_t,
                                  KmpTask*) = library["__kmpc_task_allow_completion_event"];
  void (*fulfill_event)(void* event) = library["omp_fulfill_event"];
  void (*fork_call)(Location, std::int32_t, Microtask, ...) = library["__kmpc_fork_call"];
  void (*fork_teams)(Location, std::int32_t, Microtask, ...) = library["__kmpc_fork_teams"];
  void (*push_num_threads)(Location, std::int32_t,
                           std::int32_t) = library["__kmpc_push_num_threads"];
  void (*push_num_teams)(Location, std::int32_t, std::int32_t teams,
                         std::int32_t threads) = library["__kmpc_push_num_teams"];
  void (*push_num_teams_51)(Location, std::int32_t, std::int32_t least_teams,
                            std::int32_t most_teams,
                            std::int32_t threads) = library["__kmpc_push_num_teams_51"];
  void (*serialized_parallel)(Location, std::int32_t) = library["__kmpc_serialized_parallel"];
  void (*end_serialized_parallel)(Location,
                                  std::int32_t) = library["__kmpc_end_serialized_parallel"];
  void (*barrier)(Location, std::int32_t) = library["__kmpc_barrier"];
  std::int32_t (*cancel_barrier)(Location, std::int32_t) = library["__kmpc_cancel_barrier"];
  void (*copyprivate)(Location, std::int32_t, std::size_t, void*, void (*)(void*, void*),
                      std::int32_t) = library["__kmpc_copyprivate"];
  /// Null before libomp 18.
  void (*set_thread_limit)(Location, std::int32_t,
                           std::int32_t) = library.find("__kmpc_set_thread_limit");

  std::int32_t (*global_thread_num)(Location) = library["__kmpc_global_thread_num"];
  /// An address inside the current task, which tells it apart from all other live tasks. While
  /// that handle is set, libomp queues the task again after each turn, and polls it in the next.
  void** (*async_handle_ptr)(std::int32_t) = library["__kmpc_omp_get_target_async_handle_ptr"];
  bool (*has_task_team)(std::int32_t) = library["__kmpc_omp_has_task_team"];
  int (*get_cancellation)() = library["omp_get_cancellation"];
  std::uintptr_t (*get_default_allocator)() = library["omp_get_default_allocator"];
  int (*get_default_device)() = library["omp_get_default_device"];
  int (*get_dynamic)() = library["omp_get_dynamic"];
  int (*get_level)() = library["omp_get_level"];
  int (*get_max_active_levels)() = library["omp_get_max_active_levels"];
  int (*get_max_threads)() = library["omp_get_max_threads"];
  int (*get_num_teams)() = library["omp_get_num_teams"];
  int (*get_proc_bind)() = library["omp_get_proc_bind"];
  void (*get_schedule)(int* kind, int* chunk) = library["omp_get_schedule"];
  int (*get_num_threads)() = library["omp_get_num_threads"];
  int (*get_thread_limit)() = library["omp_get_thread_limit"];
  int (*get_thread_num)() = library["omp_get_thread_num"];
  int (*in_explicit_task)() = library["omp_in_explicit_task"];
  int (*in_parallel)() = library["omp_in_parallel"];
  int (*pause_resource)(int kind, int device) = library["omp_pause_resource"];
  void (*set_default_allocator)(std::uintptr_t) = library["omp_set_default_allocator"];
  void (*set_default_device)(int) = library["omp_set_default_device"];
  void (*set_dynamic)(int) = library["omp_set_dynamic"];
  void (*set_max_active_levels)(int) = library["omp_set_max_active_levels"];
  void (*set_num_threads)(int) = library["omp_set_num_threads"];
  void (*set_schedule)(int kind, int chunk) = library["omp_set_schedule"];

  /// Null if libomp was built without OMPT.
  void (*connect_to_tool)(void*) = library.find("ompt_libomp_connect");

  /// Whether the current task's handle may be set.
  [[nodiscard]] bool can_requeue_task(std::int32_t thread) const {
    return polls_through_sluice && has_task_team(thread);
  }
  [[nodiscard]] bool owns(const void* code) const {
    return code_begin <= address_of(code) && address_of(code) < code_end;
  }
};

/// Found at the first call. Sluice does not link libomp, because `sluice run` also preloads it into
/// child processes that use another OpenMP runtime or none.
const Libomp& libomp();

/// The modules that are copies of libomp. Sluice uses the first.
std::vector<LoadedModule> copies_of_libomp();

/// Whether libomp is loaded, and would find an OMPT tool to try. Neither loads nor starts it.
[[nodiscard]] bool may_have_tool();

/// For calls that Sluice makes on its own account.
inline constexpr SourceLocation kNoLocation{.reserved = {0, 2, 0, 22},
                                            .text = ";unknown;unknown;0;0;;"};

}  // namespace sluice
