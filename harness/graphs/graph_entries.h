// Makes cases of a graph, from the kernels that are there.
#pragma once

#include "harness/graphs/graph_file.h"
#include "harness/plan/catalog.h"

namespace lastbit {

// For each kernel name and target that has all its ops: the whole graph, and then each node alone. A variant
// is filled up from the plain kernels. `suffix` ends the graph's name. A variant of which it uses nothing
// is left out, unless `idle_variants`. Throws if there is none.
std::vector<Entry> graph_entries(const GraphFile& file, const std::string& suffix,
                                 const std::vector<Entry>& kernels, bool idle_variants = false);

}  // namespace lastbit
