// A function of one real number as polynomials, each fitted once enough lanes have asked for it.
#pragma once

#include "oracles/lanes/balls.h"

namespace lastbit {

class Table {
 public:
  // With an output format it is a last step, whose arguments are exact and whose limits may be one-sided.
  Table(Expr expr, double accuracy, const Format* out = nullptr);

  // Lanes without a piece come out unknown.
  void evaluate(const Balls& in, Balls& out, uint32_t count);

  [[nodiscard]] uint64_t fits() const { return fits_; }

 private:
  struct Node {
    std::unique_ptr<Curve> curve;
    std::unique_ptr<std::array<Node, 2>> halves;
    uint32_t asked = 0;
    int halvings_owed = -1;
    bool limit = false;
    bool given_up = false;
  };

  void resolve(Node& node, uint64_t bits, int depth);
  void put_limit(const Piece& piece, const Balls& in, Balls& out, uint32_t begin, uint32_t end) const;

  Expr expr_;
  double accuracy_;
  const Format* out_;
  std::vector<Node> binades_{4096};
  BallArithmetic arithmetic_ = ball_arithmetic();
  uint64_t fits_ = 0;
};

}  // namespace lastbit
