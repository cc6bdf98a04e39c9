#include "tasks/dependence_table.h"

#include <algorithm>
#include <random>
#include <set>

#include "support.h"

namespace sluice::test {
namespace {

using Type = Dependence::Type;

/// Never completes, and shows its edges.
struct Node final : Task {
  [[nodiscard]] bool runs_on_host() const override { return false; }
  using Task::predecessors;
};

bool conflict(const Dependence& a, const Dependence& b) {
  if (a.type == Type::all_memory || b.type == Type::all_memory) return true;
  const bool one_set = a.type == b.type && (a.type == Type::in || a.type == Type::inoutset);
  return a.address == b.address && !one_set;
}

// The table keeps few edges. What they imply has to be exactly what the standard's rule implies.
TEST(DependenceTable, OrdersExactlyTheTasksThatConflict) {
  constexpr std::array kTypes{Type::in,       Type::in,  Type::in,           Type::inoutset,
                              Type::inoutset, Type::out, Type::mutexinoutset};
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    DependenceTable table;
    std::vector<std::shared_ptr<Node>> tasks;
    std::vector<std::vector<Dependence>> lists;
    std::map<const void*, std::set<const void*>> by_table;
    std::map<const void*, std::set<const void*>> by_rule;
    for (int k = 0; k < 30; ++k) {
      std::vector<Dependence> list(1 + (random() % 2));
      for (Dependence& item : list) {
        item.address = 1 + (random() % 4);
        item.type = random() % 40 == 0 ? Type::all_memory : kTypes[random() % kTypes.size()];
      }
      const auto task = std::make_shared<Node>();
      table.add(task, list);
      const auto follow = [&](auto& order, const void* earlier) {
        order[task.get()].insert(earlier);
        order[task.get()].insert(order[earlier].begin(), order[earlier].end());
      };
      for (const auto& predecessor : task->predecessors()) follow(by_table, predecessor.get());
      for (std::size_t i = 0; i < tasks.size(); ++i) {
        if (std::ranges::find_first_of(list, lists[i], conflict) != list.end()) {
          follow(by_rule, tasks[i].get());
        }
      }
      ASSERT_EQ(by_table[task.get()], by_rule[task.get()]) << "seed " << seed << ", task " << k;
      tasks.push_back(task);
      lists.push_back(list);
    }
  }
}

TEST(DependenceTable, AnUnfinishedHostTaskBlocksItsSuccessors) {
  const std::array writes{Dependence{.address = 1}};
  for (const bool finished : {false, true}) {
    DependenceTable table;
    const auto host = std::make_shared<Task>();
    table.add(host, writes);
    if (finished) host->complete();
    const auto region = std::make_shared<Node>();
    table.add(region, writes);
    EXPECT_EQ(region->behind_host_task(), !finished);
  }
}

TEST(DependenceTable, ForgetsCompleteTasks) {
  DependenceTable table;
  std::vector<std::weak_ptr<Task>> tasks;
  for (Address address = 2; address < 10000; ++address) {
    const auto task = std::make_shared<Task>();
    table.add(task, std::array{Dependence{.address = address},
                               Dependence{.address = 1, .type = Type::in}});
    task->complete();
    tasks.push_back(task);
  }
  EXPECT_LT(std::ranges::count(tasks, false, &std::weak_ptr<Task>::expired), 1000);
}

}  // namespace
}  // namespace sluice::test
