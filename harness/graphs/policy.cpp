#include "harness/graphs/policy.h"

#include <set>

namespace lastbit {
namespace {

// In the order of PolicyList.
constexpr std::array<std::string_view, 4> usual_lists{
    "matmul batched_matmul conv2d",
    "add sub mul div add_n reciprocal sqrt log log1p tanh sigmoid erf erfc elu softplus gelu gelu_tanh silu "
    "softmax log_softmax layer_norm rms_norm batch_norm batch_norm_grad",
    "identity relu neg abs max fmin fmax minimum maximum floor ceil trunc round rint",
    "exp exp2 exp10 expm1 pow sum mean dot"};

using Nodes = std::set<size_t>;

class Colouring {
 public:
  explicit Colouring(const GraphFile& file)
      : nodes_(file.graph.nodes), units_(lowerable(file)), lists_(nodes_.size(), PolicyList::none) {
    for (const std::vector<size_t>& unit : units_) {
      for (const size_t node : unit) lists_[node] = list_of(file, nodes_[node].op);
    }
    // One that keeps its type still denies.
    for (size_t node = 0; node < nodes_.size(); ++node) {
      if (list_of(file, nodes_[node].op) == PolicyList::deny) lists_[node] = PolicyList::deny;
    }
  }

  Nodes lowered() {
    const auto clear = [&](size_t node) { return lists_[node] == PolicyList::clear; };
    const auto follows = [&](size_t node) { return clear(node) || lists_[node] == PolicyList::infer; };
    Nodes sensitive = all_in(PolicyList::deny);
    sensitive.merge(all_in(PolicyList::infer));
    sensitive = spread(sensitive, true, false, clear);
    Nodes denied =
        spread(all_in(PolicyList::deny), false, true, [&](size_t node) { return sensitive.contains(node); });
    share_among_groups(denied);

    const auto free = [&](size_t node) { return follows(node) && !denied.contains(node); };
    Nodes low = all_in(PolicyList::allow);
    std::erase_if(low, [&](size_t node) { return denied.contains(node); });
    const Nodes after = spread(low, false, true, free);
    low = spread(low, true, false, [&](size_t node) { return after.contains(node); });
    for (size_t count = 0; std::exchange(count, low.size()) != low.size();) {
      share_among_groups(low);
      low = spread(low, true, true, [&](size_t node) { return free(node) && clear(node); });
    }
    return low;
  }

 private:
  static PolicyList list_of(const GraphFile& file, const std::string& op) {
    if (const auto moved = file.policy.find(op); moved != file.policy.end()) return moved->second;
    const auto has_op = [&](std::string_view list) { return std::ranges::contains(split(list, " "), op); };
    return static_cast<PolicyList>(std::ranges::find_if(usual_lists, has_op) - usual_lists.begin());
  }

  [[nodiscard]] Nodes all_in(PolicyList list) const {
    Nodes found;
    for (size_t node = 0; node < nodes_.size(); ++node) {
      if (lists_[node] == list) found.insert(node);
    }
    return found;
  }

  // With all that can be reached from them, toward the inputs or the output, through nodes that pass the
  // test.
  template <class Test>
  Nodes spread(Nodes reached, bool upstream, bool downstream, Test passes) const {
    for (size_t count = 0; std::exchange(count, reached.size()) != reached.size();) {
      for (size_t node = 0; node < nodes_.size(); ++node) {
        for (const size_t operand : nodes_[node].operands) {
          if (downstream && reached.contains(operand) && passes(node)) reached.insert(node);
          if (upstream && reached.contains(node) && passes(operand)) reached.insert(operand);
        }
      }
    }
    return reached;
  }

  void share_among_groups(Nodes& nodes) const {
    for (const std::vector<size_t>& unit : units_) {
      if (std::ranges::any_of(unit, [&](size_t node) { return nodes.contains(node); }))
        nodes.insert(unit.begin(), unit.end());
    }
  }

  const std::vector<Node>& nodes_;
  std::vector<std::vector<size_t>> units_;
  std::vector<PolicyList> lists_;
};

// Where all its users take one format, a cast gives that, and needs no second one after it.
void retarget_casts(const GraphFile& file, std::vector<Node>& nodes) {
  for (size_t cast = 0; cast < nodes.size(); ++cast) {
    if (nodes[cast].op != "cast") continue;
    std::set<const Format*> wanted;
    for (const Node& user : nodes) {
      if (std::ranges::contains(user.operands, cast))
        wanted.insert(user.op == "cast" ? nodes[cast].format : user.format);
    }
    // A narrowing cast is there for its rounding.
    if (wanted.size() == 1 && nodes[cast].format->width == 32 && !file.traits[cast].keeps_type)
      nodes[cast].format = *wanted.begin();
    if (nodes[cast].format == nodes[nodes[cast].operands[0]].format) nodes[cast].op = "identity";
  }
}

}  // namespace

const Format& find_low_format(std::string_view name) {
  const Format& format = find_format(name);
  if (format.width != 16 || format.is_integer())
    throw Error("a graph is lowered to f16 or bf16, not to {}", format.name);
  return format;
}

std::vector<std::vector<size_t>> lowerable(const GraphFile& file) {
  std::vector<std::vector<size_t>> units;
  for (size_t node = 0; node < file.traits.size(); ++node) {
    const std::string& group = file.traits[node].group;
    const auto own = std::ranges::find_if(
        units, [&](const auto& unit) { return !group.empty() && file.traits[unit[0]].group == group; });
    (own != units.end() ? *own : units.emplace_back()).push_back(node);
  }
  const auto fixed = [&](size_t node) {
    return file.traits[node].keeps_type || file.graph.nodes[node].format->width != 32 ||
           file.graph.nodes[node].op == "cast";
  };
  std::erase_if(units, [&](const auto& unit) { return std::ranges::any_of(unit, fixed); });
  return units;
}

void lower_by_policy(GraphFile& file, const Format& low) {
  for (const size_t node : Colouring(file).lowered()) file.graph.nodes[node].format = &low;
}

Graph with_casts(const GraphFile& file) {
  std::vector<Node> nodes = file.graph.nodes;
  retarget_casts(file, nodes);
  Graph graph;
  std::vector<std::map<const Format*, size_t>> places;  // Of each node's values, in each format.
  for (Node node : nodes) {
    for (size_t& operand : node.operands) {
      const Node& source = nodes[operand];
      const auto [place, is_new] =
          places[operand].try_emplace(node.op == "cast" ? source.format : node.format, graph.nodes.size());
      if (is_new)
        graph.nodes.push_back({fmt::format("{}.{}", source.name, node.format->name),
                               "cast",
                               node.format,
                               {places[operand][source.format]}});
      operand = place->second;
    }
    places.push_back({{node.format, graph.nodes.size()}});
    graph.nodes.push_back(node);
  }
  return graph;
}

}  // namespace lastbit
