// Reading a trace, and the figures that follow from it.
#include <gtest/gtest.h>

#include "made_trace.h"
#include "support/error.h"
#include "support/wording.h"

namespace sluice::report {
namespace {

std::string refusal_of(const std::string& json) {
  try {
    run_of(json);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

testing::AssertionResult has(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no '" << part << "' in:\n" << text;
}

Microseconds critical_time_of(const MadeTrace& made) {
  return run_of(made.json()).graph.critical_time();
}

/// Task 1 copies in; 2 and 3 follow it, and half overlap; 4 follows both, and copies out.
MadeTrace diamond() {
  const Made in{.task = 1, .line = 10, .begin = 100, .end = 200, .data = 1};
  const Made out{4, 40, 6, 700, 1000, 1, "2,3"};
  MadeTrace made;
  made.about("sluice_device", R"("device":0,"model":"H100")");
  made.construct(in, "target update", true).transfer(in, "to", 2048, false);
  made.deferred({2, 20, 2, 200, 600, 1, "1"});
  made.deferred({.task = 3,
                 .line = 30,
                 .met = 4,
                 .begin = 500,
                 .end = 700,
                 .data = 1,
                 .after = "1",
                 .queue = 2});
  return made.construct(out, "target update", true).transfer(out, "from", 1024, false);
}

TEST(Report, GivesExactFigures) {
  EXPECT_EQ(text_of(diamond().json()), R"(Report on app

Where the time went: 1.00 ms in all
     Time  Share  Use
   500 us  50.0%  Kernels
   400 us  40.0%  Copies
  4.00 us   0.4%  Waiting for launches
     0 us   0.0%  Start-up
  96.0 us   9.6%  Host work

Host work: 96.0 us in which no device was busy
     Time  Share  Times  After   Before
  93.0 us   9.3%      1  a.c:40  the exit
  1.00 us   0.1%      1  a.c:10  a.c:20
  1.00 us   0.1%      1  a.c:20  a.c:30
  1.00 us   0.1%      1  a.c:30  a.c:40

Kernels: 600 us in 2 calls
    Time  Calls    Mean  Line    Function
  400 us      1  400 us  a.c:20  -
  200 us      1  200 us  a.c:30  -

Run            1.00 ms, from the first construct to the last work
Device 0 busy  900 us, 90% of the run (H100)
Overlap        1.11x reached, 1.25x allowed by the program's order

Critical path: 800 us of device work in 3 tasks
    Time  Share  Tasks  Line    Work
  400 us    50%      1  a.c:20  target
  300 us    38%      1  a.c:40  target update
  100 us    12%      1  a.c:10  target update

Transfers: 2, with 3.00 KiB
     Bytes  Copies  Direction    Line    Variable
  2.00 KiB       1  to device    a.c:10  v
  1.00 KiB       1  from device  a.c:40  v

No findings.
)");
}

TEST(Report, NamesAFunctionWithoutItsParameters) {
  EXPECT_EQ(without_parameters("void solve<float>(int, void (*)(int)) const"), "void solve<float>");
  EXPECT_EQ(without_parameters("Grid::operator()(int)"), "Grid::operator()");
  EXPECT_EQ(without_parameters("(anonymous namespace)::step"), "(anonymous namespace)::step");
  EXPECT_EQ(without_parameters("main"), "main");
}

TEST(Report, CountsAnInterruptedTransferOnce) {
  MadeTrace made = diamond();
  made.work({4, 40, 6, 1100, 1200}, "transfer", R"(,"direction":"from","continued":true)");
  EXPECT_TRUE(has(text_of(made.json()), "Transfers: 2, with 3.00 KiB"));
  EXPECT_EQ(critical_time_of(made), 900);
}

TEST(Report, OrdersTasksByTheirThreadsWaits) {
  const auto with_wait = [](std::string_view name, int end, int second_thread) {
    MadeTrace made;
    made.deferred({.task = 1, .end = 1000}).wait(name, 1, 1, end).wait("queue", 1, 0, 0, 2);
    return critical_time_of(made.deferred(
        {.task = 2, .met = 1100, .begin = 1100, .end = 1600, .thread = second_thread}));
  };
  EXPECT_EQ(with_wait("taskwait", 1000, 1), 1500);
  EXPECT_EQ(with_wait("taskgroup", 1000, 1), 1500);
  EXPECT_EQ(with_wait("taskgroup", 500, 1), 1000);  // It cannot have waited for the task.
  EXPECT_EQ(with_wait("queue", 1000, 1), 1000);
  EXPECT_EQ(with_wait("taskwait", 1000, 2), 1000);
  EXPECT_EQ(with_wait("barrier", 1000, 2), 1500);
}

TEST(Report, OrdersTasksByBlockingConstructsAndTheirDependences) {
  MadeTrace made;
  made.deferred({.task = 1, .end = 100}).deferred({.task = 2, .met = 1, .end = 30, .queue = 2});
  made.slice("wait", "depend", 1, 1, 2, 30, R"("after":[2])");
  made.blocking({.task = 3, .met = 30, .begin = 30, .end = 90, .queue = 2});
  EXPECT_EQ(critical_time_of(made), 100);
  made.blocking({.task = 4, .met = 90, .begin = 90, .end = 120, .queue = 2});
  EXPECT_EQ(critical_time_of(made), 120);
  // A team that is forked later.
  made.blocking({.task = 5, .met = 130, .begin = 130, .end = 140, .thread = 2});
  made.blocking({.task = 6, .met = 130, .begin = 140, .end = 160, .thread = 3});
  EXPECT_EQ(critical_time_of(made), 140);
}

TEST(Report, ReadsATraceThatIsCutOffAtAnyByte) {
  const Made made{1, 10, 0, 5, 100, 1, "7", R"(,"function":"é\u00e9","x":[-1.5e1,null])"};
  const std::string json =
      MadeTrace().construct(made, "target", true).transfer(made, "to", 8, true).json();
  const std::size_t end_of_header = json.find("}}") + 2;
  std::size_t slices = 0;
  for (std::size_t length = 1; length < json.size(); ++length) {
    const std::string part = json.substr(0, length);
    if (length < end_of_header) {
      EXPECT_TRUE(has(refusal_of(part), "cut off"));
      continue;
    }
    if (part.ends_with("}}") && part.substr(part.rfind('\n')).starts_with("\n{\"ph\":\"X"))
      ++slices;
    EXPECT_EQ(run_of(part).trace.slices.size(), slices);
    const bool has_end = part.find("sluice_end\"}") != std::string::npos;
    EXPECT_NE(bool(has(text_of(part), "The trace is cut off")), has_end);
  }
  EXPECT_EQ(slices, 3U);
}

TEST(Report, NamesTheWorkThatAnErrorLeftUnfinished) {
  MadeTrace made;
  made.construct({.task = 1, .line = 7}, "target", true);
  made.event(R"("ph":"i","cat":"unfinished","name":"copy","pid":2,"ts":1,"args":{"task":1})");
  std::string json = made.json();
  json.insert(json.rfind("}\n]"), R"(,"args":{"error":true})");
  EXPECT_TRUE(
      has(text_of(json),
          "Note: The program ended in an error.\nNote: Not seen to finish: copy at a.c:7."));
}

TEST(Report, PassesOverWhatItDoesNotKnow) {
  MadeTrace made = diamond();
  made.event(R"("ph":"X","cat":"later","ts":"soon","args":[1,{"after":null}])");
  made.event(R"("ph":"C","name":7)").about("sluice_later", R"("version":"x")");
  made.about("thread_sort_index", "");
  EXPECT_EQ(text_of(made.json()), text_of(diamond().json()));
  EXPECT_EQ(critical_time_of(MadeTrace().deferred({.task = 2, .end = 5, .after = "1,99"})), 5);
}

TEST(Report, ReadsReformattedJson) {
  const Trace trace = run_of(
                          "\xef\xbb\xbf{\"other\": [{\"ph\": 1}],\r\n \"traceEvents\" : [\r\n"
                          R"(
      {"args": {"bytes": 1e6, "task": 1.0, "new": {"bytes": "x"}}, "cat": "transfer",
       "dur": 2.5, "ph": "X", "pid": 2, "ts": -1},
      {"args": {"version": 1}, "name": "sluice_trace", "ph": "M"}]})")
                          .trace;
  ASSERT_EQ(trace.slices.size(), 1U);
  EXPECT_EQ(trace.slices[0].bytes, 1000000U);
  EXPECT_EQ(trace.duration(), 2.5);
}

TEST(Report, NamesWhatIsWrongWithItsInput) {
  const auto with_kernel = [](std::string_view members) {
    return MadeTrace().event(concat(R"("ph":"X","cat":"kernel",)", members)).json();
  };
  const auto with_arguments = [](std::string_view arguments) {
    return MadeTrace().slice("kernel", "k", 2, 1, 0, 1, arguments).json();
  };
  const std::pair<std::string, const char*> cases[] = {
      {"", "it is empty"},
      {"time,name\n1,a\n", "it is not JSON in UTF-8: parse error at line 1, column 2"},
      {"[1, 2]", "not a trace that Sluice wrote"},
      {R"({"traceEvents":[{"ph":"X","cat":"kernel","pid":"GPU"}]})", "not a trace that Sluice"},
      {R"([{"ph":"M","name":"sluice_trace","args":{"version":2,"rank":"x"}}])", "has version 2"},
      {R"([{"ph":"M","name":"sluice_trace"}])", "event 1: 'version' must be 1 or more"},
      {MadeTrace().json() + "{}\n", "it is damaged: parse error at line 4"},
      {with_kernel(R"("pid":2,"ts":1)"), "event 2: 'dur' is missing"},
      {with_kernel(R"("pid":2,"ts":"1","dur":1)"), "'ts' must be a number"},
      {with_kernel(R"("pid":2,"ts":1e300,"dur":1)"), "'ts' must be within"},
      {with_kernel(R"("pid":2,"ts":1e999,"dur":1)"), "number overflow"},
      {with_kernel(R"("pid":2,"ts":1,"dur":-1)"), "'dur' must be 0 or more"},
      {with_kernel(R"("pid":1,"ts":1,"dur":1)"), "a 'kernel' slice cannot have 'pid' 1"},
      {with_arguments(R"("task":-1)"), "'task' must be a whole number"},
      {with_arguments(R"("bytes":18446744073709551616)"), "'bytes' must be a whole number"},
      {with_arguments(R"("after":3)"), "'after' must be an array"},
      {with_arguments(R"("data":[[2,1]])"), "'data[]' must be [begin, end]"},
      {with_arguments(R"("items":[3])"), "'items[]' must be an object"},
      {with_arguments(R"("staged":1)"), "'staged' must be true or false"},
      {with_arguments(R"("task":1,"after":[1])"), "task 1 is in a cycle"},
      {MadeTrace().deferred({.task = 1, .after = "2"}).deferred({.task = 2, .after = "1"}).json(),
       "is in a cycle of dependences"},
  };
  for (const auto& [json, cause] : cases) EXPECT_TRUE(has(refusal_of(json), cause)) << json;
}

TEST(Report, SpellsOutControlCharacters) {
  EXPECT_EQ(printable("a\x1b[2J\n\x7f\xc2\x9b\xe2\x80\xae é€"),
            R"(a\x1b[2J\x0a\x7f\xc2\x9b\xe2\x80\xae é€)");
  MadeTrace made;
  made.about("sluice_slow_path", R"("reason":"\u001b[0m")");
  EXPECT_TRUE(has(text_of(made.json()), R"(slow path (\x1b[0m))"));
}

TEST(Report, NamesFoldersOnlyWhereFilesClash) {
  Trace trace;
  trace.places = {{}, {"/x/a.c", "f", 1}, {"/x/b.c", "f", 2}, {"/y/b.c", "f", 3}, {"", "f", 4}};
  const std::vector<std::string> names{"an unknown line", "a.c:1", "/x/b.c:2", "/y/b.c:3",
                                       "line 4 of f"};
  EXPECT_EQ(name_places(trace.places), names);
}

}  // namespace
}  // namespace sluice::report
