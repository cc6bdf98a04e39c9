// The destructors of thread_local objects may offload, unmap and free, however late they run.
// Those of libomp's threads run only as it shuts down, which is after the CUDA driver has.
//
// RUN: %run %t main | count 1
// RUN: %run %t thread | count 1
// RUN: %if host %{ %run %t pool | count 3 %}
// RUN: %if host %{ env SLUICE_SHUFFLE=1 %run %t pool | count 3 %}
// RUN: %run %t pause | count 3
#include <array>
#include <string_view>
#include <thread>

#include "test.h"

namespace {

constexpr int kCount = 256;

class Workspace {
 public:
  Workspace() {
    int* const data = values_.data();
#pragma omp target enter data map(to : data[0 : kCount])
  }

  ~Workspace() {
    int* const data = values_.data();
    const int device = device_;
#pragma omp target
    ++data[0];
#pragma omp target device(device)
    ++data[0];
#pragma omp target update from(data[0 : 1]) device(device)
    EXPECT(data[0] == 3);
#pragma omp target exit data map(from : data[0 : kCount])
    EXPECT(data[1] == 1 && !omp_target_is_present(data, device));
    omp_target_free(raw_, device);
    omp_target_free(omp_target_alloc(kCount, device), device);
    puts("destroyed");
    fflush(stdout);
  }

  int* data() { return values_.data(); }

 private:
  std::array<int, kCount> values_{};
  const int device_ = omp_get_default_device();
  void* const raw_ = omp_target_alloc(1 << 16, device_);
};

void use_workspace() {
  omp_set_default_device(omp_get_num_devices() - 1);
  thread_local Workspace workspace;
  int* const data = workspace.data();
#pragma omp target
  data[0] = data[1] = 1;
}

int late_result = 0;

// It is destroyed after the thread's tasks have been joined once, and leaves another behind.
struct LateTask {
  ~LateTask() {
#pragma omp target nowait map(from : late_result)
    {
      pause_us(50000);
      late_result = 1;
    }
  }
};

void leave_task_behind() {
  thread_local const LateTask late;
#pragma omp target nowait
  {
  }
}

}  // namespace

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  const std::string_view where = argv[1];
  omp_set_default_device(omp_get_num_devices() - 1);
  if (where == "main") {
    use_workspace();
  } else if (where == "thread") {
    std::thread(use_workspace).join();
    std::thread(leave_task_behind).join();
    EXPECT(late_result == 1);
  } else {
#pragma omp parallel num_threads(3)
    use_workspace();
  }
  if (where == "pause") {
    EXPECT(omp_pause_resource(omp_pause_hard, omp_get_initial_device()) == 0);
    omp_set_default_device(omp_get_num_devices() - 1);
  }
}
