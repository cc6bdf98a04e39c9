#include "trace/foreign_work_tracer.h"

#include <utility>

namespace sluice::trace {

ForeignWorkTracer::ForeignWorkTracer(Timeline& timeline, backend::Queue& queue,
                                     std::function<TimedEvent()> new_timed_event, const Site& init)
    : timeline_(timeline),
      queue_(queue),
      new_timed_event_(std::move(new_timed_event)),
      last_source_(source_of(init).position) {}

void ForeignWorkTracer::arrive(const Site& site, const std::shared_ptr<Node>& construct) {
  const std::lock_guard lock(mutex_);
  if (auto stretch = std::exchange(stretch_, std::nullopt)) end_stretch(std::move(*stretch), site);
  if (last_) construct->follow(*last_);
  last_ = construct;
  last_source_ = source_of(site).position;
}

void ForeignWorkTracer::take_effect(const std::shared_ptr<Node>& construct) {
  const std::lock_guard lock(mutex_);
  const Stretch stretch = begin_stretch();
  auto work = std::make_shared<PlainSubject>(Category::order, construct, "interop",
                                             Members().number("task", construct->number()));
  timeline_.add(&queue_, {std::move(work), stretch.begin, stretch.begin, stretch.enqueued});
  if (is_used_) stretch_ = stretch;
}

void ForeignWorkTracer::begin_use() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(is_used_, true)) stretch_ = begin_stretch();
}

void ForeignWorkTracer::sample() {
  // Whoever has the lock may be stuck in the driver, on a full stream behind a gate.
  const std::unique_lock lock(mutex_, std::try_to_lock);
  try {
    if (lock && stretch_ && timeline_.is_usable()) look(*stretch_);
  } catch (const Error&) {
    stretch_.reset();  // The program learns of it from its own next wait.
  }
}

ForeignWorkTracer::Stretch ForeignWorkTracer::begin_stretch() {
  Stretch stretch{.begin = new_timed_event_(), .enqueued = now()};
  queue_.record(**stretch.begin);
  return stretch;
}

void ForeignWorkTracer::look(Stretch& stretch) {
  const Time time = now();
  if (!(*stretch.begin)->finished()) return;
  if (!queue_.finished()) {
    stretch.was_busy = true;
    stretch.idle_again.reset();
  } else if (!stretch.was_busy) {
    stretch.last_idle = time;
  } else if (!stretch.idle_again) {
    stretch.idle_again = time;
  }
}

void ForeignWorkTracer::end_stretch(Stretch stretch, const Site& next) {
  const Time arrival = now();
  const bool has_begun = (*stretch.begin)->finished();
  look(stretch);
  if (has_begun && !stretch.was_busy) return;

  auto node = std::make_shared<Node>();
  if (last_) node->follow(*last_);
  Members arguments = node->edges();
  arguments.include(last_source_);
  if (const unsigned line = next.position().line; line > 0) arguments.number("end_line", line);
  Span span{.work = nullptr,
            .begin = stretch.begin,
            .end = new_timed_event_(),
            .enqueued = stretch.enqueued,
            .not_before = stretch.last_idle};
  if (stretch.idle_again) {
    span.not_after = *stretch.idle_again;
    // A thread that comes back just as the work ends has, in all likelihood, waited for it.
    const Time length = span.not_after - std::max(stretch.last_idle, stretch.enqueued);
    if (arrival - span.not_after < length / 10) arguments.time("held_host", length);
  }
  span.work =
      std::make_shared<PlainSubject>(Category::foreign, node, "foreign work", std::move(arguments));
  queue_.record(**span.end);
  timeline_.add(&queue_, std::move(span));
  last_ = std::move(node);
}

}  // namespace sluice::trace
