// Graph files. reports/schema/graph.schema.json describes them.
#pragma once

#include <filesystem>
#include <map>

#include "oracles/tensors/graph.h"
#include "reports/report/json.h"

namespace lastbit {

// The lists of the mixed-precision policy. An op in none keeps its type.
enum class PolicyList { allow, infer, clear, deny, none };

// A graph as its author wrote it, before any cast is inserted.
struct GraphFile {
  struct Traits {
    bool keeps_type = false;
    std::string group;
  };

  std::string name;
  const Format* format = nullptr;  // Of the nodes that name none.
  Graph graph;
  std::vector<Traits> traits;                // For each node.
  std::map<std::string, PolicyList> policy;  // The ops that it moves to another list.
  Json json;
};

std::vector<GraphFile> read_graphs(const std::filesystem::path& path);

}  // namespace lastbit
