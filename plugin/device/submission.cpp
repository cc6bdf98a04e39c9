#include "device/submission.h"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "device/environments.h"
#include "support/address.h"
#include "support/info.h"
#include "support/options.h"
#include "trace/observer.h"
#include "trace/tagged_span.h"

namespace sluice {
namespace {

constexpr std::size_t kReductionBufferOffset = 256;

std::mutex sync_turn;  // Held while an operation runs under SLUICE_SYNC.

std::string describe(const backend::Dimensions& extents) {
  if (extents[1] == 1 && extents[2] == 1) return concat(extents[0]);
  return concat(extents[0], 'x', extents[1], 'x', extents[2]);
}

std::string describe(const backend::Geometry& geometry) {
  return concat(" with ", describe(geometry.teams), " teams of ", describe(geometry.threads),
                " threads and ", geometry.shared_bytes, " bytes of dynamic shared memory");
}

trace::LaunchFacts facts_of(const Kernel& kernel, const LaunchRequest& request,
                            const backend::Geometry& geometry) {
  using Reduction = trace::LaunchFacts::Reduction;
  const auto& [teams, threads, shared_bytes] = geometry;
  const Reduction library = kernel.has_sluices_library ? Reduction::sluice : Reduction::llvm;
  return {.teams = std::uint64_t{teams[0]} * teams[1] * teams[2],
          .iterations = request.trip_count,
          .threads = threads[0] * threads[1] * threads[2],
          .resident_threads = kernel.function.resident_threads,
          .registers = kernel.function.registers,
          .reduction = kernel.traits.reduces_across_teams() ? library : Reduction::none};
}

bool needs_launch_environment(const KernelTraits& traits, const LaunchRequest& request) {
  return traits.reduces_across_teams() || (traits.is_from_clang_23 && request.shared_bytes > 0);
}

}  // namespace

Submission::Submission(Device& device, const Policy& policy, std::shared_ptr<Stream> stream)
    : device_(device),
      policy_(policy),
      stream_(stream ? std::move(stream) : device.streams().acquire(policy.queue_search)),
      immediate_(policy.may_run_on_caller && !options().sync &&
                         !device.activity().times_launches_with_events()
                     ? device.backend().immediate()
                     : nullptr) {
  if (trace::ConstructScope* const traced = trace::ConstructScope::current())
    traced->runs_on(device.number(), stream_->shares_queue());
}

void Submission::wait_for_skipped() {
  for (const Mark mark : skipped_waits_) stream_->wait_for(mark);
  skipped_waits_.clear();
}

void Submission::wait_for_host_writer(Mark writer) {
  stream_->wait_for(writer);
  host_writers_.add(writer);
}

bool Submission::may_read_host_now() { return std::ranges::all_of(host_writers_, &Mark::reached); }

// Between events, stores would be timed as part of another operation. On the caller they gain
// nothing.
void Submission::allow_stores() {
  if (store_kernel_ != nullptr || immediate_ != nullptr) return;
  if (!device_.activity().times_launches_with_events())
    store_kernel_ = device_.backend().store_kernel();
}

std::byte* Submission::store(void* device, std::size_t bytes) {
  assert(can_store(backend::Stores::room_for(bytes)));
  std::byte* data = stores_ ? stores_->try_add(device, bytes) : nullptr;
  if (data == nullptr) {
    start_stores();
    data = stores_->try_add(device, bytes);
  }
  note_stored_work();
  return data;
}

void Submission::store_indirect(void* to, const void* device, std::size_t bytes) {
  assert(can_store(bytes));
  while (!stores_ || !stores_->try_add_indirect(to, device, bytes)) start_stores();
  note_stored_work();
}

void Submission::note_stored_work() {
  const trace::ConstructScope* const traced = trace::ConstructScope::current();
  if (traced == nullptr || !traced->work()) return;
  if (stored_works_.empty() || stored_works_.back() != traced->work())
    stored_works_.push_back(traced->work());
}

void Submission::start_stores() {
  send_stores();
  stores_ = std::make_unique<backend::Stores>();
}

void Submission::launch_stores() {
  const std::unique_ptr<const backend::Stores> stores = std::move(stores_);
  backend::Operation launch =
      backend::Launch{store_kernel_->function, store_kernel_->geometry, stores->arguments()};
  route({{&launch, 1}}, true);
  stored_works_.clear();
}

void Submission::upload_value(void* device, const void* value, std::size_t bytes) {
  if (can_store(backend::Stores::room_for(bytes))) {
    std::memcpy(store(device, bytes), value, bytes);
    return;
  }
  std::byte* const staging = scratch(bytes, backend::MemoryKind::pinned);
  std::memcpy(staging, value, bytes);
  enqueue(backend::Copy{device, staging, {.bytes = bytes}});
}

backend::Launch Submission::launch(const Kernel& kernel, const LaunchRequest& request,
                                   std::span<void*> arguments, const Site& site) {
  if (request.environment_place == EnvironmentPlace::last)
    std::ranges::rotate(arguments, arguments.begin() + 1);
  if (request.environment_place == EnvironmentPlace::none) arguments = arguments.subspan(1);
  return launch_packed(kernel, request, std::as_bytes(arguments), site);
}

backend::Geometry Submission::geometry_of(const Kernel& kernel,
                                          const LaunchRequest& request) const {
  const Options& given = options();
  const auto& grid = device_.backend().description().grid;
  backend::Geometry geometry =
      grid ? choose_geometry(kernel, request, *grid,
                             {.teams = given.num_teams.on(device_.number()),
                              .threads = given.teams_thread_limit.on(device_.number()),
                              .rule = given.geometry})
           : backend::Geometry{.threads = request.threads};
  geometry.shared_bytes = std::max(request.shared_bytes, given.shared_memory_bytes);
  return geometry;
}

backend::Launch Submission::launch_packed(const Kernel& kernel, const LaunchRequest& request,
                                          backend::Arguments arguments, const Site& site) {
  backend::Operation operation =
      backend::Launch{kernel.function, geometry_of(kernel, request), arguments};
  auto& launch = std::get<backend::Launch>(operation);
  const backend::Geometry& geometry = launch.geometry;
  if (request.environment_place == EnvironmentPlace::last)
    launch.function.takes_addresses_on_host = true;
  info::report(info::Topic::launches, device_.number(), [&] {
    const bool has_grid = device_.backend().description().grid.has_value();
    return concat("launching ", kernel.name, has_grid ? describe(geometry) : "");
  });
  const ObservedLaunch observed(request.teams[0], [&] {
    return device_.backend().description().grid ? facts_of(kernel, request, geometry)
                                                : trace::LaunchFacts{};
  });
  route({.operations = {&operation, 1}, .region = &site}, request.may_run_on_caller);
  launched_one_team_ = geometry.teams == backend::Dimensions{1, 1, 1};
  stats::add(stats::Counter::regions);
  if (options().stats) stream_->keep(std::make_shared<stats::InFlight>());
  return {launch.function, geometry, arguments};
}

// Every operation of every construct passes through here.
void Submission::route(const OperationGroup& group, bool may_run_on_caller) {
  send_stores();
  const bool is_on_caller = may_run_on_caller && immediate_ != nullptr && stream_->tail().reached();
  if (device_.activity().is_timed()) [[unlikely]] {
    route_timed(group, is_on_caller);
  } else if (is_on_caller) {
    run_on_caller(group);
  } else if (!try_buffer(group)) {
    send(group);
  }
}

void Submission::route_timed(OperationGroup group, bool is_on_caller) {
  Activity& activity = device_.activity();
  backend::Launch* const launch = group.launch();
  if (!is_on_caller && (launch == nullptr || activity.times_launches_with_events())) {
    group.timer = &activity;
    ++operations_;
    return send(group);
  }
  const trace::ConstructScope* const construct = trace::ConstructScope::current();
  std::span<const std::shared_ptr<trace::Subject>> works = stored_works_;
  if (group.region != nullptr || launch == nullptr)
    works = construct != nullptr && construct->work() ? std::span(&construct->work(), 1)
                                                      : works.first(0);
  std::optional<trace::TaggedSpan> tagged;
  if (!works.empty()) group.timer = &tagged.emplace(*activity.timeline(), works);
  if (is_on_caller)
    return tagged ? tagged->time_on_caller([&] { run_on_caller(group); }) : run_on_caller(group);
  if (tagged) {
    launch->tag = tagged->tag();
    tagged->set_replayed(true);
  }
  if (try_buffer(group)) return;
  if (tagged) tagged->set_replayed(false);
  send(group);
}

void Submission::run_on_caller(const OperationGroup& group) const {
  for (backend::Operation& operation : group.operations) immediate_->submit(std::move(operation));
}

bool Submission::try_buffer(const OperationGroup& group) {
  const bool has_only_launched = only_launched();
  ++operations_;
  // A kernel that can write host memory may be talking to the host, so it must not be kept back.
  if (replay_ == nullptr || group.launch() == nullptr || !has_only_launched || writes_host_ ||
      options().sync)
    return false;
  ++offered_;
  if (!replay_->try_buffer(stream_, group)) return false;
  skipped_waits_.clear();
  last_buffered_ = stream_->tail();
  return true;
}

void Submission::send(const OperationGroup& group) {
  wait_for_skipped();
  if (options().sync) [[unlikely]] {
    stream_->tail().wait();
    const std::lock_guard lock(sync_turn);
    stream_->submit(group);
    stream_->tail().wait();
    return;
  }
  stream_->submit(group);
}

// Concurrent launches of one kernel must not share the counters or the buffer.
std::size_t Submission::launch_bytes(const Kernel& kernel, const LaunchRequest& request) const {
  if (!needs_launch_environment(kernel.traits, request)) return 0;
  return kReductionBufferOffset + kernel.reduction_bytes(geometry_of(kernel, request));
}

void* Submission::launch_environment(const KernelTraits& traits, const LaunchRequest& request,
                                     std::byte* memory) {
  if (!needs_launch_environment(traits, request)) return pointer_to(~Address{0});
  std::byte* const records = memory + kReductionBufferOffset;
  if (traits.is_from_clang_23) {
    const LaunchEnvironment23 environment{.reduction_records = records,
                                          .stand_in_for_shared_memory = nullptr,
                                          .arrived_teams = 0,
                                          .dynamic_shared_bytes = request.shared_bytes,
                                          .kind_of_stand_in = 0};
    upload_value(memory, &environment, sizeof environment);
  } else {
    const LaunchEnvironment environment{
        .arrived_teams = 0, .iteration = 0, .reduction_records = records};
    upload_value(memory, &environment, sizeof environment);
  }
  return memory;
}

std::byte* Submission::scratch(std::size_t bytes, backend::MemoryKind kind) {
  return scratch_.emplace_back(device_.memory().allocate(bytes, kind)).data();
}

std::shared_ptr<const Buffer> Submission::chunk_buffer(std::size_t bytes) {
  const auto allocate = [&] {
    return device_.memory().allocate(bytes, backend::MemoryKind::pinned);
  };
  if (!policy_.may_block) return stream_->queue().shared_buffer(allocate);
  if (!chunk_buffer_) chunk_buffer_ = std::make_shared<const Buffer>(allocate());
  return chunk_buffer_;
}

void Submission::then_on_host(std::function<void()> step) {
  host_steps_.push_back(std::move(step));
}

Mark Submission::checkpoint() {
  send_stores();
  if (host_steps_.empty()) return stream_->tail();
  // One call for all the steps, as each call stalls a GPU's queue for tens of microseconds.
  auto run_steps = [steps = std::exchange(host_steps_, {})] {
    for (const auto& step : steps) step();
  };
  if (policy_.may_block) {
    stream_->tail().wait_without_asking();
    run_steps();
  } else {
    enqueue(backend::HostCall{std::move(run_steps)});
  }
  return stream_->tail();
}

void Submission::synchronize() { checkpoint().wait(); }

Mark Submission::finish() {
  assert(policy_.may_block || !policy_.waits_at_end);
  send_stores();
  wait_for_skipped();
  const Mark end = checkpoint();
  const bool runs_ahead = may_run_ahead_ && !writes_host_ && !device_.memory().wants_trim();
  if (policy_.waits_at_end && !runs_ahead) {
    end.wait_without_asking();
    scratch_.clear();
    device_.memory().trim_if_idle();
    return {};
  }
  for (const Buffer& buffer : scratch_) buffer.keep_until(end);
  scratch_.clear();
  if (end != last_buffered_) stream_->keep(stream_);
  return end;
}

}  // namespace sluice
