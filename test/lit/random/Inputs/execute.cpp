#include <omp.h>
#include <sluice/sluice.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <span>
#include <string_view>
#include <thread>

#include "program.h"
#include "test.h"

namespace {

using Kind = Step::Kind;

#pragma omp begin declare target
// A GPU has no SLUICE_SHUFFLE, so there the kernels themselves take a random time.
void dawdle([[maybe_unused]] Word salt) {
#ifdef __NVPTX__
  if (salt % 4 == 0) pause_us(salt % 1000);
#endif
}

void mix_into(Word* c, const Word* a, const Word* b, int words, Word salt) {
  dawdle(salt);
  for (int i = 0; i < words; i = next_word(i)) c[i] = mix(a[i], b[i], c[i], salt);
}

void add_to(Word* c, int words, Word salt) {
  dawdle(salt);
  for (int i = 0; i < words; i = next_word(i)) c[i] += salt;
}
#pragma omp end declare target

struct Prefix {
  Word* data;
};
#pragma omp declare mapper(Prefix prefix) map(prefix, prefix.data[0 : prefix_words(prefix.data)])

// What depend clauses name for each cell, and the same as depend objects.
char token[kCells];
omp_depend_t writing[kCells];

/// What all threads of a run share.
struct Memory {
  int words = 0;
  int devices = 0;
  std::array<std::vector<Word>, kCells> cells;
  std::array<std::vector<Word*>, kCells> twins;  // By device.
  std::array<Prefix, kCells> prefixes{};
  std::atomic<int> failures{0};

  void check(std::span<const Step::Check> checks, const char* where) {
    for (const auto& [cell, wanted] : checks) {
      if (digest(cells[cell].data(), words) == wanted) continue;
      std::fprintf(stderr, "cell %d is wrong after %s\n", cell, where);
      ++failures;
    }
  }
};

struct ForeignWork {
  Memory* memory;
  const Step* step;

  static void run(void* self) {
    const auto [memory, step] = *static_cast<ForeignWork*>(self);
    delete static_cast<ForeignWork*>(self);
    const auto &a = memory->cells[step->a], &b = memory->cells[step->b];
    auto& c = memory->cells[step->c];
    for (int i = 0; i < memory->words; i = next_word(i)) c[i] = mix(a[i], b[i], c[i], step->salt);
  }
};

/// One thread's part of a phase. Tasks take a copy.
struct Runner {
  Memory* memory;
  int first_cell;
  omp_interop_t object;
  char* relay;

  void run(const std::vector<Step>& steps) const {
    for (const Step& step : steps) {
      if (step.kind <= Kind::foreign_work) {
        mix_cells(step);
      } else if (step.kind <= Kind::region_in_set) {
        change_cell(step);
      } else if (step.kind <= Kind::update_from) {
        move_cell(step);
      } else if (step.kind <= Kind::copy_between_twins) {
        copy_twin(step);
      } else {
        join(step);
      }
    }
  }

