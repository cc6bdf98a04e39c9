#include "check/construct.h"

#include <exception>
#include <mutex>

#include "backend/host/executing_device.h"
#include "check/conflicts.h"
#include "check/history.h"
#include "support/options.h"

namespace sluice::check {
namespace {

std::mutex turn;

thread_local constinit Construct* own_construct = nullptr;

void mark_round_trips(std::vector<Access>& accesses) {
  for (Access& out : accesses) {
    if (out.kind != Access::Kind::destination || out.space != kHost || !out.is_mapping_step)
      continue;
    for (Access& in : accesses) {
      if (in.kind == Access::Kind::source && in.space == kHost && in.rows == out.rows)
        in.is_round_trip = out.is_round_trip = true;
    }
  }
}

}  // namespace

struct Construct::State {
  /// The destination of a copy that is under way.
  struct Destination {
    std::size_t access;
    Memory memory;
    Snapshot before = Snapshot::of(memory, {});
  };

  const std::lock_guard<std::mutex> has_turn{turn};
  const int exceptions = std::uncaught_exceptions();
  Node& task = Node::current();
  const std::shared_ptr<Record> record = std::make_shared<Record>();
  bool is_recorded = false;
  bool has_deferred_copies = false;
  Past excused;
  std::vector<std::shared_ptr<Block>> released;  // Their last copies are still to come.
  std::vector<Destination> destinations;
  Reach reach;
  bool may_rerun = options().check_reruns;

  [[nodiscard]] std::shared_ptr<Block> block_at(const End& end) const {
    const Address memory = address_of(end.memory);
    const auto found = std::ranges::find_if(
        released, [&](const auto& block) { return memory - block->memory < block->bytes; });
    return found != released.end() ? *found : blocks::find(memory);
  }

  /// `other` is the copy's other end, which may have the name.
  [[nodiscard]] Access access_to(Access::Kind kind, const End& end, const End& other,
                                 std::size_t bytes, std::size_t rows) const {
    Access access{.kind = kind,
                  .space = end.device != nullptr ? kAllocated : kHost,
                  .rows = {address_of(end.memory), bytes, rows, rows > 1 ? end.pitch : 0},
                  .block = block_at(end)};
    if (access.block) {
      access.space = access.block->space;
      access.rows.begin += access.block->begin - access.block->memory;
    }
    if (const auto mapping = block_at(other);
        access.space == kHost && mapping && mapping->space >= 0)
      access.block = mapping;
    if (access.block) access.variable = access.block->variable;
    return access;
  }

  void watch_host_memory() const {
    for (std::size_t at = 0; at < record->accesses.size(); ++at) {
      const Access& access = record->accesses[at];
      if (access.space != kHost || access.kind == Access::Kind::kernel) continue;
      if (const auto digest = Watch::digest_of(access.rows))
        record->watches.push_back({at, *digest});
    }
  }

