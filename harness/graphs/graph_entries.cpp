#include "harness/graphs/graph_entries.h"

#include <fmt/ranges.h>

#include "harness/graphs/policy.h"

namespace lastbit {
namespace {

// The kernels of one name and target.
struct Kit {
  std::string name;  // With any variant.
  std::string target;
  std::map<size_t, const Entry*> by_node{};
  std::string missing{};  // The first op that it lacks.
};

Kit kit_for(const Graph& graph, Kit kit, const std::vector<Entry>& kernels) {
  for (size_t number = 0; number < graph.nodes.size(); ++number) {
    const Node& node = graph.nodes[number];
    if (node.op.empty()) continue;
    const std::string wanted =
        fmt::format("{}/{}", node.op, Signature{graph.nodes[node.operands[0]].format, node.format}.name());
    for (const std::string& name : {kit.name, kit.name.substr(0, kit.name.find('+'))}) {
      const auto found =
          std::ranges::find_if(kernels, [&, full = fmt::format("{}/{}", name, wanted)](const Entry& entry) {
            return entry.name == full && entry.target() == kit.target;
          });
      if (found != kernels.end()) kit.by_node.try_emplace(number, &*found);
    }
    if (!kit.by_node.contains(number) && kit.missing.empty()) kit.missing = wanted;
  }
  return kit;
}

Entry entry_for(const Graph& graph, const std::string& name, const Kit& kit) {
  Entry entry = *kit.by_node.at(graph.alone.value_or(graph.nodes.size() - 1));
  entry.name = graph.alone ? fmt::format("{}/node={}", name, graph.measured().name) : name;
  entry.info.op = graph.text();
  entry.info.format = Signature{graph.nodes[0].format, graph.measured().format}.name();
  entry.info.contract = {};
  if (graph.alone) return entry;
  std::set<std::string> hashes;
  for (const auto& [node, part] : kit.by_node) {
    entry.kernel.parts[node] = {part->kernel.source, part->kernel.index};
    if (entry.skipped.empty()) entry.skipped = part->skipped;
    hashes.insert(part->build.hash);
    entry.dependencies += part->dependencies;
    entry.build.libraries.insert(part->build.libraries.begin(), part->build.libraries.end());
  }
  if (hashes.size() > 1) entry.build.hash = digest_of(fmt::format("{}", fmt::join(hashes, ""))).hex();
  return entry;
}

}  // namespace

std::vector<Entry> graph_entries(const GraphFile& file, const std::string& suffix,
                                 const std::vector<Entry>& kernels, bool idle_variants) {
  Graph graph = with_casts(file);
  std::set<std::pair<std::string, std::string>> seen;
  std::vector<Entry> entries;
  std::optional<Kit> nearest;
  for (const Entry& kernel : kernels) {
    const std::string name = kernel.name.substr(0, kernel.name.find('/'));
    if (!seen.emplace(name, kernel.target()).second) continue;
    const Kit kit = kit_for(graph, {name, kernel.target()}, kernels);
    if (!nearest || kit.by_node.size() > nearest->by_node.size()) nearest = kit;
    const auto its_own = [&](const auto& part) { return part.second->name.starts_with(name + '/'); };
    if (!kit.missing.empty() || (!idle_variants && std::ranges::none_of(kit.by_node, its_own))) continue;
    const std::string whole = fmt::format("{}/graph:{}/{}{}", name, file.name, file.format->name, suffix);
    graph.alone.reset();
    entries.push_back(entry_for(graph, whole, kit));
    for (const auto& [node, part] : kit.by_node) {
      graph.alone = node;
      entries.push_back(entry_for(graph, whole, kit));
    }
  }
  if (entries.empty())
    throw Error("no kernels of one name have all ops of the graph {}{}", file.name,
                nearest ? fmt::format("; {} lacks {}", nearest->name, nearest->missing) : "");
  return entries;
}

}  // namespace lastbit