  void mix_cells(const Step& step) const;
  void change_cell(const Step& step) const;
  void move_cell(const Step& step) const;
  void copy_twin(const Step& step) const;
  void join(const Step& step) const;
};

// NOLINTBEGIN(bugprone-branch-clone): the cases differ in their directives.
#define IN_ORDER depend(in : token[step.a], token[step.b]) depend(inout : token[step.c])
#define MIX mix_into(c, a, b, words, salt)
#define MIXING_REGION(...)                                                                 \
  {                                                                                        \
    OMP(target device(device) map(to : a [0:words], b [0:words]) map(tofrom : c [0:words]) \
            __VA_ARGS__)                                                                   \
    MIX;                                                                                   \
  }
#define OMP(...) EXPANDED_PRAGMA(omp __VA_ARGS__)
#define EXPANDED_PRAGMA(...) _Pragma(#__VA_ARGS__)

void Runner::mix_cells(const Step& step) const {
  const Word *a = memory->cells[step.a].data(), *b = memory->cells[step.b].data();
  Word* c = memory->cells[step.c].data();
  const int words = memory->words, device = step.device;
  const Word salt = step.salt;
  switch (step.kind) {
    case Kind::region:
      MIXING_REGION(nowait depend(in : token[step.forgets_a ? step.b : step.a], token[step.b])
                        depend(inout : token[step.c]))
      break;
    case Kind::region_by_iterator: {
      const int read[] = {step.a, step.b};
      MIXING_REGION(nowait depend(iterator(k = 0 : 2), in : token[read[k]])
                        depend(out : token[step.c]))
      break;
    }
    case Kind::region_by_depobj: {
      omp_depend_t writes = writing[step.c];
      MIXING_REGION(nowait depend(in : token[step.a], token[step.b]) depend(depobj : writes))
      break;
    }
    case Kind::region_after_all_memory:
      MIXING_REGION(nowait depend(inout : omp_all_memory))
      break;
    case Kind::region_behind_relay: {
#pragma omp taskwait nowait depend(in : token[step.a], token[step.b]) depend(inout : relay[0])
      MIXING_REGION(nowait depend(inout : relay[0], token[step.c]))
#pragma omp taskwait nowait depend(in : token[step.a], token[step.b]) depend(inout : relay[0])
      break;
    }
    case Kind::blocking_region:
      MIXING_REGION(IN_ORDER)
      break;
    case Kind::timed_region: {
      constexpr long kPauseUs = 500;
      const double start = omp_get_wtime();
#pragma omp target device(device) IN_ORDER map(to : a[0 : words], b[0 : words]) \
    map(tofrom : c[0 : words])
      pause_us(kPauseUs), MIX;
      EXPECT(omp_get_wtime() - start >= kPauseUs * 0.9e-6);
      break;
    }
    case Kind::region_on_host:
      MIXING_REGION(nowait IN_ORDER if (false))
      break;
    case Kind::region_in_final_task:
#pragma omp task final(true) IN_ORDER
      MIXING_REGION(nowait)
      break;
    case Kind::host_task:
#pragma omp task IN_ORDER
      MIX;
      break;
    case Kind::untied_host_task:
#pragma omp task untied IN_ORDER
    {
#pragma omp taskyield
      MIX;
    } break;
    case Kind::undeferred_host_task:
#pragma omp task if (false) IN_ORDER
      MIX;
      break;
    case Kind::detached_host_task: {
      auto event = static_cast<omp_event_handle_t>(0);
#pragma omp task detach(event) IN_ORDER
      MIX;
      run(step.body);
      omp_fulfill_event(event);
      break;
    }
    default: {
      omp_interop_t stream = object;
#pragma omp interop use(stream) nowait IN_ORDER
      EXPECT(sluice_enqueue_host_function(stream, ForeignWork::run,
                                          new ForeignWork{memory, &step}) == SLUICE_SUCCESS);
#pragma omp interop use(stream) nowait IN_ORDER
    }
  }
}

void Runner::change_cell(const Step& step) const {
  const Word* a = memory->cells[step.a].data();
  Word* c = memory->cells[step.c].data();
  const int words = memory->words, device = step.device;
  const Word salt = step.salt;
  switch (step.kind) {
    case Kind::region_on_prefix: {
      Prefix* prefix = &memory->prefixes[step.c];
#pragma omp target nowait device(device) depend(inout : token[step.c]) map(tofrom : prefix[0 : 1])
      add_to(prefix->data, prefix_words(prefix->data), salt);
      break;
    }
    case Kind::region_on_twin: {
      Word* twin = memory->twins[step.c][device];
      if (step.nowait) {
#pragma omp target nowait device(device) IN_ORDER map(to : a[0 : words]) is_device_ptr(twin)
        mix_into(twin, a, a, words, salt);
      } else {
#pragma omp target device(device) IN_ORDER map(to : a[0 : words]) is_device_ptr(twin)
        mix_into(twin, a, a, words, salt);
      }
      break;
    }
    case Kind::region_in_mutex:
#pragma omp target nowait device(device) depend(mutexinoutset : token[step.c]) \
    map(tofrom : c[0 : words])
      add_to(c, words, salt);
      break;
    case Kind::host_task_in_mutex:
#pragma omp task depend(mutexinoutset : token[step.c])
      add_to(c, words, salt);
      break;
    default:
#pragma omp target nowait device(device) depend(inoutset : token[step.c]) map(tofrom : c[0 : words])
    {
      dawdle(salt);
      for (int i = 0; i < words; i = next_word(i))
        __atomic_fetch_add(&c[i], salt, __ATOMIC_RELAXED);
    }
  }
}

#define DATA_CONSTRUCT(...)                                                     \
  if (step.nowait) {                                                            \
    OMP(target __VA_ARGS__ device(device) depend(inout : token[step.c]) nowait) \
  } else {                                                                      \
    OMP(target __VA_ARGS__ device(device) depend(inout : token[step.c]))        \
  }

void Runner::move_cell(const Step& step) const {
  [[maybe_unused]] Word* c = memory->cells[step.c].data();
  [[maybe_unused]] const int words = memory->words, device = step.device;
  switch (step.kind) {
    case Kind::enter:
      DATA_CONSTRUCT(enter data map(to : c [0:words]))
      break;
    case Kind::exit:
      DATA_CONSTRUCT(exit data map(from : c [0:words]))
      break;
    case Kind::release:
      DATA_CONSTRUCT(exit data map(release : c [0:words]))
      break;
    case Kind::update_to:
      DATA_CONSTRUCT(update to(c [0:words]))
      break;
    default:
      DATA_CONSTRUCT(update from(c [0:words]))
  }
}

// NOLINTEND(bugprone-branch-clone)

void Runner::copy_twin(const Step& step) const {
  struct End {
    Word* words;
    int device;
  };
  const auto twin_on = [&](int device) { return End{memory->twins[step.c][device], device}; };
  const End host{memory->cells[step.c].data(), omp_get_initial_device()};
  const End from = step.kind == Kind::copy_to_twin ? host : twin_on(step.device);
  End to = step.kind == Kind::copy_from_twin ? host : twin_on(step.device);
  if (step.kind == Kind::copy_between_twins) to = twin_on((step.device + 1) % memory->devices);
  const std::size_t bytes = memory->words * sizeof(Word);
  if (!step.nowait) {
#pragma omp taskwait depend(inout : token[step.c])
    EXPECT(omp_target_memcpy(to.words, from.words, bytes, 0, 0, to.device, from.device) == 0);
    return;
  }
  omp_depend_t writes = writing[step.c];
  EXPECT(omp_target_memcpy_async(to.words, from.words, bytes, 0, 0, to.device, from.device, 1,
                                 &writes) == 0);
}

#define ALL_CELLS depend(iterator(k = 0 : kCellsPerThread), inout : token[first_cell + k])

void Runner::join(const Step& step) const {
  const Runner runner = *this;
  const Step* const own = &step;
  switch (step.kind) {
    case Kind::taskwait: {
#pragma omp taskwait
      return memory->check(step.checks, "taskwait");
    }
    case Kind::taskwait_for_cell: {
#pragma omp taskwait depend(in : token[step.c])
      return memory->check(step.checks, "taskwait depend");
    }
    case Kind::taskgroup:
#pragma omp taskgroup
    {
#pragma omp taskwait nowait ALL_CELLS
      run(step.body);
    }
      return memory->check(step.checks, "a taskgroup");
    case Kind::task_that_waits:
#pragma omp task ALL_CELLS firstprivate(runner, own)
    {
      runner.run(own->body);
#pragma omp taskwait
      runner.memory->check(own->checks, "a child's taskwait");
    }
      return;
    case Kind::task_that_does_not:
#pragma omp taskgroup
#pragma omp task ALL_CELLS firstprivate(runner, own)
      runner.run(own->body);
      return memory->check(step.checks, "a taskgroup with grandchildren");
    default: {
#pragma omp taskwait ALL_CELLS
#pragma omp taskloop grainsize(1) firstprivate(runner, own)
      for (int k = 0; k < kCellsPerThread; ++k) {
        Word* c = runner.memory->cells[runner.first_cell + k].data();
        const int words = runner.memory->words;
        const Word salt = own->salt;
#pragma omp target nowait device(own->device) map(tofrom : c[0 : words])
        add_to(c, words, salt);
      }
      return memory->check(step.checks, "a taskloop");
    }
  }
}

class Execution {
 public:
  Execution(const Program& program, int devices) : style_(program.style) {
    memory_.words = program.words;
    memory_.devices = devices;
    const std::size_t bytes = program.words * sizeof(Word);
    for (int cell = 0; cell < kCells; ++cell) {
      for (int i = 0; i < program.words; ++i) memory_.cells[cell].push_back(initial_word(cell, i));
      memory_.prefixes[cell].data = memory_.cells[cell].data();
      for (int device = 0; device < devices; ++device) {
        void* const twin = omp_target_memset(omp_target_alloc(bytes, device), 0, bytes, device);
        EXPECT(twin != nullptr);
        memory_.twins[cell].push_back(static_cast<Word*>(twin));
      }
    }
    if (style_ == Style::blocking) return;
    for (omp_interop_t& each : objects_) {
      omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
      each = object;
    }
  }

