#include "linalg/issuer.h"

#include <algorithm>

#include "linalg/routines.h"
#include "support/options.h"
#include "trace/observer.h"
#include "transfer/memory_operation.h"

namespace sluice::linalg {
namespace {

using backend::MemoryKind;

thread_local const Issuer* issuer_of_function = nullptr;

/// For the problems that go to a library together. A single one gets what it needs.
std::size_t most_workspace_bytes() {
  constexpr std::size_t kMostMib = 1024;
  constexpr std::size_t kShareOfLimit = 4;
  return (std::min(options().memory_limit_mib.value_or(SIZE_MAX), kShareOfLimit * kMostMib)
          << 20U) /
         kShareOfLimit;
}

}  // namespace

std::size_t most_pending_calls() { return 4 * options().max_pending; }

Issuer::Issuer(Device& device)
    : device_(device),
      stream_(std::make_shared<LibraryStream>(device)),
      workspace_(*stream_, MemoryKind::device),
      pinned_(*stream_, MemoryKind::pinned) {}

const Provider& Issuer::load_provider() {
  const Provider& provider = Provider::of(device_);
  provider.prepare(*stream_);
  provider_.store(&provider, std::memory_order_relaxed);
  return provider;
}

bool Issuer::is_on_this_thread() const { return issuer_of_function == this; }

void Issuer::follow(const Task::Outcome& predecessor) {
  if (predecessor.mark.known_reached() || predecessor.mark.queue == &stream().queue()) return;
  stream().wait_for(predecessor.mark);
  writes_host_ |= predecessor.writes_host;
  may_write_host_ |= predecessor.follows_foreign_work;
}

void Issuer::issue(Step& step) {
  if (step.needs_results) deliver_results(step.number - 1);
  const auto attempt = [&](const char* name, std::size_t calls, const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      const Error named = error.in(PendingResults::describe(name, step.number));
      if (error.cause() == Error::Cause::device_failure) fatal(named);
      warn(named.what());  // Regions that depend on the call run before anybody could ask.
      results_.note_failure(step.number, named, calls);
    }
  };
  if (auto* const batch = std::get_if<Batch>(&step.work)) {
    writes_host_ |= step.needs_results;
    attempt(batch->form.name, batch->merged.size() + 1, [&] { issue_batch(*batch, step.number); });
  } else if (const auto* const copy = std::get_if<Copy>(&step.work)) {
    attempt(copy->name, 1, [&] { issue_copy(*copy); });
  } else if (const auto* const function = std::get_if<Function>(&step.work)) {
    call(*function);
  } else if (const auto* const timed_event = std::get_if<TimedEvent>(&step.work)) {
    stream_->record(*timed_event);
  }
  if (options().sync) {
    fence();
    stream().tail().wait();
  }
}

Task::Outcome Issuer::finish(std::uint64_t last_call) {
  fence();
  workspace_.leave_to_stream();
  pinned_.leave_to_stream();
  stream().keep(shared_from_this());
  in_flight_.push_back({.end = stream().tail(), .last_call = last_call});
  const auto pending = [&] {
    return std::max<std::size_t>(last_call - finished_calls_, in_flight_.size());
  };
  for (retire(); pending() > most_pending_calls() && in_flight_.size() > 1; retire())
    in_flight_.front().end.wait();
  Task::Outcome outcome;
  outcome.mark = stream().tail();
  outcome.writes_host = !last_host_write_.known_reached();
  outcome.follows_foreign_work = !last_possible_host_write_.known_reached();
  return outcome;
}

void Issuer::issue_batch(Batch& batch, std::uint64_t number) {
  const Form form = batch.form;
  const bool to_host = form.result_memory == ResultMemory::host;
  if (batch.size() == 0 || (form.is_empty && form.result_memory == ResultMemory::nowhere)) return;
  if (!batch.merged.empty()) {
    stats::add(stats::Counter::merged_calls, batch.size());
    stats::add(stats::Counter::batches);
  }
  pinned_.begin_call();
  PendingResults::Receipt receipt{.batch = std::move(batch), .number = number};
  const bool is_recorded = to_host || can_fail(form.routine);
  const auto file = [&] {
    if (to_host) last_host_result_ = number;
    if (is_recorded) results_.add(std::move(receipt));
  };
  try {
    if (is_recorded) {
      receipt.record = pinned_.take(receipt.batch.size() * form.result_bytes());
      receipt.memory = pinned_.block();
    }
    on_device(form.name, receipt.batch.size(), [&] { pass_to_provider(receipt); });
  } catch (const Error&) {
    spoil_results(receipt);
    file();
    throw;
  }
  file();
}

