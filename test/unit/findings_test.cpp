// Each cause is found with its exact loss, and not found once a part of its evidence is gone.
#include <gtest/gtest.h>

#include "made_trace.h"

namespace sluice::report {
namespace {

constexpr int kMiB = 1 << 20;

/// "Title at place: times, loss" for each finding. Every pause of a made-up thread is host work, so
/// that cause is either the only one that is listed, or is left out.
std::string found_in(const MadeTrace& made, Microseconds least_loss = 0,
                     bool is_host_work = false) {
  const Run run = run_of(made.json());
  std::vector<Finding> findings = find_causes(run, find_queueing(run), least_loss);
  std::erase_if(findings, [&](const Finding& each) {
    return (each.cause == Cause::host_work) != is_host_work;
  });
  const Summary summary = summarize(run, {}, findings, 0);
  std::string text;
  for (std::size_t at = 0; at < findings.size(); ++at) {
    text += concat(at > 0 ? "; " : "", summary.advice[at].title, ": ", findings[at].times, ", ",
                   static_cast<long>(findings[at].loss));
  }
  return text;
}

const Made kFirst{.task = 1, .line = 10, .end = 300, .data = 1};
const Made kUnrelated{.task = 9, .line = 90, .end = 250, .data = 9, .thread = 9, .queue = 9};
const char* const kHidden = R"(,"hidden_data":true)";

TEST(Findings, NeedlessDependence) {
  const auto after_first = [](const Made& second) {
    return MadeTrace().deferred(kFirst).deferred(second);
  };
  const Made second{2, 20, 1, 300, 500, 2, "1"};
  EXPECT_EQ(found_in(after_first(second)), "Needless dependence at a.c:20: 1, 200");
  EXPECT_EQ(found_in(after_first(second).deferred(kUnrelated)),
            "Needless dependence at a.c:20: 1, 50");
  EXPECT_EQ(found_in(after_first({2, 20, 1, 300, 500, 1, "1"})), "");
  EXPECT_EQ(found_in(after_first({2, 20, 1, 300, 500, 0, "1"})), "");
  EXPECT_EQ(found_in(after_first({2, 20, 1, 300, 500, 2, "1", kHidden})), "");
  EXPECT_EQ(found_in(after_first({2, 20, 300, 300, 500, 2, "1"})), "");  // Made too late to wait.

  MadeTrace with_host_task = after_first({2, 20, 2, 300, 500, 2, "1,3"});
  with_host_task.create({.task = 3, .met = 1}, "host task");
  with_host_task.slice("host", "host task", 1, 2, 5, 290, R"("task":3)");
  EXPECT_EQ(found_in(with_host_task), "Needless dependence at a.c:20: 1, 10");

  MadeTrace fan = after_first(second);
  fan.deferred({3, 20, 2, 300, 500, 3, "1", "", 1, 2});
  EXPECT_EQ(found_in(fan), "Needless dependence at a.c:20: 2, 200");
}

TEST(Findings, OrderThatBoundsMemoryIsNeeded) {
  const auto followed_by = [](std::string_view name) {
    const Made second{2, 20, 1, 300, 500, 2, "1"};
    MadeTrace made;
    made.construct(kFirst, "target exit data", true).transfer(kFirst, "from", 1024, true);
    return found_in(made.construct(second, name, true).transfer(second, "to", 1024, true));
  };
  EXPECT_EQ(followed_by("target update"), "Needless dependence at a.c:20: 1, 200");
  EXPECT_EQ(followed_by("target enter data"), "");
}

TEST(Findings, OnlyWorkThatCouldRunTogetherCounts) {
  const auto chain_over = [](int arrays, std::string_view order) {
    MadeTrace made;
    for (int k = 0; k < 6; ++k) {
      Made task{k + 1, 10, k * 100, k * 100, (k + 1) * 100, 1 + (k % arrays)};
      if (order == "depend") {
        task.met = k;
        task.after = concat(k);
      }
      order == "blocking" ? made.blocking(task) : made.deferred(task);
      if (order == "taskwait") made.wait("taskwait", 11, task.met + 1, task.end);
    }
    return found_in(made);
  };
  // Making a task takes a microsecond, in which nothing waits.
  EXPECT_EQ(chain_over(6, "depend"), "Needless dependence at a.c:10: 5, 499");
  EXPECT_EQ(chain_over(2, "depend"), "Needless dependence at a.c:10: 3, 299");
  EXPECT_EQ(chain_over(6, "blocking"), "Region without nowait at a.c:10: 5, 500");
  EXPECT_EQ(chain_over(2, "blocking"), "Region without nowait at a.c:10: 3, 300");
  EXPECT_EQ(chain_over(6, "taskwait"), "Needless taskwait at a.c:11: 5, 495");
  EXPECT_EQ(chain_over(2, "taskwait"), "Needless taskwait at a.c:11: 3, 297");
}

TEST(Findings, NeedlessJoin) {
  const auto across = [](std::string_view join, int line, int end, int met, int data) {
    MadeTrace made;
    made.deferred(kFirst).wait(join, line, 1, end);
    return found_in(made.deferred({2, 20, met, met, met + 200, data}));
  };
  EXPECT_EQ(across("taskwait", 15, 300, 310, 2), "Needless taskwait at a.c:15: 1, 200");
  EXPECT_EQ(across("taskwait", 0, 300, 310, 2), "Needless taskwait before a.c:20: 1, 200");
  EXPECT_EQ(across("taskgroup", 15, 300, 310, 2),
            "Needless wait for the taskgroup at a.c:15: 1, 200");
  EXPECT_EQ(across("barrier", 15, 300, 310, 2), "");
  EXPECT_EQ(across("taskwait", 15, 300, 310, 1), "");
  EXPECT_EQ(across("taskwait", 15, 300, 5000, 2), "");   // The host worked in between.
  EXPECT_EQ(across("taskwait", 15, 5000, 5010, 2), "");  // It waited for a host task too.
}

TEST(Findings, RegionWithoutNowait) {
  const auto with_result = [](int bytes, int gap) {
    MadeTrace made;
    made.construct(kFirst, "target", false).work({1, 10, 0, 0, 290}, "kernel");
    if (bytes > 0) made.transfer({1, 10, 0, 290, 300, 1}, "from", bytes, true);
    return found_in(made.blocking({2, 20, 300 + gap, 300 + gap, 500 + gap, 2}));
  };
  const std::string finding = "Region without nowait at a.c:10: 1, 200";
  EXPECT_EQ(with_result(0, 900), finding);
  EXPECT_EQ(with_result(0, 5000), "");
  EXPECT_EQ(with_result(1024, 300), finding);
  EXPECT_EQ(with_result(1024, 900), "");  // The host may have read the array.
  EXPECT_EQ(with_result(8, 10), "");      // The next region may get the scalar by value.

  MadeTrace made;
  made.blocking(kFirst).blocking({2, 20, 300, 300, 500, 2, "", "", 1, 1, 1});
  EXPECT_EQ(found_in(made), finding);  // On another device.
  EXPECT_EQ(found_in(MadeTrace(made).blocking(kUnrelated)), "");
  EXPECT_EQ(found_in(made.blocking({3, 10, 600, 600, 700, 3, "", "", 2})), "");
}

/// Five constructs that each copy the same data for 100 microseconds.
MadeTrace copying_loop(int bytes, int gap, bool mapped, bool staged, int copies = 5) {
  MadeTrace made;
  for (int k = 0; k < copies; ++k) {
    const int begin = k * (100 + gap);
    const Made task{k + 1, 10, begin, begin, begin + 100, 1};
    made.construct(task, "target", false).transfer(task, "to", bytes, mapped, staged);
  }
  return made;
}

TEST(Findings, DataMappedAgain) {
  const std::string finding = "Data mapped again on every iteration at a.c:10: ";
  EXPECT_EQ(found_in(copying_loop(kMiB, 5, true, true)), finding + "4, 400");
  EXPECT_EQ(found_in(copying_loop(kMiB, 5, true, false, 2)), "");
  EXPECT_EQ(found_in(copying_loop(kMiB, 5, false, false)), "");
  EXPECT_EQ(found_in(copying_loop(8, 5, true, false)), "");
  // Time enough to refill a small buffer, but not a large one.
  EXPECT_EQ(found_in(copying_loop(kMiB, 100, true, false)), "");
  EXPECT_EQ(found_in(copying_loop(100 * kMiB, 100, true, false)), finding + "4, 400");

  MadeTrace refilled = copying_loop(kMiB, 5, true, false);
  refilled.slice("host", "host task", 1, 2, 101, 104, R"("task":9)");
  refilled.work({5, 10, 0, 600, 630}, "transfer", R"(,"continued":true)");
  EXPECT_EQ(found_in(refilled), finding + "3, 330");
}

TEST(Findings, PageableMemory) {
  EXPECT_EQ(found_in(copying_loop(kMiB, 5, false, true)), "Pageable memory at a.c:10: 3, 174");
  EXPECT_EQ(found_in(copying_loop(kMiB, 5, false, true, 3)), "");
  EXPECT_EQ(found_in(copying_loop(kMiB / 4, 5, false, true)), "");
}

TEST(Findings, CallThatHeldTheHost) {
  const auto calls = [](std::string_view held, const std::string& second_after) {
    MadeTrace made;
    made.create({1, 10, 0}, "interop");
    made.work({2, 10, 0, 1, 300}, "foreign", concat(R"(,"after":[1])", held));
    made.create({3, 12, 300, 0, 0, 0, "2"}, "interop");
    made.create({4, 20, 301, 0, 0, 0, second_after}, "interop");
    return found_in(made.work({5, 20, 0, 302, 502}, "foreign", R"(,"after":[4])"));
  };
  EXPECT_EQ(calls(R"(,"held_host":299)", ""),
            "Call that held the host after the interop construct at a.c:10: 1, 200");
  EXPECT_EQ(calls(R"(,"held_host":299)", "3"), "");
  EXPECT_EQ(calls("", ""), "");
}

TEST(Findings, BlockingCopy) {
  const auto before_region_on = [](int data) {
    const Made copy{.task = 1, .end = 300, .data = 1};
    MadeTrace made;
    made.construct(copy, "omp_target_memcpy", false).transfer(copy, "to", 1024, false);
    return found_in(made.deferred({2, 20, 300, 300, 500, data}));
  };
  EXPECT_EQ(before_region_on(2), "Blocking omp_target_memcpy before a.c:20: 1, 200");
  EXPECT_EQ(before_region_on(1), "");
}

TEST(Findings, AllQueuesBusy) {
  const auto one_queue = [](int default_queues, const std::string& after) {
    MadeTrace made;
    made.about("sluice_device", concat(R"("max_queues":1,"default_queues":)", default_queues));
    return made.deferred(kFirst).deferred(
        {2, 20, 1, 300, 500, 1, after, R"(,"shared_queue":true)"});
  };
  EXPECT_EQ(found_in(one_queue(16, "")), "All queues busy at a.c:20: 1, 200");
  EXPECT_EQ(found_in(one_queue(16, "1")), "");
  EXPECT_EQ(found_in(one_queue(1, "")), "");
  EXPECT_NE(text_of(one_queue(1, "").json()).find("; 1 ready task found all queues"),
            std::string::npos);
}

TEST(Findings, SlowPathIsShownWhateverItCosts) {
  MadeTrace made;
  made.about("sluice_slow_path", R"("reason":"why")").blocking(kFirst);
  EXPECT_EQ(found_in(made), "");
  made.deferred({2, 20, 300, 340, 400, 1}).deferred({3, 30, 301, 430, 500, 1});
  EXPECT_EQ(found_in(made, 1000), "Slow path at a.c:20: 2, 70");
}

TEST(Findings, EachPairOfLinesHasItsOwnLoss) {
  MadeTrace made;
  made.blocking({1, 10, 0, 0, 300, 1})
      .blocking({2, 20, 300, 300, 500, 2})
      .blocking({3, 40, 500, 500, 510, 2});
  made.blocking({4, 10, 510, 510, 810, 2}).blocking({5, 30, 810, 810, 910, 3});
  EXPECT_EQ(found_in(made),
            "Region without nowait at a.c:10: 1, 200; Region without nowait at a.c:10: 1, 100");
  EXPECT_NE(text_of(made.json()).find("The region at a.c:30 shares no data"), std::string::npos);
}

TEST(Findings, HostWorkThatLeavesTheDeviceIdle) {
  MadeTrace made;
  made.blocking(kFirst)
      .blocking({2, 20, 1300, 1300, 1400, 1})
      .blocking({3, 10, 1440, 1440, 1500, 1});
  made.blocking({4, 20, 2000, 2000, 2100, 1}).blocking({5, 30, 2200, 2200, 2300, 1});
  const std::string last = "Host work between a.c:20 and a.c:30: 1, 100";
  EXPECT_EQ(found_in(made, 0, true), "Host work between a.c:10 and a.c:20: 2, 1500; " + last);
  made.work({.task = 9, .begin = 0, .end = 2000, .queue = 9}, "kernel");
  EXPECT_EQ(found_in(made, 0, true), last);
}

/// Regions at two lines take 10 us each, of which their kernels take 2. `more` goes to each
/// construct.
MadeTrace tiny_regions(int count, const std::string& more, const char* of_kernel = "",
                       int kernel_time = 2) {
  MadeTrace made;
  for (int task = 1; task <= count; ++task) {
    const int met = task * (10 + kernel_time);
    const Made region{task, task % 3 == 0 ? 20 : 10, met, met + 8, met + 8 + kernel_time, 1, "",
                      more};
    made.construct(region, "target", false).work(region, "kernel", of_kernel);
  }
  return made;
}

bool says(const MadeTrace& made, std::string_view words) {
  std::string text;
  std::istringstream report(text_of(made.json()));
  for (std::string word; report >> word;) text += word + ' ';
  return text.find(words) != std::string::npos;
}

TEST(Findings, TinyRegionsThatWait) {
  const std::string foreign = R"(,"waited":"foreign_code","because":"libmpi.so calls dlsym")";
  EXPECT_EQ(found_in(tiny_regions(120, foreign)), "Tiny regions that wait at a.c:10: 120, 960");
  EXPECT_TRUE(says(tiny_regions(120, foreign),
                   "because libmpi.so calls dlsym. Remedy: Set SLUICE_RUN_AHEAD=always"));
  // Each line that fetches a result has to be mended by itself.
  EXPECT_EQ(
      found_in(tiny_regions(300, R"(,"waited":"results")")),
      "Tiny regions that wait at a.c:10: 200, 1600; Tiny regions that wait at a.c:20: 100, 800");
  EXPECT_TRUE(says(tiny_regions(120, R"(,"waited":"new reason")"), "because new reason."));
  EXPECT_EQ(found_in(tiny_regions(99, foreign)), "");
  EXPECT_EQ(found_in(tiny_regions(120, foreign, "", 50)), "");
  EXPECT_EQ(found_in(tiny_regions(120, "")), "");  // The first release's trace, with all its cost.
}

TEST(Findings, TinyRegionsThatAreNotReplayed) {
  const std::string ahead = R"(,"ahead":true)";
  EXPECT_EQ(found_in(tiny_regions(120, ahead)),
            "Tiny regions that are not replayed at a.c:10: 120, 960");
  EXPECT_EQ(found_in(tiny_regions(120, ahead, R"(,"replayed":true)")), "");
  EXPECT_TRUE(says(tiny_regions(120, ahead), "because no sequence"));
  EXPECT_TRUE(says(tiny_regions(120, ahead).about("sluice_events", R"("reason":"r")"),
                   "because the trace timed"));
  EXPECT_TRUE(
      says(tiny_regions(120, ahead).about("sluice_trace", R"("version":1,"no_replay":true)"),
           "because SLUICE_REPLAY=0"));
  MadeTrace timed = tiny_regions(120, ahead);
  MadeTrace updated = timed;
  for (const int time : {731, 1451}) {
    timed.slice("wait", "pending", 1, 1, time, time, "");
    const Made update{time, 70, time, time, time, 1, "", R"(,"waited":"results")"};
    updated.construct(update, "target update", false).transfer(update, "from", 8, false);
  }
  EXPECT_TRUE(says(timed, "because the loop reads a clock"));
  EXPECT_TRUE(says(updated, "because the loop waits for the device too often, at a.c:70."));
  const MadeTrace waited_itself = tiny_regions(120, R"(,"waited":"timed")");
  EXPECT_EQ(found_in(waited_itself), "Tiny regions that are not replayed at a.c:10: 120, 960");
  EXPECT_TRUE(says(waited_itself, "because the loop reads a clock"));
}

MadeTrace on_a_gpu(std::string_view launch, int time = 1000) {
  const Made region{.task = 1, .line = 10, .end = time, .data = 1};
  MadeTrace made;
  made.about("sluice_device", R"("device":0,"resident":200000)").construct(region, "target", false);
  return made.work(region, "kernel",
                   concat(R"(,"threads":100,"registers":40,"resident":100000,)", launch));
}

TEST(Findings, SlowReduction) {
  const auto reducing = [](std::string_view library, long iterations) {
    return on_a_gpu(
        concat(R"("teams":1000,"iterations":)", iterations, R"(,"reduction":")", library, '"'));
  };
  EXPECT_EQ(found_in(reducing("llvm", 1L << 30)), "Slow reduction at a.c:10: 1, 630");
  EXPECT_EQ(found_in(reducing("llvm", 1L << 20)), "Slow reduction at a.c:10: 1, 8");
  EXPECT_EQ(found_in(reducing("sluice", 1L << 30)), "");
  EXPECT_TRUE(says(reducing("llvm", 1), "1.00 ms 1 1.00 ms 1000 x 100 40 50% a.c:10"));
}

TEST(Findings, TooFewThreads) {
  const char* const few = R"("teams":25,"iterations":2500)";
  EXPECT_EQ(found_in(on_a_gpu(few)), "Too few threads at a.c:10: 1, 900");
  EXPECT_TRUE(says(on_a_gpu(few), "Remedy: Give it more iterations"));
  EXPECT_TRUE(says(on_a_gpu(R"("teams":25,"iterations":2501)"), "Remedy: Take out num_teams"));
  EXPECT_TRUE(says(on_a_gpu(R"("teams":1)"), "Remedy: Share its loop out"));
  EXPECT_EQ(found_in(on_a_gpu(R"("teams":250)")), "");
  EXPECT_EQ(found_in(on_a_gpu(few, 20)), "");
  EXPECT_EQ(found_in(on_a_gpu(few).work({.task = 9, .end = 950, .queue = 9}, "kernel")), "");
}

TEST(Findings, RegionsThatFillTheGpuGainNothingFromNowait) {
  const auto pair_of = [](const char* launch) {
    const Made second{2, 20, 1000, 1000, 1200, 2};
    return on_a_gpu(launch)
        .construct(second, "target", false)
        .work(second, "kernel", concat(R"(,"threads":100,"resident":100000,)", launch));
  };
  EXPECT_EQ(found_in(pair_of(R"("teams":500)")), "Region without nowait at a.c:10: 1, 200");
  EXPECT_EQ(found_in(pair_of(R"("teams":501)")), "");
}

TEST(Findings, GreatestLossComesFirstAndSmallOnesAreLeftOut) {
  MadeTrace made;
  made.deferred(kFirst).deferred({2, 20, 1, 300, 350, 2, "1"}).wait("barrier", 25, 2, 350);
  made.blocking({3, 30, 400, 400, 500, 3}).blocking({4, 40, 500, 500, 600, 4});
  const std::string greatest = "Region without nowait at a.c:30: 1, 100";
  EXPECT_EQ(found_in(made, 50), greatest + "; Needless dependence at a.c:20: 1, 50");
  EXPECT_EQ(found_in(made, 51), greatest);
}

}  // namespace
}  // namespace sluice::report
