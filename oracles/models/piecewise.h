// The general model: halves a grid until each part is a limit or fits a polynomial, as parts are asked for.
#pragma once

#include <optional>

#include "oracles/models/piece.h"

namespace lastbit {

class Piecewise final : public Model {
 public:
  // With an output format, short runs that resist are left to MPFR. Without one it is a part of another
  // model, and goes down to single points.
  Piecewise(Expr expr, const Grid& grid, const Format* out = nullptr)
      : expr_(std::move(expr)), grid_(grid), out_(out) {}

  void enclose(uint32_t first, uint32_t count, Enclosures out) override;
  [[nodiscard]] bool gives_plain_values() const override { return false; }
  const Piece* piece_at(uint32_t index) override;

 private:
  struct Node {
    std::optional<Piece> piece;
    std::unique_ptr<std::array<Node, 2>> halves;
    int halvings_owed = -1;  // Before a polynomial should fit. Negative if none is in sight.
  };

  void resolve(Node& node, uint32_t first, uint32_t count) const;

  Expr expr_;
  Grid grid_;
  const Format* out_;
  Node root_;
  const Piece* latest_ = nullptr;
};

}  // namespace lastbit