void Issuer::pass_to_provider(PendingResults::Receipt& receipt) {
  const Provider& provider = *provider_.load(std::memory_order_relaxed);
  const Batch& batch = receipt.batch;
  const auto pass = [&](const Batch& part) {
    const std::size_t offset = receipt.issued * batch.form.result_bytes();
    workspace_.begin_call();
    provider.issue({part, receipt.record == nullptr ? nullptr : receipt.record + offset, *stream_,
                    workspace_, pinned_});
    receipt.issued += part.size();
  };
  const std::size_t count = batch.size() == 1 ? 1 : make_room_for_piece(provider, batch);
  if (count == batch.size()) pass(batch);
  while (receipt.issued < batch.size()) {
    pass(batch.piece(receipt.issued, std::min(count, batch.size() - receipt.issued)));
  }
}

// Returns how many problems go together. Their workspace is taken here in one block, which each
// piece then uses again, since a piece that has begun cannot be made smaller.
std::size_t Issuer::make_room_for_piece(const Provider& provider, const Batch& batch) {
  const Job job{batch, nullptr, *stream_, workspace_, pinned_};
  const std::size_t most_bytes = most_workspace_bytes();
  std::size_t count = std::min(batch.size(), provider.most_at_once(batch));
  while (count > 1) {
    const std::size_t bytes = provider.workspace_bytes(job, count);
    if (bytes > most_bytes) {
      count = count * most_bytes / bytes;
      continue;
    }
    workspace_.begin_call();
    if (bytes == 0 || has_memory_for([&] { workspace_.take(bytes); })) return count;
    count /= 2;
  }
  return 1;
}

void Issuer::spoil_results(const PendingResults::Receipt& receipt) {
  const Batch& batch = receipt.batch;
  if (batch.form.result_memory != ResultMemory::device) return;
  const std::size_t side_by_side = batch.strides ? batch.size() - receipt.issued : 1;
  const std::size_t bytes = side_by_side * batch.form.result_bytes();
  for (std::size_t i = receipt.issued; i < batch.size(); i += side_by_side) {
    if (batch[i].result != nullptr)
      stream().submit(backend::Fill{batch[i].result, kNoResult, bytes});
  }
}

void Issuer::issue_copy(const Copy& copy) {
  const backend::Shape& shape = copy.shape;
  if (shape.total_bytes() == 0) return;
  const Endpoint to = Endpoint::of(copy.to, device_);
  const Endpoint from = Endpoint::of(copy.from, device_);
  const auto operation = MemoryOperation::copy(
      to, from,
      {.element_bytes = shape.bytes, .axes = {{shape.rows, shape.to_pitch, shape.from_pitch}}});
  if (to.device == nullptr && from.device == nullptr) {
    stream().submit(backend::HostCall{[operation] { operation.run(); }});
    writes_host_ = true;
    return;
  }
  if (operation.device() != &device_) {  // It takes another device's stream, or the host's help.
    fence();
    stream().tail().wait();
    operation.run();
    return;
  }
  Submission submission(device_, Submission::kDeferred, stream_->stream());
  if (from.device == nullptr) {
    if (writes_host_ || may_write_host_) fence();
    submission.wait_for_host_writer(last_possible_host_write_);
  }
  operation.enqueue(submission);
  submission.finish();
  writes_host_ |= submission.writes_host();
}

void Issuer::call(const Function& function) {
  fence();
  workspace_.leave_to_stream();  // The function may take for ever.
  if (device_.backend().description().is_host) stream().tail().wait();
  const Issuer* const outer = std::exchange(issuer_of_function, this);
  on_device("queued function", 1, [&] { function(stream_); });
  issuer_of_function = outer;
  stream_->restore_handles();
  may_write_host_ = true;
}

void Issuer::on_device(const char* name, std::size_t calls, const std::function<void()>& work) {
  const ObservedLibraryCall observed(name, calls);
  device_.activity().time(stream_->native(), [&] { device_.backend().while_current(work); });
}

// This stalls a GPU's stream for some microseconds, so it is left until somebody may look.
void Issuer::deliver_results(std::uint64_t last_call) {
  retire();
  if (std::exchange(last_host_result_, 0) <= finished_calls_) return;
  stream().submit(backend::HostCall{[this, last_call] { results_.deliver(last_call); }});
  writes_host_ = true;
}

// The libraries' work is not counted by the queue, so only a fence is certain to lie behind it.
void Issuer::fence() {
  stream().fence();
  if (writes_host_) last_host_write_ = stream().tail();
  if (writes_host_ || may_write_host_) last_possible_host_write_ = stream().tail();
  writes_host_ = may_write_host_ = false;
}

void Issuer::retire() {
  if (in_flight_.empty() || !in_flight_.front().end.known_reached()) return;
  for (; !in_flight_.empty() && in_flight_.front().end.known_reached(); in_flight_.pop_front()) {
    finished_calls_ = in_flight_.front().last_call;
  }
  results_.settle(finished_calls_);
}

}  // namespace sluice::linalg
