#include "oracles/tensors/program.h"

#include "oracles/ops/op.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

using StepKind = Step::Kind;

// Adds the steps of one node. A step is named by its number.
class Lowering {
 public:
  Lowering(Program& program, const Node& node, std::vector<size_t> operands)
      : program_(program), node_(node), in_(std::move(operands)) {}

  size_t lower() {
    const TensorOp* op = find_tensor_op(node_.op);
    const size_t due = op != nullptr ? op->operands : find_op(node_.op).arity;
    if (due != 0 && due != in_.size())
      throw Error("{} takes {} operand{}, not {}", node_.op, due, due == 1 ? "" : "s", in_.size());
    if (op == nullptr) return map(find_op(node_.op).expr, in_);
    if (op->linear) return linear(*op);
    if (op->name != "max") return op->normalises() ? normalised() : softmax();
    const size_t most = reduce(StepKind::max, in_[0], false);
    magnitude = absolute(most);
    textbook_bound = 0;
    return most;
  }

  std::optional<size_t> magnitude;
  size_t terms = 0;
  std::optional<size_t> textbook_bound;

 private:
  [[nodiscard]] Dims dims(size_t step) const { return program_.steps[step].dims; }
  size_t add(Step step) {
    size_of(step.dims);
    program_.steps.push_back(std::move(step));
    return program_.steps.size() - 1;
  }

  size_t map(const Expr& expr, const std::vector<size_t>& operands) {
    Dims joint;
    for (const size_t operand : operands) {
      const Dims own = dims(operand);
      joint.insert(joint.begin(), own.size() - std::min(own.size(), joint.size()), 1);
      for (size_t i = 1; i <= own.size(); ++i) {
        size_t& side = joint[joint.size() - i];
        if (side != 1 && own[own.size() - i] != 1 && own[own.size() - i] != side)
          throw Error("the shapes '{}' and '{}' do not broadcast", dims_text(dims(operands[0])),
                      dims_text(own));
        side = std::max(side, own[own.size() - i]);
      }
    }
    return add({.kind = StepKind::map, .operands = operands, .dims = joint, .expr = expr});
  }
  size_t absolute(size_t step) { return map(find_op("abs").expr, {step}); }

  size_t reduce(StepKind kind, size_t operand, size_t from, size_t to, bool keep) {
    Dims left = dims(operand);
    const size_t length = size_of(std::span(left).subspan(from, to - from));
    const size_t inner = size_of(std::span(left).subspan(to));
    std::fill_n(left.begin() + static_cast<ptrdiff_t>(from), to - from, 1);
    if (!keep) left.erase(left.begin() + static_cast<ptrdiff_t>(from));
    return add({.kind = kind, .operands = {operand}, .dims = left, .length = length, .inner = inner});
  }
  // Along the axis; for a batch norm, along all the others.
  size_t reduce(StepKind kind, size_t operand, bool keep) {
    const Dims all = dims(operand);
    const size_t axis = axis_in(all, node_.axis);
    const bool across = node_.op.starts_with("batch_norm");
    terms = across ? size_of(all) / all[axis] : all[axis];
    if (!across) return reduce(kind, operand, axis, axis + 1, keep);
    return reduce(kind, reduce(kind, operand, 0, axis, true), axis + 1, all.size(), true);
  }
  size_t mean(size_t operand, bool keep = true) {
    const size_t total = reduce(StepKind::sum, operand, keep);
    return map(x / static_cast<double>(terms), {total});
  }

  size_t product(size_t left, size_t right) {
    Dims a = dims(left);
    const Dims b = dims(right);
    const bool convolution = node_.op == "conv2d";
    const size_t rank = convolution ? 4 : node_.op == "matmul" ? 2 : 3;
    if (a.size() != rank || b.size() != rank || a.back() != b[rank - 2] || (rank == 3 && a[0] != b[0]) ||
        (convolution && (b[0] != b[1] || b[0] % 2 == 0)))
      throw Error("{} cannot take the shapes '{}' and '{}'", node_.op, dims_text(a), dims_text(b));
    if (convolution) {
      a.back() *= b[0] * b[1];
      left = add({.kind = StepKind::patches, .operands = {left}, .dims = a, .length = b[0]});
    }
    terms = std::exchange(a.back(), b.back());
    return add({.kind = StepKind::product,
                .operands = {left, right},
                .dims = a,
                .length = terms,
                .inner = b.back()});
  }

  size_t linear(const TensorOp& op) {
    const auto of = [&](const std::vector<size_t>& in) {
      if (op.name == "sum") return reduce(StepKind::sum, in[0], false);
      if (op.name == "mean") return mean(in[0], false);
      if (op.name == "dot") return reduce(StepKind::sum, map(x * y, in), false);
      if (op.form != TensorOp::Form::list) return product(in[0], in[1]);
      size_t total = in[0];
      for (terms = 1; terms < in.size(); ++terms) total = map(x + y, {total, in[terms]});
      return total;
    };
    std::vector<size_t> sizes;
    for (const size_t operand : in_) {
      if (op.form != TensorOp::Form::product && op.form != TensorOp::Form::convolution &&
          dims(operand) != dims(in_[0]))
        throw Error("the operands of {} must have one shape", op.name);
      sizes.push_back(absolute(operand));
    }
    magnitude = of(sizes);
    textbook_bound = terms - (op.name == "sum" || op.name == "add_n" ? 1 : 0);
    return of(in_);
  }

