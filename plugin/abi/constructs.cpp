// The calls that clang emits for registration, target regions and data constructs.
#include <optional>
#include <string_view>

#include "abi/exported.h"
#include "abi/fast_path.h"
#include "abi/map_arguments.h"
#include "abi/runtime.h"
#include "abi/target_task.h"
#include "mapping/region.h"

namespace sluice::abi {
namespace {

/// `__tgt_kernel_arguments`.
struct KernelArguments {
  std::uint32_t version;
  std::uint32_t count;
  void** bases;
  void** begins;
  const std::int64_t* sizes;
  const std::int64_t* types;
  const char* const* names;
  const Mapper* mappers;
  std::uint64_t trip_count;
  std::uint64_t flags;
  backend::Dimensions teams;
  backend::Dimensions threads;
  std::uint32_t shared_bytes;
};
static_assert(sizeof(KernelArguments) == 104);

constexpr std::uint32_t kKernelArgumentsVersion = 3;
constexpr std::uint64_t kNowait = 0x1;
constexpr int kRunOnHost = 1;

/// "file:line: " for code built with -g.
std::string position_of(Location location) {
  if (location == nullptr || location->text == nullptr) return {};
  std::array<std::string_view, 4> fields;  // Empty, file, function, line.
  std::string_view rest = location->text;
  for (std::string_view& field : fields) {
    field = rest.substr(0, rest.find(';'));
    rest.remove_prefix(std::min(field.size() + 1, rest.size()));
  }
  return fields[1] == "unknown" ? "" : concat(fields[1], ':', fields[3], ": ");
}

/// One call by compiled code: part of a target task of Sluice's, or else a blocking one.
class Construct : Immovable {
 public:
  Construct(std::int64_t device, bool nowait)
      : task_(nowait ? TargetTask::claim_running() : nullptr) {
    if (nowait && task_ == nullptr && fast_path::in_use()) {
      fast_path::leave("a target task came from libomp, not through Sluice");
    }
    const int default_device =
        task_ != nullptr ? task_->default_device() : libomp().get_default_device();
    target_ = Runtime::get().target_for_construct(device, default_device);
  }

  /// Null if the construct is for the host.
  [[nodiscard]] Target* target() const { return target_; }

  void decline() const {
    if (task_ != nullptr) task_->decline();
  }

  template <class Work>
  void submit(const Work& work) const {
    if (task_ != nullptr) {
      work(task_->begin(target_->device()));
      return;
    }
    Submission submission(target_->device(), Submission::Mode::blocking);
    work(submission);
    submission.finish();
  }

 private:
  TargetTask* const task_;
  Target* target_ = nullptr;
};

template <class Work>
decltype(auto) at_position(Location location, const Work& work) noexcept {
  return or_fatal([&] {
    try {
      return work();
    } catch (const Error& error) {
      throw Error(position_of(location), error.what());
    }
  });
}

LaunchRequest request_of(const KernelArguments& arguments) {
  LaunchRequest request{.teams = arguments.teams,
                        .threads = arguments.threads,
                        .trip_count = arguments.trip_count,
                        .shared_bytes = arguments.shared_bytes};
  if (static_cast<std::int32_t>(request.teams[0]) < 0) request.teams[0] = 1;  // No teams construct.
  if (static_cast<std::int32_t>(request.threads[0]) < 0) request.threads[0] = 0;
  return request;
}

int launch(std::int64_t device, const void* region, const KernelArguments& arguments) {
  if (arguments.version != kKernelArgumentsVersion) {
    throw Error("kernel arguments of version ", arguments.version,
                " are not supported; use clang 19 or 22");
  }
  const Construct construct(device, (arguments.flags & kNowait) != 0);
  Target* const target = construct.target();
  if (target == nullptr) {
    construct.decline();
    return kRunOnHost;
  }
  const MapArguments list{arguments.count, arguments.bases, arguments.begins, arguments.sizes,
                          arguments.types, arguments.names, arguments.mappers};
  MapItems items;
  list.append_to(items);
  const std::optional<Kernel> kernel = target->find_kernel(region);
  if (!kernel) {
    const std::string reason = target->why_missing(region);
    if (target->data().any_present(items)) {
      throw Error("a region can run neither on the host, as its data is on device ",
                  target->device().number(), ", nor there: ", reason);
    }
    Runtime::get().fall_back(reason);
    construct.decline();
    return kRunOnHost;
  }
  KernelWords words;
  list.append_to(words);
  construct.submit([&](Submission& submission) {
    if (Target::any_shared_memory()) submission.note_host_write();
    enqueue_region(*kernel, request_of(arguments), items, words, target->data(), submission);
  });
  return 0;
}

enum class DataAction { enter, exit, update };

void move_data(DataAction action, bool nowait, Location location, std::int64_t device,
               const MapArguments& arguments) noexcept {
  at_position(location, [&] {
    const Construct construct(device, nowait);
    if (construct.target() == nullptr) {
      construct.decline();
      return;
    }
    stats::add(stats::Counter::data_constructs);
    DataEnvironment& data = construct.target()->data();
    MapItems items;
    arguments.append_to(items);
    construct.submit([&](Submission& submission) {
      switch (action) {
        case DataAction::enter:
          data.enter(items, submission);
          arguments.return_addresses(items);
          break;
        case DataAction::exit:
          data.exit_data(items, submission);
          break;
        case DataAction::update:
          data.update(items, submission);
          break;
      }
    });
  });
}

}  // namespace
}  // namespace sluice::abi

using namespace sluice::abi;  // NOLINT(google-build-using-namespace)

SLUICE_EXPORT void __tgt_register_lib(const Descriptor* descriptor) noexcept {
  sluice::or_fatal([&] { Runtime::get().add_program(*descriptor); });
}

SLUICE_EXPORT void __tgt_unregister_lib(const Descriptor* descriptor) noexcept {
  sluice::or_fatal([&] { Runtime::get().remove_program(*descriptor); });
}

SLUICE_EXPORT int __tgt_target_kernel(Location location, std::int64_t device,
                                      std::int32_t /*teams*/, std::int32_t /*thread_limit*/,
                                      const void* region,
                                      const KernelArguments* arguments) noexcept {
  return at_position(location, [&] { return launch(device, region, *arguments); });
}

// The nowait forms have four more parameters, for dependences that compilers never pass.
#define SLUICE_DATA_CONSTRUCT(name, action, nowait)                                            \
  SLUICE_EXPORT void name(Location location, std::int64_t device, std::int32_t count,          \
                          void** bases, void** begins, const std::int64_t* sizes,              \
                          const std::int64_t* types, const char* const* names,                 \
                          const Mapper* mappers) noexcept {                                    \
    move_data(action, nowait, location, device,                                                \
              {static_cast<std::size_t>(count), bases, begins, sizes, types, names, mappers}); \
  }

SLUICE_DATA_CONSTRUCT(__tgt_target_data_begin_mapper, DataAction::enter, false)
SLUICE_DATA_CONSTRUCT(__tgt_target_data_begin_nowait_mapper, DataAction::enter, true)
SLUICE_DATA_CONSTRUCT(__tgt_target_data_end_mapper, DataAction::exit, false)
SLUICE_DATA_CONSTRUCT(__tgt_target_data_end_nowait_mapper, DataAction::exit, true)
SLUICE_DATA_CONSTRUCT(__tgt_target_data_update_mapper, DataAction::update, false)
SLUICE_DATA_CONSTRUCT(__tgt_target_data_update_nowait_mapper, DataAction::update, true)
