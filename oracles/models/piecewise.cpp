#include "oracles/models/piecewise.h"

#include <algorithm>

#include "oracles/models/limit.h"
#include "oracles/models/taylor.h"

namespace lastbit {
namespace {

// A fit costs about as much as settling this many inputs.
constexpr uint32_t shortest_run = 16;

}  // namespace

void Piecewise::resolve(Node& node, uint32_t first, uint32_t count) const {
  // Zero has a sign, which neither balls nor intervals keep.
  const bool has_zero = grid_[first] == 0;
  const bool too_short = out_ != nullptr && count <= shortest_run;
  int halvings = node.halvings_owed;
  const auto try_limit = [&, possible = !has_zero && out_ != nullptr && halvings < 0] {
    if (possible && !node.piece)
      node.piece = find_limit(expr_, grid_, first, count, grid_[first + count - 1], *out_);
  };
  // Near zero a polynomial says more: the remainder's size as well as its sign.
  const bool near_zero = std::abs(grid_[first]) < 1;
  if (!near_zero) try_limit();
  if (!has_zero && !node.piece && !too_short && (halvings <= 0 || count == 1)) {
    const Fit fit = fit_taylor(expr_, grid_, first, count);
    node.piece = fit.piece;
    halvings = fit.halvings;
  }
  if (near_zero) try_limit();
  if (!node.piece && !has_zero && out_ != nullptr && node.halvings_owed < 0 && halvings <= 0)
    node.piece = find_level(expr_, grid_, first, count, *out_);
  if (!node.piece && (too_short || count == 1)) node.piece = Piece::unresolved(first, count);
  if (node.piece) return;
  node.halves = std::make_unique<std::array<Node, 2>>();
  for (Node& half : *node.halves) half.halvings_owed = halvings - 1;
}

const Piece* Piecewise::piece_at(uint32_t index) {
  if (latest_ != nullptr && index - latest_->first < latest_->count) return latest_;
  Node* node = &root_;
  for (uint32_t count = grid_.count;; count /= 2) {
    if (!node->piece && !node->halves) resolve(*node, index & ~(count - 1), count);
    if (node->piece) return latest_ = &*node->piece;
    node = &(*node->halves)[(index & (count / 2)) != 0 ? 1 : 0];
  }
}

void Piecewise::enclose(uint32_t first, uint32_t count, Enclosures out) {
  for (uint32_t done = 0; done < count;) {
    const Piece& piece = *piece_at(first + done);
    const uint32_t length = std::min(count - done, piece.end() - first - done);
    evaluate(piece, grid_, first + done, length, out + done);
    done += length;
  }
}

}  // namespace lastbit
