#include "check/node.h"

#include <deque>

#include "check/history.h"
#include "support/thread.h"

namespace sluice::check {
namespace {

// No destructor, so that static destructors can still offload.
thread_local constinit Node* initial_node = nullptr;  // Owned.

void forget_initial_node(void* /*unused*/) { delete std::exchange(initial_node, nullptr); }

}  // namespace

Node& Node::current() {
  if (running != nullptr) return *running;
  if (initial_node != nullptr) return *initial_node;
  initial_node = new Node;
  at_thread_end<forget_initial_node>(initial_node);
  const History::Locked history;
  initial_node->origin_.made = initial_node->origin_.initial_task = history->tick();
  initial_node->code_ = Code::host;
  return *initial_node;
}

std::shared_ptr<Node> Node::make_child() {
  auto child = std::make_shared<Node>();
  const History::Locked history;
  child->origin_ = {.made = history->tick(),
                    .parent = origin_.made,
                    .initial_task = origin_.initial_task,
                    .is_deferred = origin_.is_deferred};
  child->past_ = past_;
  child->past_.note_host_code(child->origin_.made);
  child->siblings_ = children_;
  child->is_checked_ = is_checked_;
  return child;
}

std::shared_ptr<Node>* Node::keep_as_pattern(std::shared_ptr<Node> node) {
  const History::Locked history;
  history->note_ended(*node);
  return &immortal<std::deque<std::shared_ptr<Node>>>().emplace_back(std::move(node));
}

std::shared_ptr<Node> Node::clone() const {
  const History::Locked history;
  auto copy = std::make_shared<Node>(*this);
  copy->origin_.made = history->tick();
  copy->children_ = std::make_shared<Past>();
  history->note_alive(*copy);
  return copy;
}

void Node::defer(Past* taskgroup, Past* barrier) {
  const History::Locked history;
  origin_.is_deferred = is_explicit_ = true;
  taskgroup_ = taskgroup;
  barrier_ = barrier;
  history->note_alive(*this);
}

void Node::set_clauses(std::vector<Clause> clauses) {
  const History::Locked history;
  origin_.clauses = std::move(clauses);
}

void Node::leave_unchecked() {
  const History::Locked history;
  is_checked_ = false;
  verdicts::note(Note::unchecked_tasks);
}

void Node::follow(const std::shared_ptr<Node>& predecessor) {
  const History::Locked history;
  predecessors_.push_back(predecessor);
}

void Node::follow_predecessors() {
  for (const auto& each : std::exchange(predecessors_, {}))
    History::get().merge(past_, each->past_);
}

void Node::begin(Code code) {
  const History::Locked history;
  follow_predecessors();
  history->note_alive(*this);
  if (code == Code::host && code_ != Code::host) history->note_host_task(*this);
  if (code == Code::unknown) suspended_ = history->suspend_watches(past_);
  code_ = code;
}

void Node::end() {
  const History::Locked history;
  if (code_ == Code::unknown) history->note_wait(past_);
  if (code_ != Code::device) past_.note_host_code(history->tick());
  for (Past* const join : {is_explicit_ ? siblings_.get() : nullptr, taskgroup_, barrier_}) {
    if (join != nullptr) history->merge(*join, past_);
  }
  history->note_ended(*this);
}

void Node::arrive_at(Past& join) {
  const History::Locked history;
  past_.note_host_code(history->tick());
  history->merge(join, past_);
}

void Node::pass(const Past& join) {
  const History::Locked history;
  history->merge(past_, join);
  history->note_wait(past_);
  history->forget_if_alone(past_);
}

void Node::pass(Node& task) {
  {
    const History::Locked history;
    task.follow_predecessors();
    awaited_ = task.origin_.clauses;
  }
  pass(task.past_);
}

void Node::meet_foreign_work() {
  const History::Locked history;
  history->merge(past_, history->note_foreign_work(past_));
}

void Node::pass_foreign_work() { pass(History::get().foreign_work()); }

}  // namespace sluice::check
