#include "trace/log.h"

#include <pthread.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

#include "support/rank.h"
#include "support/text.h"
#include "support/thread.h"
#include "support/thread_list.h"

namespace sluice::trace {
namespace {

constexpr std::uint64_t kFormatVersion = 1;
constexpr std::uint64_t kHostProcess = 1;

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

}  // namespace

Members source_of(const Site& site) {
  const SourcePosition position = site.position();
  Members members;
  members.text("file", position.file).text("function", position.function);
  if (position.line > 0) members.number("line", position.line);
  return members;
}

Log::Log(const std::filesystem::path& path) : file_(path) {
  Members facts;
  facts.number("version", kFormatVersion).text("sluice", SLUICE_VERSION_TEXT);
  facts.text("program", program_invocation_short_name);
  if (const auto own = rank::in_job()) facts.number("rank", *own);
  describe("sluice_trace", facts);
  name_process(kHostProcess, "host");
  flush();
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

void Log::add(const Slice& slice, const Members& arguments, const std::shared_ptr<Node>& node,
              Role role) {
  Members event = event_at({slice.track, slice.begin}, "X", slice.category, slice.name);
  event.time("dur", slice.end - slice.begin).object("args", arguments);
  const std::lock_guard lock(mutex_);
  file_.add(event);
  if (!node) return;
  // Viewers tie an arrow to the slice around its end, which at a border may be the wrong one.
  const TrackPosition inside{slice.track, slice.begin + ((slice.end - slice.begin) / 2)};
  if (role == Role::work || !node->anchor_->last_slice) node->anchor_->last_slice = inside;
  if (role == Role::work && !node->after_.empty() && !std::exchange(node->has_arrows_, true))
    arrows_.push_back({node, inside});
}

void Log::add_unfinished(std::string_view name, TrackPosition enqueued, const Members& arguments) {
  write(event_at(enqueued, "i", "unfinished", name).text("s", "t").object("args", arguments));
}

std::vector<Log::ArrowHead> Log::take_arrows() {
  const std::lock_guard lock(mutex_);
  return std::exchange(arrows_, {});
}

void Log::draw(const std::vector<ArrowHead>& arrows) {
  for (const auto& [node, head] : arrows) {
    const std::lock_guard lock(mutex_);
    for (const auto& predecessor : node->after_) {
      const std::optional<TrackPosition>& tail = predecessor->last_slice;
      if (!tail) continue;
      file_.add(event_at(*tail, "s", "depend", "depend").number("id", ++last_arrow_));
      file_.add(event_at(head, "f", "depend", "depend").number("id", last_arrow_).text("bp", "e"));
    }
  }
}

void Log::flush() {
  const std::lock_guard lock(mutex_);
  file_.flush();
}

void Log::close(bool after_error) {
  Members last = event_on({kHostProcess, 0}, "M", "sluice_end");
  last.object("args", Members().flag("error", after_error));
  const std::lock_guard lock(mutex_);
  file_.add(last);
  file_.close();
}

void Log::write(const Members& event) {
  const std::lock_guard lock(mutex_);
  file_.add(event);
}

}  // namespace sluice::trace
