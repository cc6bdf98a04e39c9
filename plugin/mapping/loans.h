#pragma once

#include <array>
#include <mutex>
#include <span>
#include <vector>

#include "mapping/map_item.h"
#include "mapping/present_table.h"
#include "support/spin_lock.h"

namespace sluice {

/// Spares the table's lock to regions that only use what is present, as most do. Each thread keeps
/// the mappings that it has used on loan, with the marks of its kernels, and counts no references.
/// Whoever changes the table or a mapping first recalls all loans, after which everything is as if
/// those regions had gone through the table.
class Loans : Immovable {
 public:
  /// One thread's loans, which one region at a time can use.
  class alignas(64) Account {
    friend Loans;
    struct Loan {
      std::shared_ptr<Mapping> mapping;
      MarkSet kernels;
      bool in_use = false;
    };
    enum class State { idle, in_region, recalled_in_region };

    Loan* find(const MapItem& item);
    Account* enter(std::span<MapItem> items);

    SpinLock mutex_;  // Guards all that follows. It is taken after the table's.
    State state_ = State::idle;
    std::vector<Loan> loans_;
  };

  /// Whether the items ask for nothing but a reference, should they be present.
  [[nodiscard]] static bool could_serve(std::span<const MapItem> items);

  // These two note in each item where it is. They return null, and leave the items as they were, if
  // the region has to go through the table.

  /// From what this thread has on loan.
  [[nodiscard]] Account* try_borrow(std::span<MapItem> items);
  /// Needs the table's lock.
  [[nodiscard]] Account* try_lend(std::span<MapItem> items, const PresentTable& table);

  /// Ends the region. False if its loans were recalled: it then has references to drop.
  [[nodiscard]] static bool try_return(Account& account, std::span<MapItem> items, Mark kernel);

  /// Needs the table's lock.
  void recall();

 private:
  static constexpr std::size_t kAccounts = 64;  // Further threads share them.
  static constexpr std::size_t kMostLoans = 32;

  Account& own_account();

  std::array<Account, kAccounts> accounts_;
  std::vector<Account*> debtors_;  // Accounts with loans. Guarded by the table's lock.
};

}  // namespace sluice
