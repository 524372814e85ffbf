#include "harness/graphs/graph_file.h"

#include <fmt/ranges.h>

#include "oracles/formats/text.h"
#include "oracles/inputs/range.h"
#include "oracles/ops/op.h"
#include "oracles/tensors/program.h"

namespace lastbit {
namespace {

constexpr size_t most_nodes = 200;

// A number may stand without quotes.
std::string read_text(const Json& object, const char* key, const std::string& otherwise = "") {
  if (!object.contains(key)) return otherwise;
  if (!object[key].is_string() && !object[key].is_number()) throw Error("'{}' must be a string", key);
  return object[key].is_string() ? object[key].get<std::string>() : to_text(object[key]);
}

// It becomes part of a case's name.
std::string checked_name(const std::string& name) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  if (name.empty() || name.size() > 64 || !std::ranges::all_of(name, plain))
    throw Error("it needs a 'name' of up to 64 letters, digits, '_' and '-', not '{:.70}'", name);
  return name;
}

const Format& read_format(const Json& json, const std::string& otherwise) {
  const Format& format = find_format(read_text(json, "format", otherwise));
  if (format.name != "f32" && format.name != "f16" && format.name != "bf16")
    throw Error("tensors are f32, f16 or bf16, not {}", format.name);
  return format;
}

void read_input(const Json& json, Node& node) {
  check_keys(json, "an input, which has no 'op',", {"name", "format", "shape", "values", "variable", "why"});
  node.dims = parse_dims(json.value("shape", Json()).is_array()
                             ? fmt::format("{}", fmt::join(json["shape"].get<std::vector<double>>(), "x"))
                             : read_text(json, "shape"));
  node.values = lower_case(read_text(json, "values", "-1:1"));
  std::erase(node.values, ' ');
  if (node.values == "identity") return;
  const Format& format = *node.format;
  if (!node.values.contains(':')) return void(parse_value(format, node.values));
  if (const ValueRange range = ValueRange::parse(format, node.values);
      range.nan || !format.is_finite(range.low) || !format.is_finite(range.high))
    throw Error("the values '{}' are not all finite in {}", node.values, format.name);
}

void read_op(const Json& json, const Graph& graph, Node& node) {
  check_keys(json, "a node", {"name", "format", "op", "inputs", "axis", "epsilon", "keep", "group", "why"});
  node.op = find_op(read_text(json, "op")).name;
  const TensorOp* op = find_tensor_op(node.op);
  if (node.op.starts_with(Graph::prefix)) throw Error("a graph is no op");
  if (json.contains("axis") && (op == nullptr || op->form != TensorOp::Form::along_axis))
    throw Error("{} has no axis to choose", node.op);
  if (json.contains("epsilon") && (op == nullptr || !op->normalises()))
    throw Error("{} has no epsilon", node.op);
  if (json.contains("axis")) node.axis = read_axis(json, "axis");
  node.epsilon = read_size(json, "epsilon").value_or(node.epsilon);
  // As in a chain.
  if (!json.contains("inputs") && !graph.nodes.empty()) node.operands = {graph.nodes.size() - 1};
  for (const std::string& name : read_words(json, "inputs")) {
    const auto found = std::ranges::find(graph.nodes, name, &Node::name);
    if (found == graph.nodes.end()) throw Error("no node before it is called '{}'", name);
    node.operands.push_back(static_cast<size_t>(found - graph.nodes.begin()));
  }
  if (node.operands.empty() || node.operands.size() > 64) throw Error("it needs from 1 to 64 'inputs'");
}

void read_node(const Json& json, const Json& earlier, GraphFile& file) {
  if (!json.is_object()) throw Error("a node must be an object in braces");
  Node node{checked_name(read_text(json, "name")), "", &read_format(json, std::string(file.format->name))};
  if (std::ranges::contains(file.graph.nodes, node.name, &Node::name))
    throw Error("an earlier node is called '{}' too", node.name);
  json.contains("op") ? read_op(json, file.graph, node) : read_input(json, node);
  const bool reads_variable = node.op == "identity" && read_flag(earlier[node.operands[0]], "variable");
  file.traits.push_back(
      {node.op.empty() || read_flag(json, "keep") || reads_variable, read_text(json, "group")});
  file.graph.nodes.push_back(node);
}

void read_policy(const Json& json, GraphFile& file) {
  const std::vector<std::string> lists{"allow", "infer", "clear", "deny", "none"};
  check_keys(json, "a policy", lists);
  for (size_t list = 0; list < lists.size(); ++list) {
    if (json.value(lists[list], Json()) == Json::array()) continue;
    for (const std::string& op : read_words(json, lists[list].c_str())) {
      if (!file.policy.emplace(find_op(op).name, static_cast<PolicyList>(list)).second)
        throw Error("the policy has {} twice", op);
    }
  }
}

GraphFile read_graph(const Json& json, const std::string& usual_name) {
  if (!json.is_object() || !json.value("nodes", Json()).is_array())
    throw Error(R"(it is not a graph, which is {{"nodes": [...]}})");
  check_keys(json, "a graph", {"name", "format", "nodes", "policy", "why", "$schema"});
  if (json["nodes"].size() > most_nodes) throw Error("a graph has at most {} nodes", most_nodes);
  GraphFile file{
      checked_name(read_text(json, "name", usual_name)), &read_format(json, "f32"), {}, {}, {}, json};
  for (const Json& node : json["nodes"]) {
    try {
      read_node(node, json["nodes"], file);
    } catch (const Error& error) {
      throw error.in(fmt::format("node {}", file.traits.size() + 1));
    }
  }
  if (file.traits.empty() || file.graph.nodes.back().op.empty())
    throw Error("the last node is the output, and must have an 'op'");
  file.traits.back().keeps_type = true;
  read_policy(json.value("policy", Json::object()), file);
  [[maybe_unused]] const Program shapes_fit(file.graph);
  return file;
}

}  // namespace

std::vector<GraphFile> read_graphs(const std::filesystem::path& path) {
  return read_json_file(path, [&](const Json& json) {
    std::string stem = path.stem().string().substr(0, 64);
    std::ranges::replace_if(
        stem, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, '-');
    if (!json.contains("graphs")) return std::vector{read_graph(json, stem)};
    check_keys(json, "a list of graphs", {"graphs", "why", "$schema"});
    if (!json["graphs"].is_array() || json["graphs"].empty())
      throw Error("'graphs' must be a list of one or more");
    std::vector<GraphFile> files;
    for (const Json& graph : json["graphs"]) {
      try {
        files.push_back(read_graph(graph, ""));
      } catch (const Error& error) {
        throw error.in(fmt::format("graph {}", files.size() + 1));
      }
    }
    return files;
  });
}

}  // namespace lastbit
