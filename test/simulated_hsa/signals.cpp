#include "signals.h"

#include <deque>
#include <utility>

using namespace simulated;

void Signal::set(hsa_signal_value_t changed) {
  happens_before(this);
  value = changed;
  has_changed.notify_all();
  std::vector<std::function<void()>> due;
  followers.remove_if([&](auto& follower) {
    if (follower.first == changed) due.push_back(std::move(follower.second));
    return follower.first == changed;
  });
  for (const auto& job : due) job();
}

void Signal::when_equal(hsa_signal_value_t wanted, std::function<void()> job) {
  value == wanted ? job() : static_cast<void>(followers.emplace_back(wanted, std::move(job)));
}

void Signal::wait_for_zero() {
  while (value != 0) sleep_on(has_changed);
}

NamedSignals::NamedSignals(const hsa_signal_t* dependences, std::size_t count,
                           hsa_signal_t completion) {
  for (const hsa_signal_t each : std::vector(dependences, dependences + count)) {
    if (each.handle != 0) ++dependences_.emplace_back(Objects<Signal>::get(each.handle))->readers;
  }
  if (completion.handle == 0) return;
  completion_ = Objects<Signal>::get(completion.handle);
  insist(completion_->value > completion_->writers++, "a completion signal would fall below zero");
}

void NamedSignals::start() {
  for (const auto& each : dependences_) {
    happens_after(each.get());
    --each->readers;
  }
}

void NamedSignals::complete(hsa_amd_profiling_dispatch_time_t times) {
  if (!completion_) return;
  completion_->times = times;
  --completion_->writers;
  completion_->set(completion_->value - 1);
}

void NamedSignals::fail() {
  --completion_->writers;
  completion_->set(-1);
}

namespace {

// One thread calls all handlers.
void call_handlers_in_turn(std::function<void()> job) {
  auto& waiting = lasting<std::deque<std::function<void()>>>();
  waiting.push_back(std::move(job));
  if (waiting.size() > 1) return;
  run_on_own_thread([&waiting] {
    for (; !waiting.empty(); waiting.pop_front()) waiting.front()();
  });
}

void store(hsa_signal_t handle, hsa_signal_value_t value) {
  const Locked locked;
  const std::shared_ptr<Signal> signal = Objects<Signal>::get(handle.handle);
  if (signal->ring) return signal->ring(value);
  insist(signal->writers == 0 && (value == 0 || signal->readers == 0),
         "a signal is reset while a packet, a copy or a handler names it");
  signal->times = {};
  signal->set(value);
}

bool is_met(hsa_signal_condition_t condition, hsa_signal_value_t value, hsa_signal_value_t other) {
  if (condition == HSA_SIGNAL_CONDITION_EQ) return value == other;
  if (condition == HSA_SIGNAL_CONDITION_NE) return value != other;
  return condition == HSA_SIGNAL_CONDITION_LT ? value < other : value >= other;
}

}  // namespace

hsa_status_t hsa_signal_create(hsa_signal_value_t value, std::uint32_t /*consumer_count*/,
                               const hsa_agent_t* /*consumers*/, hsa_signal_t* handle) {
  return call([&] {
    const auto signal = std::make_shared<Signal>();
    signal->value = value;
    handle->handle = Objects<Signal>::add(signal);
  });
}

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t value, std::uint32_t consumer_count,
                                   const hsa_agent_t* consumers, std::uint64_t /*attributes*/,
                                   hsa_signal_t* handle) {
  return hsa_signal_create(value, consumer_count, consumers, handle);
}

hsa_status_t hsa_signal_destroy(hsa_signal_t handle) {
  return call([&] {
    const std::shared_ptr<Signal> signal = Objects<Signal>::get(handle.handle);
    insist(signal->readers + signal->writers == 0,
           "a signal is destroyed while something names it");
    Objects<Signal>::all().erase(handle.handle);
  });
}

void hsa_signal_store_relaxed(hsa_signal_t handle, hsa_signal_value_t value) {
  store(handle, value);
}
void hsa_signal_store_screlease(hsa_signal_t handle, hsa_signal_value_t value) {
  store(handle, value);
}

void hsa_signal_subtract_screlease(hsa_signal_t handle, hsa_signal_value_t amount) {
  const Locked locked;
  const std::shared_ptr<Signal> signal = Objects<Signal>::get(handle.handle);
  signal->set(signal->value - amount);
}

hsa_signal_value_t hsa_signal_load_relaxed(hsa_signal_t handle) {
  const Locked locked;
  return Objects<Signal>::get(handle.handle)->value;
}

hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t handle) {
  const Locked locked;
  const std::shared_ptr<Signal> signal = Objects<Signal>::get(handle.handle);
  happens_after(signal.get());
  return signal->value;
}

// A wait may return early, and under a seed every other one does.
hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t handle, hsa_signal_condition_t condition,
                                             hsa_signal_value_t other, std::uint64_t /*timeout*/,
                                             hsa_wait_state_t /*how*/) {
  const Locked locked;
  const std::shared_ptr<Signal> signal = Objects<Signal>::get(handle.handle);
  if (shuffle_seed() % 2 == 0) {
    while (!is_met(condition, signal->value, other)) sleep_on(signal->has_changed);
  }
  happens_after(signal.get());
  return signal->value;
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t handle, hsa_signal_condition_t condition,
                                          hsa_signal_value_t wanted, hsa_amd_signal_handler handler,
                                          void* data) {
  return call([&] {
    refuse_unless(condition == HSA_SIGNAL_CONDITION_EQ && handler != nullptr);
    const std::shared_ptr<Signal> signal = Objects<Signal>::get(handle.handle);
    ++signal->readers;
    happens_before(data);
    signal->when_equal(wanted, [=] {
      call_handlers_in_turn([=] {
        shuffle(std::chrono::microseconds(2000));
        happens_after(data);
        happens_after(signal.get());
        --signal->readers;
        const Unlocked unlocked;
        insist(!handler(wanted, data), "a handler asks to be called again, which is not simulated");
      });
    });
  });
}

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t agent, hsa_signal_t handle,
                                                 hsa_amd_profiling_dispatch_time_t* times) {
  return call([&] {
    refuse_unless(agent.handle == kGpu, HSA_STATUS_ERROR_INVALID_AGENT);
    *times = Objects<Signal>::get(handle.handle)->times;
    insist(times->end != 0, "only a finished packet of a queue that is profiled has times");
  });
}
