#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "cli/report/event.h"
#include "cli/report/trace.h"

namespace sluice::report {

/// Makes a trace of events that come in any order, and passes over those that it does not know.
class TraceBuilder {
 public:
  void add(const Fields& event);
  [[nodiscard]] bool has_header() const { return has_header_; }

  /// Throws an `Error` for the first faulty event. That waits until now, because a fault means
  /// nothing in another tool's trace or in a later version.
  Trace finish() &&;

 private:
  void add_metadata(const Fields& event);
  Slice read_slice(const Fields& event);
  void read_lists(const Fields& arguments, Slice& slice);

  std::string_view keep(std::string_view text);
  Index device_numbered(std::uint64_t number);
  Index track_of(const Fields& event);
  Index place_of(const Fields& arguments);

  Trace trace_;
  bool has_header_ = false;
  std::uint64_t version_ = 0;
  std::size_t events_ = 0;
  std::string first_fault_;

  using NumberPair = std::pair<std::uint64_t, std::uint64_t>;
  std::unordered_map<std::string_view, std::string_view> kept_;  // From raw to printable.
  std::map<std::uint64_t, Index> devices_;
  std::map<NumberPair, Index> tracks_;
  std::map<NumberPair, Index> places_;
  std::map<Reason, Index> reasons_;
};

}  // namespace sluice::report
