#pragma once

#include <sstream>
#include <string>

#include "cli/report/summary.h"
#include "cli/report/text.h"
#include "support/text.h"

namespace sluice::report {

/// A task of a made-up program. Times are in microseconds.
struct Made {
  int task = 0;
  int line = 0;
  int met = 0;  // When its thread came to it.
  int begin = 0;
  int end = 0;
  int data = 0;  // Its address in KiB; 0 for none.
  std::string after = {};
  std::string more = {};  // Further arguments of its construct.
  int thread = 1;
  int queue = 1;
  int device = 0;
};

/// Writes a trace as the runtime would.
class MadeTrace {
 public:
  MadeTrace& about(std::string_view name, std::string_view arguments) {
    return event(concat(R"("ph":"M","name":")", name, R"(","args":{)", arguments, '}'));
  }

  MadeTrace& event(std::string_view members) {
    events_ += concat(",\n{", members, '}');
    return *this;
  }

  MadeTrace& slice(std::string_view category, std::string_view name, int process, int track,
                   int begin, int end, std::string_view arguments) {
    return event(concat(R"("ph":"X","cat":")", category, R"(","name":")", name, R"(","pid":)",
                        process, R"(,"tid":)", track, R"(,"ts":)", begin, R"(,"dur":)", end - begin,
                        R"(,"args":{)", arguments, '}'));
  }

  MadeTrace& create(const Made& made, std::string_view name) {
    return slice("create", name, 1, made.thread, made.met, made.met + 1,
                 concat(identity(made), R"(,"after":[)", made.after, ']'));
  }

  MadeTrace& construct(const Made& made, std::string_view name, bool nowait) {
    if (nowait) create(made, "target task");
    const std::string data =
        made.data == 0 ? "" : concat('[', made.data * 1024, ',', (made.data + 1) * 1024, ']');
    return slice("construct", name, 1, made.thread, made.met, nowait ? made.met + 1 : made.end,
                 concat(identity(made), R"(,"data":[)", data, ']',
                        nowait ? R"(,"nowait":true)" : "", made.more));
  }

  MadeTrace& work(const Made& made, std::string_view category, std::string_view arguments = "") {
    return slice(category, category, 2 + made.device, made.queue, made.begin, made.end,
                 concat(identity(made), arguments));
  }

  MadeTrace& deferred(const Made& made) {
    return construct(made, "target", true).work(made, "kernel");
  }
  MadeTrace& blocking(const Made& made) {
    return construct(made, "target", false).work(made, "kernel");
  }

  /// Of the variable `v`, at the address of the task's data.
  MadeTrace& transfer(const Made& made, std::string_view direction, int bytes, bool mapped,
                      bool staged = false) {
    return work(made, "transfer",
                concat(std::boolalpha, R"(,"direction":")", direction, R"(","bytes":)", bytes,
                       R"(,"staged":)", staged, R"(,"items":[{"variable":"v","address":)",
                       made.data * 1024, R"(,"bytes":)", bytes, R"(,"mapped":)", mapped, "}]"));
  }

  MadeTrace& wait(std::string_view name, int line, int begin, int end, int thread = 1) {
    return slice("wait", name, 1, thread, begin, end, concat(R"("file":"a.c","line":)", line));
  }

  [[nodiscard]] std::string json() const {
    return R"({"traceEvents":[
{"ph":"M","name":"sluice_trace","args":{"version":1,"program":"app"}})" +
           events_ + R"(,
{"ph":"M","name":"sluice_end"}
]})";
  }

 private:
  static std::string identity(const Made& made) {
    return concat(R"("task":)", made.task, R"(,"file":"a.c","line":)", made.line);
  }

  std::string events_;
};

inline Run run_of(const std::string& json) {
  std::istringstream text(json);
  return Run(read_trace(text));
}

inline std::string text_of(const std::string& json) {
  const Run run = run_of(json);
  const std::vector<Queueing> queueing = find_queueing(run);
  return to_text(summarize(run, queueing, find_causes(run, queueing, 0), 0));
}

}  // namespace sluice::report
