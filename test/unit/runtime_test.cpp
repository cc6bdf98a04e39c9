#include "runtime/runtime.h"

#include "support.h"

namespace sluice::test {
namespace {

struct CountingFrontEnd final : FrontEnd {
  int default_device() override { return 0; }
  void set_initial_default_device(int /*device*/) override {}
  void devices_chosen() override { ++choices; }
  void connect_tool(int /*device_count*/) override {}
  void wait_for_main_thread() override { ++waits; }

  int choices = 0;
  int waits = 0;
};

class RuntimeTest : public testing::Test {
 protected:
  /// Its module is `code_`, and it has no image.
  void add_program() {
    Program program;
    program.descriptor = &code_;
    program.file = "program";
    program.begin = address_of(code_.data());
    program.end = program.begin + code_.size();
    runtime_.add_program(std::move(program));
  }

  std::array<char, 16> code_{};
  CountingFrontEnd front_end_;
  Runtime runtime_{front_end_};
};

TEST_F(RuntimeTest, ChoosesTheDevicesOnceAndOnlyWhenThereIsAProgram) {
  EXPECT_EQ(runtime_.device_count(), 0);
  EXPECT_EQ(front_end_.choices, 0);
  add_program();
  EXPECT_EQ(runtime_.device_count(), 0);
  EXPECT_TRUE(runtime_.means_host(0));
  EXPECT_EQ(front_end_.choices, 1);
}

TEST_F(RuntimeTest, KnowsAProgramByItsAddressesUntilItIsRemoved) {
  add_program();
  EXPECT_NE(runtime_.program_containing(&code_.back()), nullptr);
  EXPECT_EQ(runtime_.program_containing(&front_end_), nullptr);
  runtime_.remove_program(&code_);
  EXPECT_EQ(front_end_.waits, 1);
  EXPECT_EQ(runtime_.program_containing(&code_.back()), nullptr);
}

}  // namespace
}  // namespace sluice::test
