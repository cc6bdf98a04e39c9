#include "check/change.h"

#include <algorithm>

namespace sluice::check {

Change::Change(const Rows& rows, const Snapshot& before, const Snapshot& after) : rows_(rows) {
  for (std::size_t index = 0; index < before.chunks.size(); ++index) {
    if (before.chunks[index] == after.chunks[index]) continue;
    const std::vector<std::byte>& a = before.chunks[index]->bytes;
    const std::vector<std::byte>& b = after.chunks[index]->bytes;
    const auto same_at_start = std::mismatch(a.begin(), a.end(), b.begin()).first - a.begin();
    const auto same_at_end = std::mismatch(a.rbegin(), a.rend(), b.rbegin()).first - a.rbegin();
    const Address chunk = rows.begin + (index * Snapshot::kChunkBytes);
    pieces_.push_back({chunk, chunk + static_cast<Address>(same_at_start),
                       chunk + a.size() - static_cast<Address>(same_at_end), before.chunks[index],
                       after.chunks[index]});
  }
}

template <class Test>
bool Change::any_between(Address begin, Address end, const Test& test) const {
  for (auto piece = std::ranges::upper_bound(pieces_, begin, {}, &Piece::end);
       piece != pieces_.end() && piece->begin < end; ++piece) {
    for (Address byte = std::max(begin, piece->begin); byte < std::min(end, piece->end); ++byte) {
      const std::size_t at = byte - piece->chunk;
      if (piece->before->bytes[at] != piece->after->bytes[at] && rows_.has(byte) &&
          test(*piece, byte))
        return true;
    }
  }
  return false;
}

std::size_t Change::kept_bytes() const {
  return empty() ? 0 : 2 * pieces_.size() * pieces_.front().before->bytes.size();
}

// Which bytes of a number change is a matter of chance.
bool Change::spans(const Change& other) const {
  if (empty() || other.empty()) return other.empty();
  constexpr Address kWord = 8;
  return pieces_.front().begin / kWord <= other.pieces_.front().begin / kWord &&
         (pieces_.back().end - 1) / kWord >= (other.pieces_.back().end - 1) / kWord;
}

bool Change::is_in(const Rows& rows) const {
  return any_between(rows.begin, rows.end(),
                     [&](const Piece&, Address byte) { return rows.has(byte); });
}

bool Change::overlaps(const Change& other) const {
  return std::ranges::any_of(other.pieces_, [&](const Piece& theirs) {
    return any_between(theirs.begin, theirs.end, [&](const Piece&, Address byte) {
      const std::size_t at = byte - theirs.chunk;
      return theirs.before->bytes[at] != theirs.after->bytes[at] && other.rows_.has(byte);
    });
  });
}

void Change::toggle(Address begin, Snapshot& snapshot) const {
  for (auto& chunk : snapshot.chunks) {
    std::vector<std::byte> bytes;
    any_between(begin, begin + chunk->bytes.size(), [&](const Piece& piece, Address byte) {
      if (bytes.empty()) bytes = chunk->bytes;
      const std::byte made = piece.after->bytes[byte - piece.chunk];
      std::byte& value = bytes[byte - begin];
      value = value == made ? piece.before->bytes[byte - piece.chunk] : made;
      return false;
    });
    begin += chunk->bytes.size();
    if (!bytes.empty()) chunk = std::make_shared<const Snapshot::Chunk>(std::move(bytes));
  }
}

}  // namespace sluice::check
