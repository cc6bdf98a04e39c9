#include "contract.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>

#include "backend/platform.h"
#include "support/lifetime.h"
#include "support/options.h"

namespace sluice::contract {
namespace {

/// As in the runtime, a back end and its queues last as long as the process.
struct Subject {
  backend::Backends devices;
  std::vector<char> file;
  std::unique_ptr<backend::ElfImage> image;
  std::unique_ptr<backend::Module> module;
  backend::Function append, follow, meet;
  std::vector<std::unique_ptr<Queue>> queues;
};

Subject& subject() { return immortal<Subject>(); }

// The simulated driver takes an x86_64 image that is labelled as a cubin.
void label_for(const backend::Description& device, std::vector<char>& file) {
  Elf64_Ehdr header;
  std::memcpy(&header, file.data(), sizeof header);
  if (header.e_machine == device.elf_machine) return;
  header.e_machine = EM_CUDA;
  header.e_flags = 90;
  std::memcpy(file.data(), &header, sizeof header);
}

backend::Function kernel(const char* name) {
  const auto found = subject().module->function(name);
  if (!found) throw std::runtime_error(std::string("the image lacks ") + name);
  return *found;
}

}  // namespace

void Contract::prepare(const char* image_file) {
  Subject& made = subject();
  const auto named =
      std::ranges::find(backend::platforms(), options().backend, &backend::Platform::choice);
  made.devices =
      named != backend::platforms().end() ? named->find_devices() : backend::host_devices();
  std::ifstream stream(image_file, std::ios::binary);
  made.file.assign(std::istreambuf_iterator(stream), {});
  if (made.file.size() < sizeof(Elf64_Ehdr)) throw std::runtime_error("cannot read the image");
  label_for(device().description(), made.file);
  made.image = std::make_unique<backend::ElfImage>(std::as_bytes(std::span(made.file)));
  made.module = device().load(image());
  made.append = kernel("append");
  made.follow = kernel("follow");
  made.meet = kernel("meet");
}

void Contract::TearDown() {
  for (Queue* const queue : queues_) finish(*queue);
  for (const auto& [memory, kind] : memory_) device().free(memory, kind);
}

backend::Backend& Contract::device() { return *subject().devices.front(); }

const backend::ElfImage& Contract::image() { return *subject().image; }

Launch Contract::append(Cell* cell, Cell digit, Cell pause_us) {
  return {subject().append, {address_of(cell), digit, pause_us}};
}

Launch Contract::follow(Cell* to, const Cell* from, Cell pause_us) {
  return {subject().follow, {address_of(to), address_of(from), pause_us}};
}

Launch Contract::meet(Cell* own, const Cell* other) {
  return {subject().meet, {address_of(own), address_of(other), 0}};
}

Queue& Contract::new_queue() {
  return *queues_.emplace_back(subject().queues.emplace_back(device().create_queue()).get());
}

Queue& Contract::new_exposed_queue() {
  Queue& queue = new_queue();
  EXPECT_NE(queue.native_handle(), nullptr);
  return queue;
}

backend::Event& Contract::new_event(backend::Timing timing) {
  return *events_.emplace_back(device().create_event(timing));
}

Cell* Contract::new_cells(std::size_t count, MemoryKind kind) {
  auto* const cells = static_cast<Cell*>(device().allocate(count * sizeof(Cell), kind));
  memory_.emplace_back(cells, kind);
  if (kind == MemoryKind::pinned) std::fill_n(cells, count, 0);
  return cells;
}

void Contract::finish(Queue& queue) {
  const auto end = device().create_event(backend::Timing::untimed);
  queue.record(*end);
  end->synchronize();
}

bool Contract::try_close_gate(Queue& queue) {
  return queue.try_close_gate(backend::GateNeed::optional);
}

}  // namespace sluice::contract

int main(int argc, char** argv) try {
  testing::InitGoogleTest(&argc, argv);
  if (argc != 2) throw std::runtime_error("usage: contract_tests [GTEST_OPTION...] IMAGE");
  sluice::contract::Contract::prepare(argv[1]);
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
