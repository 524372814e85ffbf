#include "oracles/tensors/graph.h"

#include <fmt/ranges.h>

#include <charconv>

#include "oracles/support/error.h"

namespace lastbit {
namespace {

using Form = TensorOp::Form;

constexpr std::array tensor_ops{
    TensorOp{"sum", Form::along_axis, 1, "8x512", true},
    TensorOp{"mean", Form::along_axis, 1, "8x512", true},
    TensorOp{"dot", Form::along_axis, 2, "512", true},
    TensorOp{"max", Form::along_axis, 1, "8x512"},
    TensorOp{"add_n", Form::list, 0, "8x512", true},
    TensorOp{"softmax", Form::along_axis, 1, "4x512"},
    TensorOp{"log_softmax", Form::along_axis, 1, "4x512"},
    TensorOp{"matmul", Form::product, 2, "16x64x16", true},
    TensorOp{"batched_matmul", Form::product, 2, "2x8x32x8", true},
    TensorOp{"conv2d", Form::convolution, 2, "1x6x6x8x8", true},
    TensorOp{"layer_norm", Form::along_axis, 1, "4x256"},
    TensorOp{"rms_norm", Form::along_axis, 1, "4x256"},
    TensorOp{"batch_norm", Form::along_axis, 1, "256x4"},
    TensorOp{"batch_norm_grad", Form::along_axis, 2, "256x4"},
};

template <class Number>
Number number_in(std::string_view text, std::string_view what) {
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size())
    throw Error("'{:.40}' is not {}", text, what);
  return number;
}

std::vector<Dims> operand_dims(const TensorOp& op, const Dims& shape) {
  const auto require = [&](bool holds, std::string_view form) {
    if (!holds) throw Error("the shape of {} is {}, not '{}'", op.name, form, dims_text(shape));
  };
  require(!shape.empty(), op.usual_shape);
  if (op.form == Form::along_axis) return {op.operands, shape};
  if (op.form == Form::list) {
    require(shape.size() >= 2 && shape[0] <= 64, "the number of operands, at most 64, and then theirs");
    return {shape[0], Dims(shape.begin() + 1, shape.end())};
  }
  if (op.form == Form::convolution) {
    require(shape.size() == 5 || (shape.size() == 6 && shape[5] % 2 == 1),
            "NxHxWxCxF, and then the filter's odd side unless it is 3");
    const size_t side = shape.size() == 6 ? shape[5] : 3;
    return {{shape[0], shape[1], shape[2], shape[3]}, {side, side, shape[3], shape[4]}};
  }
  require(shape.size() == (op.name == "matmul" ? 3 : 4), op.name == "matmul" ? "MxKxN" : "BxMxKxN");
  Dims right = shape;
  right.erase(right.end() - 3);
  return {Dims(shape.begin(), shape.end() - 1), right};
}

}  // namespace

size_t size_of(std::span<const size_t> dims) {
  size_t size = 1;
  for (const size_t side : dims) {
    size *= side;
    if (side > most_elements || size > most_elements)
      throw Error("a tensor has at most {} elements", most_elements);
  }
  return size;
}

Dims parse_dims(std::string_view text) {
  Dims dims;
  for (const std::string_view side : split(text, "xX*, "))
    dims.push_back(number_in<uint32_t>(side, "a side of a shape such as 8x512"));
  if (dims.size() > TensorMode().dims.size() || std::ranges::contains(dims, 0))
    throw Error("a shape has at most {} sides, each from 1 up, not '{:.40}'", TensorMode().dims.size(), text);
  return dims;
}

std::string dims_text(const Dims& dims) { return fmt::format("{}", fmt::join(dims, "x")); }

Dims dims_of(const TensorMode& mode) { return {mode.dims.begin(), std::ranges::find(mode.dims, 0)}; }

size_t axis_in(const Dims& dims, int axis) {
  const auto rank = static_cast<int>(dims.size());
  if (axis < -rank || axis >= rank) throw Error("the shape '{}' has no axis {}", dims_text(dims), axis);
  return static_cast<size_t>((axis + rank) % rank);
}

std::span<const TensorOp> all_tensor_ops() { return tensor_ops; }

const TensorOp* find_tensor_op(std::string_view name) {
  const auto* found = std::ranges::find(tensor_ops, name, &TensorOp::name);
  return found != tensor_ops.end() ? found : nullptr;
}

// The node alone or "-", and then for each node its name, format, and either "-", shape and values, or op,
// operands, axis and epsilon.
std::string Graph::text() const {
  std::string text = std::string(prefix) + (alone ? std::to_string(*alone) : "-");
  for (const Node& node : nodes) {
    text += node.op.empty() ? fmt::format(";{} {} - x{} {}", node.name, node.format->name,
                                          dims_text(node.dims), node.values)
                            : fmt::format(";{} {} {} {} {} {}", node.name, node.format->name, node.op,
                                          fmt::join(node.operands, ","), node.axis, node.epsilon);
  }
  return text;
}

Graph Graph::parse(std::string_view text) {
  const std::vector<std::string_view> parts = split(text.substr(prefix.size()), ";");
  if (parts.size() < 3) throw Error("a graph needs an input and a node");
  Graph graph;
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::vector<std::string_view> words = split(part, " ");
    const bool input = words.size() == 5 && words[2] == "-";
    if (!input && words.size() != 6) throw Error("'{:.40}' is no node of a graph", part);
    Node node{std::string(words[0]), input ? "" : std::string(words[2]), &find_format(words[1])};
    if (input) {
      node.dims = parse_dims(words[3]);
      node.values = words[4];
    } else {
      for (const std::string_view operand : split(words[3], ","))
        node.operands.push_back(number_in<size_t>(operand, "an operand"));
      node.axis = number_in<int>(words[4], "an axis");
      node.epsilon = std::strtod(std::string(words[5]).c_str(), nullptr);
      if (node.operands.empty() || std::ranges::max(node.operands) >= graph.nodes.size())
        throw Error("the operands of {} must come before it", node.name);
    }
    graph.nodes.push_back(node);
  }
  if (parts[0] != "-") graph.alone = number_in<size_t>(parts[0], "a node");
  if (graph.alone >= graph.nodes.size() || graph.measured().op.empty())
    throw Error("a graph must measure one of its ops");
  return graph;
}

Graph Graph::of_op(const TensorOp& op, Signature formats, const Dims& shape, const TensorMode& mode) {
  Graph graph;
  Node node{"out", std::string(op.name), formats.out, {}, mode.axis, mode.epsilon};
  if (op.form != Form::along_axis && mode.axis != -1) throw Error("{} has no axis to choose", op.name);
  if (!op.normalises() && mode.epsilon != TensorMode().epsilon) throw Error("{} has no epsilon", op.name);
  for (const Dims& dims : operand_dims(op, shape)) {
    node.operands.push_back(graph.nodes.size());
    graph.nodes.push_back({.name = "in", .op = "", .format = formats.indexed().in->element, .dims = dims});
  }
  graph.nodes.push_back(node);
  return graph;
}

std::string tensor_suffix(const TensorMode& mode) {
  if (dims_of(mode).empty()) return "";
  return fmt::format("/shape={}{}{}", dims_text(dims_of(mode)),
                     mode.axis != -1 ? fmt::format("/axis={}", mode.axis) : "",
                     mode.epsilon != TensorMode().epsilon ? fmt::format("/epsilon={}", mode.epsilon) : "");
}

}  // namespace lastbit
