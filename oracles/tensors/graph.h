// Tensor ops, and graphs of them and of elementwise ops. One tensor op is a graph of one node.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "oracles/formats/format.h"
#include "oracles/formats/mode.h"

namespace lastbit {

using Dims = std::vector<size_t>;
constexpr size_t most_elements = 1 << 26;

size_t size_of(std::span<const size_t> dims);
// "8x512". Nothing stands for a scalar.
Dims parse_dims(std::string_view text);
std::string dims_text(const Dims& dims);
Dims dims_of(const TensorMode& mode);
// From -1 for the last to a place among the dimensions. Throws if there is none.
size_t axis_in(const Dims& dims, int axis);

struct TensorOp {
  // How --shape is read: as each operand's; with the number of operands first; or as the sides of a product.
  enum class Form { along_axis, list, product, convolution };
  std::string_view name;
  Form form;
  size_t operands;
  std::string_view usual_shape;
  bool linear = false;  // Whether each output is a sum of terms.

  [[nodiscard]] bool normalises() const { return name.contains("_norm"); }
};
std::span<const TensorOp> all_tensor_ops();
const TensorOp* find_tensor_op(std::string_view name);

struct Node {
  std::string name;
  std::string op;                  // Empty for an input.
  const Format* format = nullptr;  // Of its values.
  std::vector<size_t> operands{};
  int axis = -1;
  double epsilon = TensorMode().epsilon;
  Dims dims{};  // Of an input.
  // An input's values: "LO:HI", a number, or "identity". Empty for those of each trial's family.
  std::string values{};
};

struct Graph {
  std::vector<Node> nodes;  // Operands come first, and the last is the output.
  // If set, only this node is measured, on the correctly rounded values of its operands.
  std::optional<size_t> alone{};

  static constexpr std::string_view prefix = "graph ";
  // As the name of an op, which is how workers and reports know a graph.
  [[nodiscard]] std::string text() const;
  static Graph parse(std::string_view text);
  // Throws if the shape does not suit the op.
  static Graph of_op(const TensorOp& op, Signature formats, const Dims& shape, const TensorMode& mode);

  [[nodiscard]] const Node& measured() const { return nodes.at(alone.value_or(nodes.size() - 1)); }
};

// What a tensor case adds to its name.
std::string tensor_suffix(const TensorMode& mode);

}  // namespace lastbit
