// How the figures of tensor ops and graphs read.
#pragma once

#include <string>
#include <vector>

#include "reports/report/report.h"

namespace lastbit {

// "-" if there is none.
std::string describe_roundoffs(const Result& result);
// A label and its text, in rows. None for an elementwise case.
std::vector<std::vector<std::string>> tensor_facts(const Result& result);

// The results of a graph's nodes on the same target, in the graph's order. None for any other result.
std::vector<const Result*> nodes_of(const Report& report, const Result& result);
// With a row of headings.
std::vector<std::vector<std::string>> node_table(const std::vector<const Result*>& nodes);

}  // namespace lastbit