  size_t softmax() {
    const size_t shifted = map(x - y, {in_[0], reduce(StepKind::max, in_[0], true)});
    const size_t powers = map(call("exp", x), {shifted});
    const size_t total = reduce(StepKind::sum, powers, true);
    if (node_.op == "softmax") return *(magnitude = map(x / y, {powers, total}));
    const size_t logarithm = map(call("log", x), {total});
    // A roundoff of the sum moves its logarithm by as much.
    magnitude = map(y - x + 1.0, {shifted, logarithm});
    return map(x - y, {shifted, logarithm});
  }

  // Without scale or offset. The gradient takes the output's gradient and then the input, and gives the
  // input's.
  size_t normalised() {
    const size_t input = in_.back();
    const bool centres = node_.op != "rms_norm";
    const size_t centred = centres ? map(x - y, {input, mean(input)}) : input;
    const size_t sizes = centres ? map(x + y, {absolute(input), mean(absolute(input))}) : absolute(input);
    const size_t variance =
        map(x + find_op(fmt::format("{}+x", node_.epsilon)).expr[0], {mean(map(x * x, {centred}))});
    const size_t scale = map(call("rsqrt", x), {variance});
    if (in_.size() == 1) {
      magnitude = map(x * y, {sizes, scale});
      return map(x * y, {centred, scale});
    }
    if (dims(in_[0]) != dims(input)) throw Error("the operands of {} must have one shape", node_.op);
    const auto gradient = [&](size_t slopes, size_t distances, double sign) {
      const size_t level = map(x + sign * y, {slopes, mean(slopes)});
      const size_t tilt = map(x / y, {mean(map(x * y, {level, distances})), variance});
      return map((x + sign * y * Expr::variable(2)) * Expr::variable(3), {level, distances, tilt, scale});
    };
    magnitude = gradient(absolute(in_[0]), sizes, 1);
    return gradient(in_[0], centred, -1);
  }

  const Expr x = Expr::variable(0);
  const Expr y = Expr::variable(1);
  Program& program_;
  const Node& node_;
  std::vector<size_t> in_;
};

}  // namespace

Program::Program(Graph its_graph) : graph(std::move(its_graph)), fed(graph.nodes.size()) {
  const auto lower = [&](const Node& node, bool measured, auto step_of) {
    std::vector<size_t> operands;
    for (const size_t operand : node.operands) operands.push_back(step_of(operand));
    Lowering lowering(*this, node, operands);
    try {
      const size_t step = lowering.lower();
      if (measured)
        std::tie(result, magnitude, terms, textbook_bound) =
            std::tuple(step, lowering.magnitude.value_or(step), lowering.terms, lowering.textbook_bound);
      return step;
    } catch (const Error& error) {
      throw error.in(graph.nodes[0].values.empty() ? "" : "node " + node.name);
    }
  };
  for (const Node& node : graph.nodes) {
    if (!node.op.empty()) {
      of_node.push_back(
          lower(node, &node == &graph.nodes.back(), [&](size_t operand) { return of_node[operand]; }));
      continue;
    }
    size_of(node.dims);
    steps.push_back({.kind = StepKind::input, .operands = {}, .dims = node.dims, .node = of_node.size()});
    if (!graph.alone) fed[of_node.size()] = steps.size() - 1;
    of_node.push_back(steps.size() - 1);
  }
  if (!graph.alone) return;
  lower(graph.measured(), true, [&](size_t operand) {
    const size_t exact = of_node[operand];
    if (!graph.nodes[operand].op.empty())
      steps.push_back({.kind = StepKind::rounded,
                       .operands = {exact},
                       .dims = Dims(steps[exact].dims),
                       .format = graph.nodes[operand].format});
    return *(fed[operand] = graph.nodes[operand].op.empty() ? exact : steps.size() - 1);
  });
}

size_t Program::broadcast(const Dims& operand, const Dims& dims, size_t index) {
  size_t place = 0;
  for (size_t i = 1, stride = 1; i <= operand.size();
       index /= dims[dims.size() - i], stride *= operand[operand.size() - i], ++i)
    place += operand[operand.size() - i] > 1 ? index % dims[dims.size() - i] * stride : 0;
  return place;
}

std::optional<size_t> Program::in_patch(const Step& step, size_t index) const {
  const Dims& image = steps[step.operands[0]].dims;
  const size_t pixel = index / step.dims[3];
  const size_t tap = index % step.dims[3] / image[3];
  // Past an edge, these wrap around to large numbers.
  const size_t row = pixel / image[2] % image[1] + tap / step.length - step.length / 2;
  const size_t column = pixel % image[2] + tap % step.length - step.length / 2;
  if (row >= image[1] || column >= image[2]) return std::nullopt;
  return ((pixel / image[2] / image[1] * image[1] + row) * image[2] + column) * image[3] + index % image[3];
}

}  // namespace lastbit
