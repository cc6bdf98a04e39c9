// A thread runs each task as soon as it has created it. All earlier tasks of its parent have then
// finished, so dependences and joins have nothing to wait for.
#include "partition.h"
#include "stack.h"

namespace sluice {
namespace {

struct Task;
#ifdef SLUICE_FOR_FLANG
using TaskEntry = void (*)(uint32_t thread, Task* task);
#else
using TaskEntry = int32_t (*)(uint32_t thread, Task* task);
#endif
/// Copies a taskloop's private variables, and tells the copy whether it has the last iteration.
using TaskCopier = void (*)(Task* to, Task* from, int32_t has_last);

/// The start of the compiler's record. The private variables follow, and then the shared ones.
struct Task {
  void* shareds;
  TaskEntry entry;
  int32_t part;
  TaskEntry destructor;
};

/// The library's own part, which lies just before the task.
struct alignas(16) TaskHeader {
  static constexpr uint32_t kFinal = 2;
  static constexpr uint32_t kHasDestructor = 8;

  size_t bytes;  // Of both parts.
  uint32_t flags;
  ThreadState outside;
  bool is_running;
  bool has_next_part;
};

TaskHeader& header_of(Task* task) { return reinterpret_cast<TaskHeader*>(task)[-1]; }

void begin_task(Task* task) {
  TaskHeader& header = header_of(task);
  ThreadState inside = header.outside = state();
  const bool is_final =
      inside.task == ThreadState::Task::final || (header.flags & TaskHeader::kFinal) != 0;
  inside.task = is_final ? ThreadState::Task::final : ThreadState::Task::plain;
  set_state(inside);
  header.is_running = true;
}

void destroy(Task* task) {
  if ((header_of(task).flags & TaskHeader::kHasDestructor) != 0)
    task->destructor(gpu::thread(), task);
  free(&header_of(task));
}

void end_task(Task* task) {
  for (TaskHeader& header = header_of(task); header.has_next_part;) {
    header.has_next_part = false;
    task->entry(gpu::thread(), task);
  }
  set_state(header_of(task).outside);
  destroy(task);
}

// An untied task hands itself in again at each point where it may be suspended, and then returns.
[[gnu::noinline]] int32_t run_task(Task* task) {
  const bool was_running = header_of(task).is_running;
  header_of(task).has_next_part = true;
  if (was_running) return 0;
  begin_task(task);
  end_task(task);
  return 0;
}

/// A task of a taskloop, with the same place in it as `field` has in the pattern.
template <class Field>
Field* same_field(Task* task, Task* pattern, Field* field) {
  return reinterpret_cast<Field*>(
      reinterpret_cast<char*>(task) +
      (reinterpret_cast<char*>(field) - reinterpret_cast<char*>(pattern)));
}

Task* copy_of(Task* pattern) {
  const size_t bytes = header_of(pattern).bytes;
  auto* const header = static_cast<TaskHeader*>(take_from_heap(bytes));
  __builtin_memcpy(header, &header_of(pattern), bytes);
  auto* const task = reinterpret_cast<Task*>(header + 1);
  task->shareds = same_field(task, pattern, static_cast<char*>(pattern->shareds));
  return task;
}

}  // namespace

SLUICE_LONG_ENTRY Task* __kmpc_omp_task_alloc(Location /*location*/, uint32_t /*thread*/,
                                              uint32_t flags, size_t task_bytes,
                                              size_t shared_bytes, TaskEntry entry) {
  const size_t shareds = (task_bytes + sizeof(void*) - 1) / sizeof(void*) * sizeof(void*);
  const size_t bytes = sizeof(TaskHeader) + shareds + shared_bytes;
  auto* const header = static_cast<TaskHeader*>(take_from_heap(bytes));
  *header = {bytes, flags, {}, false, false};
  auto* const task = reinterpret_cast<Task*>(header + 1);
  task->shareds = reinterpret_cast<char*>(task) + shareds;
  task->entry = entry;
  task->part = 0;
  return task;
}

SLUICE_ENTRY int32_t __kmpc_omp_task(Location /*location*/, uint32_t /*thread*/, Task* task) {
  return run_task(task);
}
SLUICE_ENTRY int32_t __kmpc_omp_task_with_deps(Location /*location*/, uint32_t /*thread*/,
                                               Task* task, int32_t /*count*/, void* /*items*/,
                                               int32_t /*more_count*/, void* /*more_items*/) {
  return run_task(task);
}
SLUICE_ENTRY void __kmpc_omp_task_begin_if0(Location /*location*/, uint32_t /*thread*/,
                                            Task* task) {
  begin_task(task);
}
SLUICE_ENTRY void __kmpc_omp_task_complete_if0(Location /*location*/, uint32_t /*thread*/,
                                               Task* task) {
  end_task(task);
}

/// `first` and `last` lie in the pattern. `measure` is a grain size or a number of tasks.
SLUICE_LONG_ENTRY void __kmpc_taskloop_5(Location /*location*/, uint32_t /*thread*/, Task* pattern,
                                         int32_t /*condition*/, uint64_t* first, uint64_t* last,
                                         int64_t /*step*/, int32_t /*has_no_group*/, int32_t clause,
                                         uint64_t measure, int32_t is_strict, TaskCopier copier) {
  constexpr int32_t kGrainSize = 1;
  const Range<uint64_t> loop{*first, *last};
  // An empty loop comes as a huge one, whose tasks find that they have nothing to do.
  if (measure == 0 || loop.count() > INT32_MAX) clause = 0;
  const uint64_t wanted = clause == 0 ? 1 : measure;
  Range<uint64_t> rest = loop;
  uint64_t tasks = clause == kGrainSize ? loop.count() / wanted : wanted;
  for (; rest.count() > 0; tasks -= tasks > 0 ? 1 : 0) {
    const uint64_t even = tasks > 1 ? ((rest.count() - 1) / tasks) + 1 : rest.count();
    const Range<uint64_t> own =
        rest.piece(0, clause == kGrainSize && is_strict != 0 ? wanted : even);
    rest.first = own.last + 1;
    Task* const task = copy_of(pattern);
    *same_field(task, pattern, first) = own.first;
    *same_field(task, pattern, last) = own.last;
    if (copier != nullptr) copier(task, pattern, rest.count() == 0 ? 1 : 0);
    run_task(task);
  }
  destroy(pattern);
}

SLUICE_ENTRY void __kmpc_taskloop(Location location, uint32_t thread, Task* pattern,
                                  int32_t condition, uint64_t* first, uint64_t* last, int64_t step,
                                  int32_t has_no_group, int32_t clause, uint64_t measure,
                                  TaskCopier copier) {
  __kmpc_taskloop_5(location, thread, pattern, condition, first, last, step, has_no_group, clause,
                    measure, 0, copier);
}

// The tasks of a reduction run one at a time on one thread, so they can use the variable itself.
SLUICE_ENTRY void* __kmpc_task_reduction_get_th_data(uint32_t /*thread*/, void* /*group*/,
                                                     void* variable) {
  return variable;
}
SLUICE_ENTRY void* __kmpc_taskred_init(uint32_t /*thread*/, int32_t /*count*/, void* items) {
  return items;
}
SLUICE_ENTRY void* __kmpc_taskred_modifier_init(Location /*location*/, uint32_t /*thread*/,
                                                int32_t /*is_worksharing*/, int32_t /*count*/,
                                                void* items) {
  return items;
}
SLUICE_ENTRY void __kmpc_task_reduction_modifier_fini(Location /*location*/, uint32_t /*thread*/,
                                                      int32_t /*is_worksharing*/) {}

SLUICE_ENTRY void __kmpc_taskgroup(Location /*location*/, uint32_t /*thread*/) {}
SLUICE_ENTRY void __kmpc_end_taskgroup(Location /*location*/, uint32_t /*thread*/) {}
SLUICE_ENTRY int32_t __kmpc_omp_taskwait(Location /*location*/, uint32_t /*thread*/) { return 0; }
SLUICE_ENTRY int32_t __kmpc_omp_taskyield(Location /*location*/, uint32_t /*thread*/,
                                          int32_t /*part*/) {
  return 0;
}
SLUICE_ENTRY void __kmpc_omp_wait_deps(Location /*location*/, uint32_t /*thread*/,
                                       int32_t /*count*/, void* /*items*/, int32_t /*more_count*/,
                                       void* /*more_items*/) {}
SLUICE_ENTRY void __kmpc_omp_taskwait_deps_51(Location /*location*/, uint32_t /*thread*/,
                                              int32_t /*count*/, void* /*items*/,
                                              int32_t /*more_count*/, void* /*more_items*/,
                                              int32_t /*is_nowait*/) {}
SLUICE_ENTRY int32_t __kmpc_omp_reg_task_with_affinity(Location /*location*/, uint32_t /*thread*/,
                                                       Task* /*task*/, int32_t /*count*/,
                                                       void* /*items*/) {
  return 0;
}

SLUICE_ENTRY int omp_in_final() { return state().task == ThreadState::Task::final ? 1 : 0; }
SLUICE_ENTRY int omp_in_explicit_task() {
  return state().task != ThreadState::Task::implicit ? 1 : 0;
}
SLUICE_ENTRY int omp_get_max_task_priority() { return 0; }

}  // namespace sluice
