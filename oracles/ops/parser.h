// Reads the expressions that users write as ops.
#pragma once

#include <functional>

#include "oracles/ops/expr.h"

namespace lastbit {

struct Parsed {
  Expr expr;
  size_t arity;
};

// The text is in lower case. `function` gives the meaning of a name that is called, or throws.
Parsed parse_expression(std::string_view text, const std::function<Parsed(std::string_view)>& function);

}  // namespace lastbit
