#pragma once

#include <cassert>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "support/error.h"
#include "support/lifetime.h"
#include "support/spin_lock.h"
#include "support/stats.h"

namespace sluice {

/// Lends out resources that are dear to create, and doubles when it has none left.
/// It must outlive its leases.
template <class T>
class ResourcePool : Immovable {
 public:
  /// Called without the pool's lock, by any thread. Throws Error if it cannot create one.
  using Factory = std::function<std::unique_ptr<T>()>;

  /// Returns the resource when it is destroyed.
  class Lease {
   public:
    Lease() = default;
    Lease(Lease&&) noexcept = default;
    Lease& operator=(Lease&& other) noexcept {
      const Lease previous(std::move(*this));
      pool_ = other.pool_;
      resource_ = std::move(other.resource_);
      return *this;
    }
    ~Lease() {
      if (resource_) pool_->take_back(std::move(resource_));
    }

    explicit operator bool() const { return resource_ != nullptr; }
    T& operator*() const { return *resource_; }
    T* operator->() const { return resource_.get(); }

   private:
    friend ResourcePool;
    Lease(ResourcePool* pool, std::unique_ptr<T> resource)
        : pool_(pool), resource_(std::move(resource)) {}

    ResourcePool* pool_ = nullptr;
    std::unique_ptr<T> resource_;
  };

  explicit ResourcePool(Factory factory) : factory_(std::move(factory)) {}

  /// Never waits for another taker. Throws only if not even one resource could be created.
  [[nodiscard]] Lease acquire() {
    if (Lease idle = try_acquire()) return idle;
    return grow();
  }

  /// The resource that was returned last, as it is the warmest; empty if none is idle.
  [[nodiscard]] Lease try_acquire() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return {};
    Lease lease(this, std::move(idle_.back()));
    idle_.pop_back();
    return lease;
  }

  /// Destroys the idle resources, and returns their number.
  std::size_t trim() {
    std::vector<std::unique_ptr<T>> doomed;
    const std::lock_guard lock(mutex_);  // Declared last, so released before they are destroyed.
    doomed.assign(std::make_move_iterator(idle_.begin()), std::make_move_iterator(idle_.end()));
    idle_.clear();
    size_ -= doomed.size();
    return doomed.size();
  }

  /// Idle and lent together.
  [[nodiscard]] std::size_t size() const {
    const std::lock_guard lock(mutex_);
    return size_;
  }

  [[nodiscard]] std::size_t idle() const {
    const std::lock_guard lock(mutex_);
    return idle_.size();
  }

 private:
  Lease grow() {
    std::unique_ptr<T> first = factory_();
    std::vector<std::unique_ptr<T>> spares;
    // Takers that find the pool empty together add one each; only one of them doubles it.
    const std::unique_lock doubling(doubling_mutex_, std::try_to_lock);
    if (doubling && idle() == 0) {
      const std::size_t step = size();
      try {
        while (spares.size() + 1 < step) spares.push_back(factory_());
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it recurs when it matters.
      }
    }
    stats::add(stats::Counter::pool_growths);

    const std::lock_guard lock(mutex_);
    // With room for every resource, taking one back cannot fail.
    idle_.reserve(size_ + spares.size() + 1);
    size_ += spares.size() + 1;
    for (std::unique_ptr<T>& spare : spares) idle_.push_back(std::move(spare));
    return Lease(this, std::move(first));
  }

  void take_back(std::unique_ptr<T> resource) noexcept {
    const std::lock_guard lock(mutex_);
    assert(idle_.size() < size_ && size_ <= idle_.capacity());
    idle_.push_back(std::move(resource));
  }

  const Factory factory_;
  std::mutex doubling_mutex_;  // Only ever tried, never waited for.
  mutable SpinLock mutex_;     // Guards all that follows.
  std::vector<std::unique_ptr<T>> idle_;
  std::size_t size_ = 0;
};

}  // namespace sluice
