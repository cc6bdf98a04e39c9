#include "trace/log.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <utility>

#include "support/options.h"
#include "support/rank.h"
#include "support/text.h"
#include "support/thread.h"
#include "support/thread_list.h"

namespace sluice::trace {
namespace {

constexpr std::uint64_t kFormatVersion = 1;
constexpr std::uint64_t kHostProcess = 1;
constexpr std::size_t kMostSpent = 16384;

const Clock::time_point kLoadTime = Clock::now();

Microseconds microseconds(Time time) { return static_cast<Microseconds>(time) / 1000; }

Members event_on(Track track, std::string_view phase, std::string_view name) {
  Members event;
  event.text("ph", phase).text("name", name);
  event.number("pid", track.process).number("tid", track.thread);
  return event;
}

Members event_at(TrackPosition position, std::string_view phase, std::string_view category,
                 std::string_view name) {
  Members event = event_on(position.track, phase, name);
  event.text("cat", category).time("ts", position.time);
  return event;
}

std::string name_of_this_thread() {
  if (!on_runtime_thread()) return thread_list::own_id() == getpid() ? "main thread" : "thread";
  std::array<char, 16> name{};
  pthread_getname_np(pthread_self(), name.data(), name.size());
  return name.data();
}

Members arguments_of(const Subject& subject, bool is_first_slice) {
  Members arguments;
  subject.describe(arguments, is_first_slice);
  if (subject.source != nullptr) arguments.include(subject.source->position);
  return arguments;
}

void add_to_account(const Slice& slice, Account& account) {
  const Subject& subject = *slice.subject;
  const Microseconds begin = microseconds(slice.begin);
  const Microseconds end = microseconds(slice.end);
  const Source* const source = subject.source;
  const Label line = source != nullptr && source->has_line ? source->label : kNoLabel;
  switch (subject.category) {
    case Category::start:
      return account.add(Use::start, begin, end);
    case Category::create:
      return account.add(Use::construct, begin, end, line);
    case Category::construct:
      return account.add(Use::construct, begin, end, source->label);
    case Category::wait:
      return account.add(use_of_wait(subject.name()), begin, end, line);
    case Category::host:
    case Category::order:
      return;
    default:
      break;
  }
  account.add(subject.category == Category::transfer ? Use::copy : Use::kernel, begin, end);
  if (subject.category != Category::foreign)
    account.add(Use::enqueued, microseconds(slice.enqueued), begin);
  if (const LaunchFacts* const launch = subject.launch())
    account.count_kernel(source->label, end - begin, *launch, slice.device_threads);
}

void print_summary(const Account& account, const std::set<std::string>& notes) {
  std::string text =
      concat(rank::line_prefix(), "summary of ", printable(program_invocation_short_name), '\n');
  for (const Table& table : tables_of(account, label_texts())) add_table(text, table, "");
  for (const std::string& note : notes) add_paragraph(text += '\n', "Note: ", note);
  std::fputs(text.c_str(), stderr);
}

}  // namespace

Time time_of(Clock::time_point moment) {
  return (moment - kLoadTime) / std::chrono::nanoseconds(1);
}

Log::Log() {
  if (options().summary) account_.emplace(0);
  if (!options().trace_file.empty()) file_.emplace(rank::own_file(options().trace_file));
  Members facts;
  facts.number("version", kFormatVersion).text("sluice", SLUICE_VERSION_TEXT);
  facts.text("program", program_invocation_short_name).flag("no_replay", !options().replay);
  if (const auto own = rank::in_job()) facts.number("rank", *own);
  describe("sluice_trace", facts);
  name_process(kHostProcess, "host");
  flush(0);
}

Track Log::track_of_this_thread() {
  static thread_local std::uint64_t thread = 0;
  if (thread == 0) {
    thread = static_cast<std::uint64_t>(thread_list::own_id());
    name_track({kHostProcess, thread}, name_of_this_thread());
  }
  return {kHostProcess, thread};
}

void Log::name_process(std::uint64_t process, std::string_view name) {
  write(event_on({process, 0}, "M", "process_name").object("args", Members().text("name", name)));
}

void Log::name_track(Track track, std::string_view name) {
  write(event_on(track, "M", "thread_name").object("args", Members().text("name", name)));
}

void Log::describe(std::string_view subject, const Members& facts) {
  write(event_on({kHostProcess, 0}, "M", subject).object("args", facts));
}

void Log::note(std::string text) {
  const std::lock_guard lock(mutex_);
  notes_.insert(std::move(text));
}

void Log::post(Slice slice) {
  std::array<std::shared_ptr<Subject>, 4> spent;  // A construct has seldom more slices.
  const std::lock_guard lock(posting_mutex_);
  for (auto each = spent.begin(); each != spent.end() && !spent_.empty(); ++each, spent_.pop_back())
    *each = std::move(spent_.back());
  posted_.push_back(std::move(slice));
  posted_count_.store(posted_.size(), std::memory_order_relaxed);
}

void Log::write_posted() {
  std::vector<Slice> slices;
  slices.reserve(posted());  // Or a thread of the program's would have to make it grow.
  {
    const std::lock_guard lock(posting_mutex_);
    slices.swap(posted_);
    posted_count_.store(0, std::memory_order_relaxed);
  }
  for (Slice& slice : slices) write(std::move(slice));
}

void Log::write(Slice slice) {
  const std::lock_guard lock(mutex_);
  if (file_) add_to_file(slice, *file_);
  if (account_) add_to_account(slice, *account_);
  slice.subject->has_slice = true;
  if (slice.subject.use_count() == 1) written_.push_back(std::move(slice.subject));
}

void Log::add_to_file(const Slice& slice, File& file) {
  const Subject& subject = *slice.subject;
  const std::string_view category = kCategoryNames.at(static_cast<std::size_t>(subject.category));
  Members arguments = arguments_of(subject, !subject.has_slice);
  arguments.flag("continued", subject.has_slice).flag("replayed", slice.is_replayed);
  Members event = event_at({slice.track, slice.begin}, "X", category, subject.name());
  file.add(event.time("dur", slice.end - slice.begin).object("args", arguments));

  // Arrows lead to a task's first work, and leave from its last, or from its creation if it has
  // none.
  const std::shared_ptr<Node>& node = subject.node;
  const bool is_work = subject.category >= Category::kernel || subject.category == Category::host;
  if (!node || (!is_work && subject.category != Category::create)) return;
  // Viewers tie an arrow to the slice around its end, which at a border may be the wrong one.
  const TrackPosition inside{slice.track, slice.begin + ((slice.end - slice.begin) / 2)};
  if (is_work || !node->anchor_->last_slice) node->anchor_->last_slice = inside;
  if (is_work && !node->after_.empty() && !std::exchange(node->has_arrows_, true))
    arrows_.push_back({node, inside});
}

void Log::write_unfinished(const Subject& work, TrackPosition enqueued) {
  write(event_at(enqueued, "i", "unfinished", work.name())
            .text("s", "t")
            .object("args", arguments_of(work, true)));
}

std::vector<Log::ArrowHead> Log::take_arrows(bool takes_all) {
  const std::lock_guard lock(mutex_);
  const auto ready = std::ranges::partition(arrows_, [&](const ArrowHead& arrow) {
    return !takes_all && !arrow.node->predecessors_end();
  });
  std::vector<ArrowHead> taken(ready.begin(), ready.end());
  arrows_.erase(ready.begin(), ready.end());
  return taken;
}

void Log::draw(const std::vector<ArrowHead>& arrows) {
  for (const auto& [node, head] : arrows) {
    const std::lock_guard lock(mutex_);
    for (const auto& predecessor : node->after_) {
      const std::optional<TrackPosition>& tail = predecessor->last_slice;
      if (!tail || !file_) continue;
      file_->add(event_at(*tail, "s", "depend", "depend").number("id", ++last_arrow_));
      file_->add(event_at(head, "f", "depend", "depend").number("id", last_arrow_).text("bp", "e"));
    }
  }
}

void Log::flush(Time complete_until) {
  const std::lock_guard lock(mutex_);
  if (file_) file_->flush();
  if (account_) account_->fold_some(microseconds(complete_until));
  {
    const std::lock_guard posting(posting_mutex_);
    if (spent_.size() < kMostSpent) std::ranges::move(written_, std::back_inserter(spent_));
  }
  written_.clear();
}

void Log::close(bool after_error) {
  const Time end = now();
  write(event_on({kHostProcess, 0}, "M", "sluice_end")
            .time("ts", end)
            .object("args", Members().flag("error", after_error)));
  const std::lock_guard lock(mutex_);
  if (file_) file_->close();
  if (!account_) return;
  account_->finish(microseconds(end));
  if (!after_error) std::fflush(stdout);  // A thread that is dying may hold its lock.
  print_summary(*account_, notes_);
}

void Log::write(const Members& event) {
  const std::lock_guard lock(mutex_);
  if (file_) file_->add(event);
}

}  // namespace sluice::trace
