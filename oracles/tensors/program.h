// A graph in a few kinds of step. It is each tensor op's one definition, which both oracles follow.
#pragma once

#include "oracles/ops/expr.h"
#include "oracles/tensors/graph.h"

namespace lastbit {

struct Step {
  enum class Kind {
    input,
    rounded,  // To `format`.
    map,      // `expr` of each element, with NumPy's broadcasting.
    sum,
    max,
    product,  // Of matrices, in batches.
    patches,  // Each pixel's `length` by `length` neighbours as a row, with zeros past the edges.
  };
  Kind kind;
  std::vector<size_t> operands;
  Dims dims;
  size_t node = 0;  // Of an input.
  const Format* format = nullptr;
  Expr expr = 0.0;
  // A sum or a maximum takes `length` elements, `inner` apart. A product's operands share `length`.
  size_t length = 0;
  size_t inner = 0;
};

struct Program {
  // Throws if the shapes do not fit.
  explicit Program(Graph its_graph);

  // Where an operand of a map has the element for this one, and where a patch's element is, if anywhere.
  [[nodiscard]] static size_t broadcast(const Dims& operand, const Dims& dims, size_t index);
  [[nodiscard]] std::optional<size_t> in_patch(const Step& step, size_t index) const;

  Graph graph;
  std::vector<Step> steps;
  std::vector<size_t> of_node;
  // For each node that the real kernels start from, the step that has its values.
  std::vector<std::optional<size_t>> fed;

  // Of the measured node.
  size_t result = 0;
  size_t magnitude = 0;  // Its value with all terms taken positive, but for the sign of an elementwise op.
  size_t terms = 0;
  std::optional<size_t>
      textbook_bound;  // Of a linear op in any order, in roundoffs of the magnitude, to first order.
};

}  // namespace lastbit
