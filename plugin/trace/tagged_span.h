#pragma once

#include <span>

#include "backend/kernel_times.h"
#include "trace/timeline.h"

namespace sluice::trace {

/// Times one launch by a tag, which puts nothing in its queue, and so lets it be replayed.
class TaggedSpan final : public QueueTimer {
 public:
  /// The works share the launch's time. There must be at least one, and they must outlive this.
  TaggedSpan(Timeline& timeline, std::span<const std::shared_ptr<Subject>> works)
      : timeline_(timeline), works_(works) {}

  [[nodiscard]] backend::Tag tag() const { return span_.tag; }
  void set_replayed(bool is_replayed) { span_.is_replayed = is_replayed; }

  void time(backend::Queue& queue, const std::function<void()>& send) override {
    add_to(&queue);
    send();
  }

  /// For any operations that the calling thread carries out itself.
  void time_on_caller(const std::function<void()>& carry_out) {
    static thread_local const char own_track = 0;
    span_.is_on_caller = true;
    add_to(&own_track);
    const Clock::time_point begin = Clock::now();
    carry_out();
    backend::kernel_times::report({tag(), begin, Clock::now()});
  }

 private:
  void add_to(const void* queue) {
    span_.parts = static_cast<std::uint16_t>(works_.size());
    for (span_.part = 0; span_.part < span_.parts; ++span_.part) {
      Span span = span_;
      span.work = works_[span_.part];
      timeline_.add(queue, std::move(span));
    }
  }

  Timeline& timeline_;
  const std::span<const std::shared_ptr<Subject>> works_;
  Span span_{.work = nullptr, .enqueued = now(), .tag = backend::kernel_times::new_tag()};
};

}  // namespace sluice::trace
