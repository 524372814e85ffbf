// The mathematical functions that kernels are held to.
#pragma once

#include <limits>
#include <string>

#include "oracles/ops/expr.h"

namespace lastbit {

struct Op {
  // No value lies outside it.
  struct Range {
    Expr low = -std::numeric_limits<double>::infinity();
    Expr high = std::numeric_limits<double>::infinity();
  };

  std::string name;
  Expr expr;
  size_t arity = 1;
  Range range{};
  // Over the negative inputs and over the positive ones: 1 if it never falls, -1 if it never rises.
  std::array<int, 2> direction{};
  std::optional<Expr> other_zero{};     // Where this gives a zero, that is right as well.
  bool zero_at_minus_infinity = false;  // A limit that the expression gives as inf * 0.
  bool written = false;                 // By a user. No standard then defines its inf * 0 and the like.
  bool of_tensors = false;              // A tensor op or a graph, whose one argument is an index.
};

std::span<const Op> all_ops();

// By its name, or as an expression. It lasts as long as the program.
const Op& find_op(std::string_view text);

}  // namespace lastbit
