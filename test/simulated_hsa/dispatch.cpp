#include "dispatch.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <fstream>

namespace simulated {
namespace {

using Sizes = std::array<std::uint64_t, 3>;

Sizes threads_of(const hsa_kernel_dispatch_packet_t& packet) {
  return {packet.workgroup_size_x, packet.workgroup_size_y, packet.workgroup_size_z};
}

Sizes grid_of(const hsa_kernel_dispatch_packet_t& packet) {
  return {packet.grid_size_x, packet.grid_size_y, packet.grid_size_z};
}

bool is_hidden(const Kernel::Argument& argument) { return argument.kind.starts_with("hidden_"); }

}  // namespace

Dispatch::Dispatch(const hsa_kernel_dispatch_packet_t& packet, std::size_t queue)
    : packet_(packet), kernel_(Objects<Kernel>::get(packet.kernel_object)) {
  insist(packet.reserved0 == 0 && packet.reserved2 == 0,
         "a reserved field of a packet is not zero");
  check_sizes();
  if (kernel_->argument_bytes > 0) {
    memory_of_arguments_ = region_with(packet.kernarg_address, kernel_->argument_bytes);
    insist(memory_of_arguments_ && memory_of_arguments_->pool == Pool::arguments &&
               memory_of_arguments_->is_open_to_gpu,
           "a kernel's arguments do not lie in memory for arguments that the GPU has access to");
    insist(std::bit_cast<std::uintptr_t>(packet.kernarg_address) % 16 == 0,
           "a kernel's arguments are misaligned");
    ++memory_of_arguments_->users;
    const auto* const begin = static_cast<const std::byte*>(packet.kernarg_address);
    arguments_.assign(begin, begin + kernel_->argument_bytes);
  }
  check_hidden_arguments();
  ++kernel_->executable->unfinished_packets;
  log(queue);
}

int Dispatch::run() {
  Executable& executable = *kernel_->executable;
  if (kernel_->name == "amdgcn.device.init") executable.awaits_constructors = false;
  insist(!executable.awaits_constructors, "a kernel runs before its image's constructors");
  check_arguments_unchanged();
  std::vector<void*> words;
  for (const Kernel::Argument& each : kernel_->arguments) {
    if (!is_hidden(each)) words.push_back(std::bit_cast<void*>(value_of(each)));
  }
  int signal = 0;
  if (kernel_->twin != nullptr) {
    const Unlocked unlocked;
    signal = run_kernel(
        kernel_->twin, words, packet_.group_segment_size - kernel_->shared_bytes,
        executable.environment != nullptr ? *executable.environment : DeviceEnvironment{});
  }
  check_arguments_unchanged();
  if (memory_of_arguments_) --memory_of_arguments_->users;
  --executable.unfinished_packets;
  return signal;
}

void Dispatch::check_sizes() const {
  const Sizes threads = threads_of(packet_);
  const Sizes grid = grid_of(packet_);
  insist(packet_.setup >= 1 && packet_.setup <= 3, "a packet has not 1, 2 or 3 dimensions");
  for (std::size_t i = 0; i < 3; ++i) {
    insist(threads[i] > 0 && grid[i] > 0 && grid[i] % threads[i] == 0,
           "a grid does not consist of whole teams");
    insist(i < packet_.setup || grid[i] == 1, "a dimension that a packet does not use has a size");
  }
  insist(threads[0] * threads[1] * threads[2] <= std::min(kernel_->most_threads, kMostTeamThreads),
         "a team has more threads than its kernel allows");
  insist(packet_.group_segment_size >= kernel_->shared_bytes &&
             packet_.group_segment_size <= kSharedBytes,
         "a packet has less group memory than its kernel needs, or more than there is");
  insist(packet_.private_segment_size >= kernel_->stack_bytes &&
             (!kernel_->has_dynamic_stack || packet_.private_segment_size > 0),
         "a packet has less private memory than its kernel needs");
}

// Kernels ask these about the grid, and not the packet.
void Dispatch::check_hidden_arguments() const {
  for (const Kernel::Argument& each : kernel_->arguments) {
    const std::size_t i = each.kind.ends_with("_z") ? 2 : each.kind.ends_with("_y") ? 1 : 0;
    const auto expect = [&](const char* prefix, std::uint64_t value) {
      insist(!each.kind.starts_with(prefix) || value_of(each) == value,
             ("the argument " + each.kind + " does not agree with its packet").c_str());
    };
    expect("hidden_block_count", grid_of(packet_)[i] / threads_of(packet_)[i]);
    expect("hidden_group_size", threads_of(packet_)[i]);
    expect("hidden_remainder", 0);
    expect("hidden_global_offset", 0);
    expect("hidden_grid_dims", packet_.setup);
    expect("hidden_dynamic_lds_size", packet_.group_segment_size - kernel_->shared_bytes);
  }
}

void Dispatch::check_arguments_unchanged() const {
  insist(std::equal(arguments_.begin(), arguments_.end(),
                    static_cast<const std::byte*>(packet_.kernarg_address)),
         "a kernel's arguments change before it has ended");
}

// Addresses differ from run to run, so only their kind of memory is written.
void Dispatch::log(std::size_t queue) const {
  const char* const file = std::getenv("SIMULATED_HSA_LOG");
  if (file == nullptr) return;
  std::ofstream line(file, std::ios::app);
  line << "queue " << queue << ' ' << kernel_->name << " grid";
  for (const std::uint64_t size : grid_of(packet_)) line << ' ' << size;
  line << " team";
  for (const std::uint64_t size : threads_of(packet_)) line << ' ' << size;
  line << " group " << packet_.group_segment_size << " private " << packet_.private_segment_size
       << " arguments";
  for (const Kernel::Argument& each : kernel_->arguments) {
    const std::shared_ptr<Region> region = region_with(std::bit_cast<void*>(value_of(each)), 1);
    line << ' '
         << (!region                      ? std::to_string(value_of(each))
             : region->pool == Pool::host ? "host"
                                          : "device");
  }
  line << '\n';
}

std::uint64_t Dispatch::value_of(const Kernel::Argument& argument) const {
  insist(argument.bytes <= sizeof(std::uint64_t),
         "an argument of more than a word is not simulated");
  std::uint64_t value = 0;
  std::memcpy(&value, &arguments_.at(argument.offset), argument.bytes);
  return value;
}

}  // namespace simulated
