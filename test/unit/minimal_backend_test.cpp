// A back end needs no graphs, gates or libraries.
#include "device/submission.h"
#include "support.h"

namespace sluice::test {
namespace {

/// Overrides only what is not optional. Its queues note the kinds of their operations.
class MinimalBackend final : public backend::Backend {
 public:
  [[nodiscard]] const backend::Description& description() const override { return description_; }
  [[nodiscard]] unsigned fit(const backend::ElfImage& /*image*/) const override { return 0; }
  std::unique_ptr<backend::Module> load(const backend::ElfImage& /*image*/) override { return {}; }
  std::unique_ptr<backend::Queue> create_queue() override { return std::make_unique<Queue>(kinds); }
  std::unique_ptr<backend::Event> create_event(backend::Timing /*timing*/) override {
    return std::make_unique<Event>();
  }
  void* allocate(std::size_t bytes, backend::MemoryKind /*kind*/) override {
    return std::aligned_alloc(backend::kAlignment, backend::aligned(bytes));
  }
  void free(void* memory, backend::MemoryKind /*kind*/) noexcept override { std::free(memory); }
  std::size_t free_bytes(backend::MemoryKind /*kind*/) override { return 0; }
  std::optional<backend::KnownMemory> classify(const void* /*pointer*/) override { return {}; }
  bool try_pin(void* /*memory*/, std::size_t /*bytes*/) override { return false; }
  void unpin(void* /*memory*/) noexcept override {}

  std::string kinds;

 private:
  struct Event final : backend::Event {
    bool finished() override { return true; }
    void synchronize() override {}
    double seconds_since(backend::Event& /*other*/) override { return 0; }
  };
  struct Queue final : backend::Queue {
    explicit Queue(std::string& all) : noted(all) {}
    void submit(backend::Operation&& operation) override {
      noted += std::string_view("LCFH").at(operation.index());
    }
    void record(backend::Event& /*event*/) override {}
    void wait(backend::Event& /*event*/) override {}
    bool finished() override { return true; }
    void* native_handle() override { return this; }

    std::string& noted;
  };

  const backend::Description description_ = [] {
    backend::Description made;
    made.memory_bytes = std::size_t{1} << 30;
    made.max_queues = 1;
    return made;
  }();
};

class MinimalBackendTest : public testing::Test {
 protected:
  const std::string& kinds() { return static_cast<MinimalBackend&>(device_.backend()).kinds; }

  Device device_{std::make_unique<MinimalBackend>(), 0};
};

TEST_F(MinimalBackendTest, GetsEveryKindOfOperationInOrder) {
  int value = 0;
  Submission submission(device_, Submission::kDeferred);
  submission.enqueue(backend::Fill{&value, std::byte{0}, sizeof value});
  submission.upload_value(&value, &value, sizeof value);
  submission.launch_packed({}, {}, {}, {});
  submission.then_on_host([] {});
  submission.finish().wait();
  EXPECT_EQ(kinds(), "FCLH");
}

TEST_F(MinimalBackendTest, GetsALoopLaunchByLaunch) {
  constexpr std::size_t kSteps = 1000;
  Replay replay(Replay::Waits::for_any_construct);
  for (std::uint64_t serial = 1; serial <= kSteps; ++serial) {
    Submission submission(device_, Submission::kDeferred,
                          replay.begin(device_.replays(), {.serial = serial}, "kernel"));
    submission.offer_launches_to(replay);
    submission.launch_packed({}, {}, {}, {});
    submission.finish();
    EXPECT_FALSE(replay.end(submission.only_launched()));
  }
  EXPECT_EQ(kinds(), std::string(kSteps, 'L'));
}

TEST_F(MinimalBackendTest, RefusesAGate) {
  EXPECT_FALSE(device_.streams().acquire_exclusive()->try_close_gate(backend::GateNeed::urgent));
}

}  // namespace
}  // namespace sluice::test
