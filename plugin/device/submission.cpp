#include "device/submission.h"

#include <algorithm>
#include <cstring>

#include "support/address.h"
#include "support/info.h"
#include "trace/log.h"
#include "trace/ompt.h"
#include "trace/scopes.h"

namespace sluice {
namespace {

/// What a GPU kernel with a reduction across teams finds at its first parameter.
struct LaunchEnvironment {
  std::uint32_t arrived_teams = 0;
  std::uint32_t iteration = 0;
  void* reduction_buffer = nullptr;
};

constexpr std::size_t kReductionBufferOffset = 256;

struct Turn {
  std::mutex mutex;  // Held while an operation runs under SLUICE_SYNC.
};

std::string describe(const backend::Dimensions& extents) {
  if (extents[1] == 1 && extents[2] == 1) return concat(extents[0]);
  return concat(extents[0], 'x', extents[1], 'x', extents[2]);
}

std::string describe(const backend::Geometry& geometry) {
  return concat(" with ", describe(geometry.teams), " teams of ", describe(geometry.threads),
                " threads and ", geometry.shared_bytes, " bytes of dynamic shared memory");
}

trace::Operation::Label label_of_region(const Site& site) {
  const auto [file, function, line] = site.position();
  return {.name = line > 0 ? function + ':' + std::to_string(line) : function,
          .arguments = trace::source_of(site)};
}

}  // namespace

Submission::Submission(Device& device, Mode mode, std::shared_ptr<Stream> stream)
    : device_(device),
      mode_(mode),
      stream_(stream
                  ? std::move(stream)
                  : device.streams().acquire(mode == Mode::blocking ? QueueManager::Search::thorough
                                                                    : QueueManager::Search::quick)),
      immediate_(blocking() && !options().sync && !device.activity().is_metered()
                     ? device.backend().immediate()
                     : nullptr) {
  if (trace::Construct* const traced = trace::Construct::current())
    traced->runs_on(device.number(), stream_->shares_queue());
}

void Submission::wait_for_host_writer(Mark writer) {
  stream_->wait_for(writer);
  host_writers_.add(writer);
}

bool Submission::may_read_host_now() { return std::ranges::all_of(host_writers_, &Mark::reached); }

void Submission::upload_value(void* device, const void* value, std::size_t bytes) {
  std::byte* const staging = scratch(bytes, backend::MemoryKind::pinned);
  std::memcpy(staging, value, bytes);
  enqueue([&](backend::Operations& queue) { queue.copy(device, staging, {.bytes = bytes}); });
}

void Submission::launch(const Kernel& kernel, const LaunchRequest& request,
                        std::span<void*> arguments, std::byte* memory, const Site& site) {
  arguments[0] = launch_environment(kernel.traits, memory);
  launch_packed(kernel, request,
                std::as_bytes(arguments.subspan(request.takes_environment ? 0 : 1)), site);
}

void Submission::launch_packed(const Kernel& kernel, LaunchRequest request,
                               backend::Arguments arguments, const Site& site) {
  request.shared_bytes = std::max(request.shared_bytes, options().shared_memory_bytes);
  const auto& grid = device_.backend().description().grid;
  const backend::Geometry geometry =
      grid
          ? choose_geometry(kernel, request, *grid,
                            {.teams = options().num_teams, .threads = options().teams_thread_limit})
          : backend::Geometry{.threads = request.threads, .shared_bytes = request.shared_bytes};
  info::report(info::Topic::launches, device_.number(),
               [&] { return concat("launching ", kernel.name, grid ? describe(geometry) : ""); });
  const auto work = [&](backend::Operations& queue) {
    queue.launch(kernel.function, geometry, arguments);
  };
  const ompt::Launch submitted(request.teams[0]);
  const trace::Operation traced("kernel", [&] { return label_of_region(site); });
  if (!try_hold(kernel.function, geometry, arguments, site))
    request.may_run_on_caller ? enqueue(work) : put_on_stream(work, &site);
  stats::add(stats::Counter::regions);
  if (options().stats) stream_->keep(std::make_shared<stats::InFlight>());
}

// A kernel that reaches the host's memory may be talking to the host, and one that is timed or runs
// alone needs an operation to itself.
bool Submission::try_hold(const backend::Function& function, const backend::Geometry& geometry,
                          backend::Arguments arguments, const Site& site) {
  was_offered_ = replay_ != nullptr && operations_ == 0 && !writes_host_ && !options().sync &&
                 !device_.activity().is_metered();
  if (!was_offered_ || !replay_->try_hold(stream_, function, geometry, arguments, site))
    return false;
  ++operations_;
  return true;
}

void Submission::run_alone(const std::function<void(backend::Queue&)>& work, const Site* region) {
  stream_->tail().wait();
  const std::lock_guard lock(immortal<Turn>().mutex);
  stream_->submit(work, region);
  stream_->tail().wait();
}

// Concurrent launches of one kernel must not share the counters or the buffer.
std::size_t Submission::launch_bytes(const KernelTraits& traits) {
  return traits.reduction_bytes == 0 ? 0 : kReductionBufferOffset + traits.reduction_bytes;
}

void* Submission::launch_environment(const KernelTraits& traits, std::byte* memory) {
  if (traits.reduction_bytes == 0) return pointer_to(~Address{0});
  const LaunchEnvironment environment{.reduction_buffer = memory + kReductionBufferOffset};
  upload_value(memory, &environment, sizeof environment);
  return memory;
}

std::byte* Submission::scratch(std::size_t bytes, backend::MemoryKind kind) {
  return scratch_.emplace_back(device_.memory().allocate(bytes, kind)).data();
}

std::shared_ptr<const Buffer> Submission::chunk_buffer(std::size_t bytes) {
  const auto allocate = [&] {
    return device_.memory().allocate(bytes, backend::MemoryKind::pinned);
  };
  if (!blocking()) return stream_->queue().shared_buffer(allocate);
  if (!chunk_buffer_) chunk_buffer_ = std::make_shared<const Buffer>(allocate());
  return chunk_buffer_;
}

void Submission::then_on_host(std::function<void()> step) {
  host_steps_.push_back(std::move(step));
}

Mark Submission::checkpoint() {
  if (host_steps_.empty()) return stream_->tail();
  // One call for all the steps, as each call stalls a CUDA stream for tens of microseconds.
  auto run_steps = [steps = std::exchange(host_steps_, {})] {
    for (const auto& step : steps) step();
  };
  if (blocking()) {
    stream_->tail().wait_without_asking();
    run_steps();
  } else {
    enqueue([&](backend::Operations& queue) { queue.call(std::move(run_steps)); });
  }
  return stream_->tail();
}

void Submission::synchronize() { checkpoint().wait(); }

Mark Submission::finish() {
  const Mark end = checkpoint();
  if (blocking()) {
    end.wait_without_asking();
    scratch_.clear();
    device_.memory().trim_if_idle();
    return {};
  }
  for (const Buffer& buffer : scratch_) buffer.keep_until(end);
  scratch_.clear();
  stream_->keep(stream_);
  return end;
}

}  // namespace sluice
