#include "harness/tensors/performer.h"

#include <cstring>

#include "harness/kernels/guarded_buffer.h"
#include "harness/kernels/registers.h"

namespace lastbit {
namespace {

// One makes a finite number in each format, and the other a NaN.
uint8_t fill_for(Placement placement) { return placement == Placement::other_fill ? 0xff : 0xde; }

}  // namespace

uint32_t unwritten_bits(const Format& format, Placement placement) {
  return fill_for(placement) * 0x01010101U & static_cast<uint32_t>(format.all_bits());
}

Bytes stored(const Format& format, std::span<const double> values) {
  Bytes bytes(values.size() * format.bytes());
  with_elements(reinterpret_cast<std::byte*>(bytes.data()), format, [&]<class Element>(Element* array) {
    for (const double value : values) *array++ = static_cast<Element>(bits_of(format, value));
  });
  return bytes;
}

TensorResult Performer::run_node(const Program& program, size_t number, const std::vector<Bytes>& values,
                                 Placement placement) {
  const Node& node = program.graph.nodes[number];
  const Kernel& kernel = contestant_.parts.empty() ? *contestant_.kernel : *contestant_.parts.at(number);
  const auto dims = [&](size_t its_node) -> const Dims& {
    return program.steps[program.of_node[its_node]].dims;
  };
  const bool elementwise = find_tensor_op(node.op) == nullptr;
  const size_t count = size_of(dims(number));
  const size_t multiple = kernel.info.contract.length_multiple;
  const Dims flat{(count + multiple - 1) / multiple * multiple};

  TensorCall call{{},
                  elementwise ? 0 : axis_in(dims(node.operands[0]), node.axis),
                  node.epsilon,
                  fill_for(placement),
                  placement == Placement::before_guard};
  Bytes operands;
  for (const size_t operand : node.operands) {
    call.shapes.push_back(elementwise ? flat : dims(operand));
    if (!elementwise || (dims(operand) == dims(number) && flat[0] == count)) {
      operands.append_range(values[operand]);
      continue;
    }
    const size_t element = program.graph.nodes[operand].format->bytes();
    for (size_t i = 0; i < flat[0]; ++i)
      std::copy_n(
          &values[operand][Program::broadcast(dims(operand), dims(number), std::min(i, count - 1)) * element],
          element, std::back_inserter(operands));
  }
  call.shapes.push_back(elementwise ? flat : dims(number));

  TensorResult result;
  heartbeat_.activity.layout.placement = placement;
  heartbeat_.around([&] {
    const uint64_t start = ticks();
    result = kernel.call_tensors(call, operands);
    kernel_ticks_ += ticks() - start;
  });
  result.output.resize(count * node.format->bytes());
  return result;
}

Performed Performer::run(const Program& program, std::vector<Bytes> values, Placement placement) {
  const Graph& graph = program.graph;
  const size_t last = graph.alone.value_or(graph.nodes.size() - 1);
  values.resize(graph.nodes.size());
  Performed performed;
  for (size_t node = graph.alone.value_or(0); node <= last; ++node) {
    if (graph.nodes[node].op.empty()) continue;
    TensorResult result = run_node(program, node, values, placement);
    values[node] = std::move(result.output);
    performed.faults |= result.faults;
  }
  with_elements(reinterpret_cast<std::byte*>(values[last].data()), *graph.nodes[last].format,
                [&]<class Element>(const Element* array) {
                  performed.outputs.assign_range(std::span(array, values[last].size() / sizeof(Element)));
                });
  return performed;
}

}  // namespace lastbit
