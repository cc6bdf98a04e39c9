// Entry points that LLVM's runtime keeps for objects from clang 17 and before.
#include <utility>

#include "clang/constructs.h"
#include "clang/descriptor.h"
#include "clang/kernel_arguments.h"
#include "libomp/target_task.h"
#include "libomp/the_runtime.h"
#include "runtime/exported.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

constexpr std::int32_t kNoTeams = -1;

thread_local std::uint64_t next_trip_count = 0;

// The nowait forms can also be called outside any task, and then they block. Like the current ones,
// they end in four parameters for dependences that no compiler has passed.
bool in_target_task() { return TargetTask::running() != nullptr; }

int run_old_region(const ConstructCall& call, const void* region, std::int32_t teams,
                   std::int32_t threads) noexcept {
  return run_region(call, region,
                    old_request_for(teams, threads, std::exchange(next_trip_count, 0)));
}

}  // namespace

SLUICE_EXPORT void __tgt_register_requires(std::int64_t flags) noexcept {
  if (requires_unified_memory(static_cast<std::uint64_t>(flags))) {
    or_fatal([] { the_runtime().require_unified_memory(); });
  }
}

SLUICE_EXPORT void __kmpc_push_target_tripcount(std::int64_t /*device*/,
                                                std::uint64_t count) noexcept {
  next_trip_count = count;
}

SLUICE_EXPORT void __kmpc_push_target_tripcount_mapper(Location /*location*/, std::int64_t device,
                                                       std::uint64_t count) noexcept {
  __kmpc_push_target_tripcount(device, count);
}

SLUICE_EXPORT int __tgt_target_kernel_nowait(Location location, std::int64_t device,
                                             std::int32_t teams, std::int32_t thread_limit,
                                             const void* region,
                                             const KernelArguments* arguments) noexcept {
  return run_region(
      {location, device, in_target_task(), arguments->list(), __builtin_return_address(0)}, region,
      arguments->request(teams, thread_limit));
}

#define SLUICE_LIST                                                           \
  std::int32_t count, void **bases, void **begins, const std::int64_t *sizes, \
      const std::int64_t *types
#define SLUICE_CALL(location, nowait, names, mappers)    \
  {location,                                             \
   device,                                               \
   nowait,                                               \
   {count, bases, begins, sizes, types, names, mappers}, \
   __builtin_return_address(0)}

// `form` is empty or `_nowait`. Without `_mapper` they have no location, names or mappers.
#define SLUICE_OLDER_ENTRIES(form, nowait)                                                         \
  SLUICE_EXPORT void __tgt_target_data_begin##form(std::int64_t device, SLUICE_LIST) noexcept {    \
    move_data(DataAction::enter, SLUICE_CALL(nullptr, nowait, nullptr, nullptr));                  \
  }                                                                                                \
  SLUICE_EXPORT void __tgt_target_data_end##form(std::int64_t device, SLUICE_LIST) noexcept {      \
    move_data(DataAction::exit, SLUICE_CALL(nullptr, nowait, nullptr, nullptr));                   \
  }                                                                                                \
  SLUICE_EXPORT void __tgt_target_data_update##form(std::int64_t device, SLUICE_LIST) noexcept {   \
    move_data(DataAction::update, SLUICE_CALL(nullptr, nowait, nullptr, nullptr));                 \
  }                                                                                                \
  SLUICE_EXPORT int __tgt_target##form(std::int64_t device, const void* region,                    \
                                       SLUICE_LIST) noexcept {                                     \
    return run_old_region(SLUICE_CALL(nullptr, nowait, nullptr, nullptr), region, kNoTeams, 0);    \
  }                                                                                                \
  SLUICE_EXPORT int __tgt_target_teams##form(std::int64_t device, const void* region, SLUICE_LIST, \
                                             std::int32_t teams, std::int32_t threads) noexcept {  \
    return run_old_region(SLUICE_CALL(nullptr, nowait, nullptr, nullptr), region, teams, threads); \
  }                                                                                                \
  SLUICE_EXPORT int __tgt_target##form##_mapper(                                                   \
      Location location, std::int64_t device, const void* region, SLUICE_LIST,                     \
      const char* const* names, const Mapper* mappers) noexcept {                                  \
    return run_old_region(SLUICE_CALL(location, nowait, names, mappers), region, kNoTeams, 0);     \
  }                                                                                                \
  SLUICE_EXPORT int __tgt_target_teams##form##_mapper(                                             \
      Location location, std::int64_t device, const void* region, SLUICE_LIST,                     \
      const char* const* names, const Mapper* mappers, std::int32_t teams,                         \
      std::int32_t threads) noexcept {                                                             \
    return run_old_region(SLUICE_CALL(location, nowait, names, mappers), region, teams, threads);  \
  }

SLUICE_OLDER_ENTRIES(, false)
SLUICE_OLDER_ENTRIES(_nowait, in_target_task())
