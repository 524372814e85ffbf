// Writes the budgets that make reports pass.
#pragma once

#include <span>

#include "reports/gate/budgets.h"

namespace lastbit {

// The rules to append. Each is for one case: a copy of the rule that fails, widened no more than it must be.
std::vector<Json> rules_to_accept(std::span<const Report> reports, Budgets budgets, const std::string& why);

// Adds them at the end of a budget file's list, and keeps every byte that was there.
std::string append_rules(std::string text, const std::vector<Json>& rules);

}  // namespace lastbit
