#include "clang/constructs.h"

#include "check/construct.h"
#include "device/run_ahead.h"
#include "libomp/host_kernel.h"
#include "libomp/libomp.h"
#include "libomp/module_check.h"
#include "libomp/target_task.h"
#include "libomp/task_reductions.h"
#include "libomp/the_runtime.h"
#include "libomp/thread_settings.h"
#include "libomp/unhooked_task.h"
#include "mapping/region.h"
#include "runtime/process.h"
#include "runtime/waiting_calls.h"
#include "support/info.h"
#include "support/thread.h"
#include "trace/observer.h"

namespace sluice {
namespace {

using ConstructKind = ompt::TargetScope::Kind;

constexpr int kRunOnHost = 1;

/// One call by compiled code: part of a target task of Sluice's, or else a blocking one.
class Construct : Immovable {
 public:
  Construct(const char* name, const ConstructCall& call)
      : call_(call),
        site_(site_of(name, call.location)),
        task_(call.nowait ? TargetTask::claim_running() : nullptr) {}

  /// Calls `work(Target&)` unless the construct is for the host. Returns whether it took a device.
  template <class Work>
  bool run(const Work& work) noexcept {
    return or_fatal([&] {
      try {
        choose_target();
        if (target_ != nullptr && work(*target_)) return true;
        if (task_ != nullptr) task_->decline();
        return false;
      } catch (const Error& error) {
        if (target_ != nullptr && info::wanted(info::Topic::table)) target_->data().print_table();
        throw error.in(site_.describe());
      }
    });
  }

  Site& site() { return site_; }

  template <class Work>
  void submit(ConstructKind kind, const MapItems& items, const Work& enqueue) const {
    report(items);
    const auto work = [&](Submission& submission) {
      const check::Construct checked(site_, call_.nowait);
      enqueue(submission);
    };
    const ObservedConstruct observed(site_, task_ != nullptr ? task_->node() : nullptr,
                                     call_.nowait, kind, target_->device().number(), call_.caller);
    if (task_ != nullptr) {
      Submission& submission = task_->begin(target_->device(), site_.kernel);
      work(submission);
      if (task_->reduction_turn()) submission.synchronize();
      return;
    }
    const bool is_allowed_ahead = may_run_ahead();  // It may take the loader's lock.
    const std::unique_lock turn = task_reductions::take_turn();
    if (call_.nowait && unhooked_task::can_be_polled()) {
      run_ahead::wait();
      Submission submission(target_->device(), Submission::kDeferred);
      work(submission);
      unhooked_task::complete_at(submission.finish());
      return;
    }
    run_ahead::BlockingSubmission submission(target_->device(), is_allowed_ahead);
    work(submission.get());
    submission.finish();
  }

 private:
  [[nodiscard]] bool may_run_ahead() const {
    // These belong to a target task, which counts as complete when they return.
    if (call_.nowait || on_runtime_thread()) return false;
    if (!run_ahead::is_possible_on(target_->device())) return false;
    if (process::is_exiting() || !thread_settings::are_available()) {
      run_ahead::note(run_ahead::Reason::exiting);
    } else if (fast_path::may_miss_target_tasks()) {
      // One that has yet to start would have to follow this region, which may be waiting for it.
      run_ahead::note(run_ahead::Reason::slow_path);
    } else if (libomp().in_parallel() != 0) {
      // The threads' regions could not overlap, since each might have been told of the others'.
      run_ahead::note(run_ahead::Reason::team);
    } else {
      return waiting_calls::cover_all_modules();
    }
    return false;
  }

  void choose_target() {
    if (call_.nowait && task_ == nullptr) fast_path::note_task_from_libomp();
    Runtime& runtime = the_runtime();
    target_ =
        task_ != nullptr
            ? runtime.target_for_task(call_.device, task_->default_device(), task_->generation())
            : runtime.target_for_construct(call_.device, thread_settings::default_device(),
                                           runtime.generation());
  }

  void report(const MapItems& items) const {
    info::report(info::Topic::constructs, target_->device().number(), [&] {
      std::string text = concat(site_.describe(), call_.nowait ? ", nowait" : "");
      for (const MapItem& item : items) text += "\n  " + item.describe_with_type();
      return text;
    });
  }

