// The mathematical functions that kernels are held to.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "oracles/ops/expr.h"

namespace lastbit {

struct Op {
  struct Value {
    double input;
    double output;
  };

  std::string name;
  Expr expr;
  std::vector<Value> limits{};      // At infinite inputs where the expression gives NaN.
  std::vector<Value> also_right{};  // Second answers, at a zero.
  size_t arity = 1;
};

std::span<const Op> all_ops();
const Op& find_op(std::string_view name);

}  // namespace lastbit