  ~Execution() {
    for (omp_interop_t object : objects_) {
      if (object == omp_interop_none) continue;
#pragma omp interop destroy(object)
    }
    for (const auto& twins : memory_.twins) {
      for (int device = 0; device < memory_.devices; ++device)
        omp_target_free(twins[device], device);
    }
  }

  int run(const Program& program) {
    for (const Phase* phase = program.phases.data(); phase != std::to_address(program.phases.end());
         ++phase) {
      const int threads = static_cast<int>(phase->parts.size());
      if (phase->end == Phase::End::taskwait) {
        for (int thread = 0; thread < threads; ++thread) run_part(*phase, thread);
#pragma omp taskwait
      } else if (phase->end == Phase::End::posix_threads) {
        std::vector<std::jthread> started(threads);
        for (int thread = 0; thread < threads; ++thread) {
          started[thread] = std::jthread([=, this] { run_part(*phase, thread); });
        }
      } else {
        phase = run_in_team(phase);
      }
    }
    memory_.check(program.checks, "the last phase");
    return memory_.failures;
  }

 private:
  /// Returns the last phase of the team.
  const Phase* run_in_team(const Phase* first) {
    const Phase* last = first;
    while (last->end == Phase::End::barrier) ++last;
#pragma omp parallel num_threads(first->parts.size())
    for (const Phase* phase = first; phase <= last; ++phase) {
      EXPECT(omp_get_num_threads() == static_cast<int>(phase->parts.size()));
      run_part(*phase, omp_get_thread_num());
      if (phase != last) {
#pragma omp barrier
      }
    }
    return last;
  }