  const ConstructCall& call_;
  Site site_;
  TargetTask* const task_;
  Target* target_ = nullptr;
};

// The two ends of `target data` use the same entry points as the stand-alone constructs.
const char* name_of(DataAction action, bool nowait) {
  if (action == DataAction::update) return "target update";
  if (action == DataAction::enter) {
    return nowait ? "target enter data" : "target data or target enter data";
  }
  return nowait ? "target exit data" : "target data or target exit data";
}

ConstructKind kind_of(DataAction action) {
  if (action == DataAction::update) return ConstructKind::update;
  return action == DataAction::enter ? ConstructKind::enter_data : ConstructKind::exit_data;
}

void allow_on_host(Target& target, const void* region, const MapItems& items) {
  const Error reason = target.why_missing(region);
  if (reason.cause() == Error::Cause::unserved_feature) throw Error(reason);
  if (target.data().any_present(items)) {
    throw Error("the region can run neither on the host, as its data is on device ",
                target.device().number(), ", nor there: ", reason.what());
  }
  the_runtime().fall_back(reason.what());
}

// Clang 18 added the launch environment, but passes the same version as its predecessors.
EnvironmentPlace place_in_version_2(const Kernel& kernel, const KernelWords& with_environment) {
  if (const std::uint32_t bytes = kernel.function.most_argument_bytes; bytes != UINT32_MAX) {
    return bytes == with_environment.size() * kPointerBytes ? EnvironmentPlace::first
                                                            : EnvironmentPlace::none;
  }
  const Compilers possible = kernel.compilers.with(&CompilerAbi::arguments_version, 2U);
  if (possible.empty()) return EnvironmentPlace::none;
  if (const auto place = possible.common(&CompilerAbi::environment_place)) return *place;
  throw Error(
      "the device image does not show whether clang 18 or an earlier one compiled the region; "
      "build it with one compiler, and without -fno-ident");
}

}  // namespace

void move_data(DataAction action, const ConstructCall& call) noexcept {
  Construct construct(name_of(action, call.nowait), call);
  construct.run([&](Target& target) {
    stats::add(stats::Counter::data_constructs);
    MapItems items;
    call.list.append_to(items);
    construct.submit(kind_of(action), items, [&](Submission& submission) {
      if (trace::ConstructScope* const traced = trace::ConstructScope::current_with_data())
        target.data().trace_touched(items, construct.site(), *traced);
      switch (action) {
        case DataAction::enter:
          target.data().enter_data(items, construct.site(), submission);
          call.list.return_addresses(items);
          break;
        case DataAction::exit:
          target.data().exit_data(items, submission);
          break;
        case DataAction::update:
          target.data().update(items, submission);
          break;
      }
    });
    return true;
  });
}

int run_region(const ConstructCall& call, const void* region, LaunchRequest request) noexcept {
  Construct construct("target", call);
  const bool offloaded = construct.run([&](Target& target) {
    MapItems items;
    call.list.append_to(items);
    const Kernel* const kernel = target.find_kernel(region, call.caller);
    if (kernel == nullptr) {
      allow_on_host(target, region, items);
      return false;
    }
    construct.site().kernel = kernel->name;
    if (!target.device().backend().description().grid) host_kernel::complete(request, call.nowait);
    KernelWords words;
    call.list.append_to(words);
    if (!request.environment_place) request.environment_place = place_in_version_2(*kernel, words);
    construct.submit(ConstructKind::region, items, [&](Submission& submission) {
      if (the_runtime().memory().any_shared()) submission.note_host_write();
      if (kernel->may_print && submission.policy().may_run_ahead) {
        run_ahead::note(run_ahead::Reason::printing);
        submission.rule_out_running_ahead();
      }
      enqueue_region(*kernel, request, items, words, construct.site(), target.data(), submission);
    });
    return true;
  });
  return offloaded ? 0 : kRunOnHost;
}

LaunchRequest request_for(backend::Dimensions teams, backend::Dimensions threads,
                          std::uint64_t trip_count) {
  if (static_cast<std::int32_t>(teams[0]) < 0) teams[0] = 1;
  if (static_cast<std::int32_t>(threads[0]) < 0) threads[0] = 0;
  return {.teams = teams, .threads = threads, .trip_count = trip_count};
}

LaunchRequest old_request_for(std::int32_t teams, std::int32_t threads, std::uint64_t trip_count) {
  LaunchRequest request = request_for({static_cast<std::uint32_t>(teams)},
                                      {static_cast<std::uint32_t>(threads)}, trip_count);
  request.environment_place = EnvironmentPlace::none;
  return request;
}

}  // namespace sluice
