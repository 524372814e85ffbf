// Reports for a terminal.
#pragma once

#include "reports/render/agreement.h"

namespace lastbit {

enum class View {
  automatic,  // In full if that fits a screen, else a summary that does.
  table,      // A line for each group of agreeing targets.
  full,
};

std::string render_text(const Report& report, const CaseFilter& filter, View view);

// What is wrong first, in about a screen.
std::string render_summary(const std::vector<Agreement>& groups);

}  // namespace lastbit
