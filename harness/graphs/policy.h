// Automatic mixed precision: which nodes are lowered, and the casts that this takes.
#pragma once

#include "harness/graphs/graph_file.h"

namespace lastbit {

// Throws unless it is f16 or bf16.
const Format& find_low_format(std::string_view name);

// The sets of nodes that can be lowered, each only as a whole.
std::vector<std::vector<size_t>> lowerable(const GraphFile& file);

void lower_by_policy(GraphFile& file, const Format& low);

// With a cast wherever a node's format is not its operand's.
Graph with_casts(const GraphFile& file);

}  // namespace lastbit