  void run_part(const Phase& phase, int thread) {
    const Phase::Part& part = phase.parts[thread];
    memory_.check(part.checks, "the end of a phase");
    // A thread runs ahead only once it has been alone for a while.
    for (int turn = 0; style_ == Style::blocking && turn < 1030 && !omp_in_parallel(); ++turn) {
#pragma omp target update to(turn)
    }
    Runner{&memory_, part.first_cell, objects_[thread], &relays_[thread]}.run(part.steps);
  }

  const Style style_;
  Memory memory_;
  std::array<omp_interop_t, kMostThreads> objects_{};
  std::array<char, kMostThreads> relays_{};
};

}  // namespace

int main(int argc, char** argv) {
  const std::string_view word = argc == 4 ? argv[3] : "";
  Style style = word == "racy" ? Style::racy : Style::deferred;
  if (word == "blocking") style = Style::blocking;
  if (argc != 3 && style == Style::deferred)
    return std::fprintf(stderr, "usage: %s FIRST_SEED PROGRAMS [blocking|racy]\n", argv[0]), 2;
  const auto first = static_cast<unsigned>(std::strtoul(argv[1], nullptr, 10));
  const auto count = static_cast<unsigned>(std::strtoul(argv[2], nullptr, 10));
  const int devices = std::min(omp_get_num_devices(), 3);
  EXPECT(devices > 0);
  for (int cell = 0; cell < kCells; ++cell) {
    omp_depend_t object = nullptr;
#pragma omp depobj(object) depend(inout : token[cell])
    writing[cell] = object;
  }
  for (unsigned seed = first, done = 0; done < count; ++seed) {
    const Program program = generate(seed, devices, style);
    if (style == Style::racy && !program.has_race) continue;
    ++done;
    if (Execution(program, devices).run(program) > 0)
      return std::fprintf(stderr, "seed %u failed\n", seed), 1;
  }
  std::printf("%u programs gave the sequential result\n", count);
}