  void finish() const {
    if (record->is_region) mark_round_trips(record->accesses);
    const std::vector<Rival> rivals = History::Locked()->rivals_of(task, *record, excused);
    const Past settled = report_conflicts(*record, rivals);
    if (has_deferred_copies) watch_host_memory();
    History::Locked()->add(task, record, settled);
  }
};

Construct* Construct::innermost() { return own_construct; }

void Construct::begin(const Site& site, bool is_nowait) {
  // A kernel on the host device may call Sluice, while its region has the turn.
  if (own_construct != nullptr || backend::host::ExecutingDevice::current()) return;
  state_ = new State;
  own_construct = this;
  Record& record = *state_->record;
  record.line = line_of(site, is_nowait);
  record.is_region = site.kernel != nullptr;
  state_->is_recorded = History::Locked()->open(state_->task, record);
  verdicts::count(record.origin.is_deferred);
}

void Construct::end() noexcept {
  const std::unique_ptr<State> state(state_);
  own_construct = nullptr;
  if (state->is_recorded && state->exceptions == std::uncaught_exceptions())
    or_fatal([&] { state->finish(); });
}

// Had this construct come first, it would have made that copy itself.
void Construct::enters_present(Address memory) {
  const std::shared_ptr<Block> block = blocks::find(memory);
  if (block && block->filled_by != 0)
    History::Locked()->follow_only(state_->task, block->filled_by);
}

// Whichever comes last ends the mapping, so that one follows all that the others followed.
void Construct::exits(Address memory) {
  const std::shared_ptr<Block> block = blocks::find(memory);
  if (!block) return;
  const History::Locked history;
  history->merge(state_->excused, block->unmapped_after);
  history->add_past_of(state_->task, block->unmapped_after);
}

void Construct::releases(std::shared_ptr<Block> block) {
  const Rows rows{block->begin, block->bytes};
  block->latest = {};
  if (block->kind == Block::Kind::allocation) History::Locked()->note_free(rows.begin, rows.bytes);
  if (!state_->record->is_region) {
    state_->record->accesses.push_back({.kind = Access::Kind::release,
                                        .space = block->space,
                                        .rows = rows,
                                        .block = block,
                                        .variable = block->variable,
                                        .is_mapping_step = block->kind == Block::Kind::mapping});
  }
  state_->released.push_back(std::move(block));
}

void Construct::before_copy(Submission& submission, const End& to, const End& from,
                            std::size_t bytes, std::size_t rows, bool is_mapping_step) {
  if (bytes == 0 || rows == 0) return;
  State& state = *state_;
  state.has_deferred_copies = submission.policy().is_nowait;
  const auto add = [&](Access::Kind kind, const End& end, const End& other) {
    Access access = state.access_to(kind, end, other, bytes, rows);
    access.is_mapping_step = is_mapping_step;
    const bool writes = kind == Access::Kind::destination;
    if (access.space == kHost && (writes || state.has_deferred_copies))
      History::Locked()->end_watches(access.rows, writes);
    // What a region does to a mapping of its own shows in its kernel's access.
    if (!state.is_recorded || (is_mapping_step && state.record->is_region && access.space != kHost))
      return;
    if (writes) {
      submission.synchronize();
      state.destinations.push_back(
          {state.record->accesses.size(),
           {end.device, address_of(end.memory), access.rows.end() - access.rows.begin}});
    }
    state.record->accesses.push_back(std::move(access));
  };
  if (from.memory != nullptr) add(Access::Kind::source, from, to);
  add(Access::Kind::destination, to, from);
  if (const auto block = blocks::find(address_of(to.memory)); block && is_mapping_step)
    block->filled_by = state.record->tick;
}

void Construct::after_copies(Submission& submission) {
  submission.synchronize();
  for (const auto& [at, memory, before] : std::exchange(state_->destinations, {})) {
    Access& access = state_->record->accesses[at];
    access.change = Change(access.rows, before, Snapshot::of(memory, before));
  }
}

void Construct::rule_out_rerun() { state_->may_rerun = false; }

void Construct::before_launch(Submission& submission, std::span<const Given> given,
                              const std::shared_ptr<const Buffer>& scratch, bool has_host_pointer) {
  State& state = *state_;
  if (submission.writes_host()) History::Locked()->end_watches(state.task);
  if (!state.is_recorded) return;
  if (has_host_pointer && state.record->origin.is_deferred) verdicts::note(Note::host_pointers);
  state.may_rerun &= !has_host_pointer;
  submission.synchronize();
  Device& device = submission.device();
  std::shared_ptr<Block> own;
  if (scratch) {
    const Address memory = address_of(scratch->data());
    own = std::make_shared<Block>(Block::Kind::scratch, &device, memory, scratch->bytes(),
                                  kAllocated, memory, "", scratch);
  }
  state.reach = find_reach(device, given, own);
  for (const Access& access : state.reach.accesses) {
    if (access.space == kHost) History::Locked()->end_watches(access.rows, true);
  }
}

void Construct::after_launch(Submission& submission, const backend::Launch& launch,
                             bool may_print) {
  State& state = *state_;
  submission.synchronize();
  if (!state.is_recorded) return;
  auto [contents, accesses] = std::move(state.reach);
  for (std::size_t at = 0; at < accesses.size(); ++at) {
    auto& [block, before, after, owner] = contents[at];
    after = block->snapshot_beside(before);
    accesses[at].change = Change(accesses[at].rows, before, after);
    state.record->accesses.push_back(std::move(accesses[at]));
  }
  if (state.may_rerun)
    state.record->rerun =
        std::make_shared<const Rerun>(submission.device(), launch, may_print, std::move(contents));
}

void release_block(Address memory) {
  std::shared_ptr<Block> block = blocks::remove(memory);
  if (block && own_construct != nullptr) own_construct->releases(std::move(block));
}

}  // namespace sluice::check
