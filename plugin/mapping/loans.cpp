#include "mapping/loans.h"

#include <algorithm>
#include <atomic>

namespace sluice {

Loans::Account::Loan* Loans::Account::find(const MapItem& item) {
  const auto found = std::ranges::find_if(
      loans_, [&](const Loan& loan) { return loan.mapping->contains(item.begin, item.bytes); });
  return found == loans_.end() ? nullptr : &*found;
}

Loans::Account* Loans::Account::enter(std::span<MapItem> items) {
  const auto is_served = [this](const MapItem& item) {
    return !item.is_counted() || find(item) != nullptr;
  };
  if (state_ != State::idle || !std::ranges::all_of(items, is_served)) return nullptr;
  for (MapItem& item : items) {
    if (!item.is_counted()) continue;
    Loan& loan = *find(item);
    loan.in_use = true;
    item.mapping = loan.mapping;
  }
  state_ = State::in_region;
  return this;
}

bool Loans::could_serve(std::span<const MapItem> items) {
  return std::ranges::none_of(items, [](const MapItem& item) {
    return item.expanded || item.has(MapFlag::always) || item.has(MapFlag::attach) ||
           item.has(MapFlag::pointer_and_object) || item.has(MapFlag::ompx_hold) ||
           item.has(MapFlag::remove);
  });
}

Loans::Account* Loans::try_borrow(std::span<MapItem> items) {
  Account& account = own_account();
  const std::lock_guard lock(account.mutex_);
  return account.enter(items);
}

Loans::Account* Loans::try_lend(std::span<MapItem> items, const PresentTable& table) {
  Account& account = own_account();
  const std::lock_guard lock(account.mutex_);
  for (const MapItem& item : items) {
    if (!item.is_counted() || account.find(item) != nullptr) continue;
    auto mapping = table.find_containing(item.begin, item.bytes);
    if (!mapping || account.loans_.size() == kMostLoans) return nullptr;
    if (mapping->filled && !mapping->filled->known_reached()) return nullptr;
    if (account.loans_.empty()) debtors_.push_back(&account);
    account.loans_.push_back({.mapping = std::move(mapping), .kernels = {}});
  }
  return account.enter(items);
}

bool Loans::try_return(Account& account, std::span<MapItem> items, Mark kernel) {
  const std::lock_guard lock(account.mutex_);
  if (std::exchange(account.state_, Account::State::idle) != Account::State::in_region) {
    return false;
  }
  for (Account::Loan& loan : account.loans_) {
    if (std::exchange(loan.in_use, false)) loan.kernels.add(kernel);
  }
  for (MapItem& item : items) item.mapping = nullptr;
  return true;
}

void Loans::recall() {
  for (Account* const account : debtors_) {
    const std::lock_guard lock(account->mutex_);
    for (const Account::Loan& loan : account->loans_) {
      for (const Mark kernel : loan.kernels) loan.mapping->kernels.add(kernel);
      if (loan.in_use) ++loan.mapping->references;
    }
    account->loans_.clear();
    if (account->state_ == Account::State::in_region) {
      account->state_ = Account::State::recalled_in_region;
    }
  }
  debtors_.clear();
}

Loans::Account& Loans::own_account() {
  static std::atomic<std::size_t> threads{0};  // Relaxed: it only deals the accounts out.
  static thread_local const std::size_t number = threads.fetch_add(1, std::memory_order_relaxed);
  return accounts_[number % kAccounts];
}

}  // namespace sluice
