#include "libomp/host_task.h"

#include <new>
#include <vector>

#include "backend/host/executing_device.h"
#include "libomp/detached_tasks.h"
#include "libomp/libomp_task.h"
#include "libomp/unseen_order.h"
#include "trace/scopes.h"

namespace sluice::host_task {
namespace {

using backend::host::ExecutingDevice;
using backend::host::KernelContext;

constexpr const char* kName = "host task";  // In the trace.

/// Lies just before the task's shared variables.
struct alignas(void*) Header {
  TaskEntry entry = nullptr;
  TaskEntry destructor = nullptr;
  std::int32_t flags = 0;
  bool prepared = false;
  bool is_included = false;                                          // Its parent is final.
  std::optional<KernelContext> kernel = ExecutingDevice::current();  // Inside a CPU kernel.
  std::shared_ptr<Task>* node = nullptr;            // Owned. Only a task with dependences has one.
  std::shared_ptr<check::Node>* checked = nullptr;  // Owned, unless it is a pattern's.
  bool has_node_of_pattern = false;  // libomp copies the header for each chunk of a taskloop.
  const void* event = nullptr;
  TaskContext context;
};

Header& header_of(KmpTask* task) { return *(static_cast<Header*>(task->shareds) - 1); }

void wait_for_device_predecessors(const Header& header) {
  if (header.node != nullptr) or_fatal([&] { (*header.node)->wait_for_predecessors(); });
}

/// Null unless the task is checked.
check::Node* begin_checked(Header& header) {
  if (header.checked == nullptr) return nullptr;
  if (std::exchange(header.has_node_of_pattern, false))
    header.checked = new std::shared_ptr((*header.checked)->clone());
  (*header.checked)->begin(check::Node::Code::host);
  return header.checked->get();
}

// An undeferred task, and the child of a final one, are to the check a part of their parent.
void make_checked(Header& header, std::shared_ptr<check::Node> node) {
  if (!node || header.checked != nullptr || header.is_included) return;
  header.context.inherited.defer(*node);
  header.checked = new std::shared_ptr(std::move(node));
}

// An untied task comes here once for each of its parts, perhaps on different threads.
std::int32_t run(std::int32_t thread, KmpTask* task) {
  Header& header = header_of(task);
  wait_for_device_predecessors(header);
  if (header.context.identity.task == nullptr)
    header.context.identity = TaskIdentity::current(thread);
  const trace::TaskScope traced(trace::TaskScope::Phase::running, {kName},
                                header.node != nullptr ? (*header.node)->node() : nullptr);
  const check::Running checked(or_fatal([&] { return begin_checked(header); }));
  const ExecutingDevice executing(header.kernel);
  TaskContext* const outer = TaskContext::make_innermost(&header.context);
  const std::int32_t result = header.entry(thread, task);
  TaskContext::make_innermost(outer);
  unseen_order::before(task);
  return result;
}

std::int32_t finish(std::int32_t thread, KmpTask* task) {
  unseen_order::after(task);
  Header& header = header_of(task);
  wait_for_device_predecessors(header);  // A cancelled task has not, but still passes order on.
  if (header.destructor != nullptr) header.destructor(thread, task);
  header.context.end_scope();
  const check::Running checked(or_fatal([&] { return begin_checked(header); }));
  const std::unique_ptr<std::shared_ptr<check::Node>> own{header.checked};
  if (own) or_fatal([&] { (*own)->end(); });
  if (const std::unique_ptr<std::shared_ptr<Task>> node{header.node}) {
    header.event != nullptr ? detached_tasks::arrive(header.event) : (*node)->complete();
  }
  unseen_order::before(task);
  return 0;
}

bool is_wrapped(const KmpTask* task) { return task->entry == run; }

/// A task without a wrapper cannot wait for device work, so another goes before it and does.
void order_unwrapped(Location location, std::int32_t thread, const std::shared_ptr<Task>& node,
                     Dependences dependences) {
  if (!node->has_device_predecessors()) return;
  std::vector<Dependence> exclusive(dependences.begin(), dependences.end());
  for (Dependence& dependence : exclusive) {
    if (dependence.type != Dependence::Type::all_memory) dependence.type = Dependence::Type::out;
  }
  spawn_libomp_task(location, thread, exclusive, [node] { node->wait_for_predecessors(); });
}

}  // namespace

KmpTask* allocate(Location location, std::int32_t thread, std::int32_t flags,
                  std::size_t task_bytes, std::size_t shareds_bytes, TaskEntry entry) {
  KmpTask* const task = libomp().task_alloc(location, thread, flags | kTaskHasDestructor,
                                            task_bytes, sizeof(Header) + shareds_bytes, run);
  unseen_order::after(task);
  if ((flags & kDetachableTask) != 0) note_detachable_task();
  auto* const header = new (task->shareds) Header;
  header->entry = entry;
  header->flags = flags;
  header->context.is_final = (flags & kFinalTask) != 0;
  if (const TaskContext* parent = TaskContext::current(thread)) {
    header->is_included = parent->is_final;
    header->context.is_final |= parent->is_final;
    header->context.inherited = parent->joins_for_child();
  }
  task->shareds = header + 1;
  return task;
}

void prepare(KmpTask* task) {
  if (!is_wrapped(task)) return;
  Header& header = header_of(task);
  if (header.prepared) return;  // An untied task submits itself again.
  header.prepared = true;
  if ((header.flags & kTaskHasDestructor) != 0) header.destructor = task->destructor;
  task->destructor = finish;
  unseen_order::before(task);
}

void prepare_deferred(KmpTask* task) {
  if (check::is_on() && is_wrapped(task) && !header_of(task).prepared)
    or_fatal([&] { make_checked(header_of(task), check::Node::if_checked()); });
  prepare(task);
}

void prepare_pattern(KmpTask* task) {
  prepare_deferred(task);
  if (!is_wrapped(task) || header_of(task).checked == nullptr) return;
  Header& header = header_of(task);
  const std::unique_ptr<std::shared_ptr<check::Node>> own{header.checked};
  header.checked = or_fatal([&] { return check::Node::keep_as_pattern(*own); });
  header.has_node_of_pattern = true;
  unseen_order::before(task);
}

void prepare(Location location, std::int32_t thread, KmpTask* task, Dependences dependences) {
  TaskContext* const parent = TaskContext::current(thread);
  if (parent == nullptr || dependences.empty()) return prepare_deferred(task);
  prepare(task);
  auto node = std::make_shared<Task>();
  const trace::TaskScope traced(trace::TaskScope::Phase::creation, site_of(kName, location),
                                node->node());
  if (const void* const event = is_wrapped(task) ? header_of(task).event : nullptr) {
    node->set_needs_event();
    detached_tasks::expect(event, node);
  }
  parent->ensure_scope().dependences.add(node, dependences);
  if (is_wrapped(task)) {
    make_checked(header_of(task), node->checked());
    header_of(task).node = new std::shared_ptr<Task>(std::move(node));
    unseen_order::before(task);
  } else {
    order_unwrapped(location, thread, node, dependences);
  }
}

void set_event(KmpTask* task, const void* event) {
  note_event();
  if (is_wrapped(task)) header_of(task).event = event;
}

void enter(std::int32_t thread, KmpTask* task) {
  if (!is_wrapped(task)) return;
  TaskContext& context = header_of(task).context;
  context.identity = TaskIdentity::current(thread);
  context.is_undeferred = true;
  context.outer = TaskContext::make_innermost(&context);
}

void leave(KmpTask* task) {
  if (is_wrapped(task)) TaskContext::make_innermost(header_of(task).context.outer);
}

}  // namespace sluice::host_task
