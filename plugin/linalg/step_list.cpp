#include "linalg/step_list.h"

#include <algorithm>
#include <utility>

namespace sluice::linalg {

void StepList::add(Step step, bool is_mergeable) {
  if (!footprints_.empty()) footprints_[steps_.size() % kMostOpen].clear();
  steps_.push_back(std::move(step));
  open_ = is_mergeable ? std::min(open_ + 1, kMostOpen) : 0;
}

bool StepList::try_merge(const Call& call, bool needs_results) {
  if (footprints_.empty()) [[unlikely]]
    footprints_.resize(kMostOpen);
  const Uses uses(call.form, call.first);
  const std::optional<std::size_t> joined = step_to_join(call, uses, needs_results);
  if (!joined) return false;
  // An earlier call's result would otherwise be written beside this one's, or after it.
  for (std::size_t step = *joined; step < steps_.size(); ++step) {
    if (footprint_at(step).last_result() == call.first.result)
      batch_at(step).last().result = nullptr;
  }
  footprint_at(*joined).add(uses);
  batch_at(*joined).merged.push_back(call.first);
  steps_[*joined].needs_results |= needs_results;
  return true;
}

std::vector<Step> StepList::take() { return std::exchange(*this, {}).steps_; }

Footprint& StepList::footprint_at(std::size_t step) {
  Footprint& footprint = footprints_[step % kMostOpen];
  if (footprint.is_empty()) [[unlikely]]
    footprint.add({batch_at(step).form, batch_at(step).first});
  return footprint;
}

// Where a turn of a loop has two calls of one form, the smaller batch is the one whose turn it is.
std::optional<std::size_t> StepList::step_to_join(const Call& call, const Uses& uses,
                                                  bool needs_results) {
  std::size_t earliest = steps_.size() - open_;
  while (earliest < steps_.size() && !batch_at(earliest).has_form_of(call)) ++earliest;
  std::optional<std::size_t> best;
  for (std::size_t step = steps_.size(); step-- > earliest;) {
    if (footprint_at(step).conflicts_with(uses)) break;
    const Batch& batch = batch_at(step);
    if ((step == earliest || batch.has_form_of(call)) &&
        (!best || batch.size() <= batch_at(*best).size())) {
      best = step;
    }
    // A step that needs results waits for the calls with lower numbers, and for no others.
    if (needs_results || steps_[step].needs_results) break;
  }
  return best;
}

}  // namespace sluice::linalg
