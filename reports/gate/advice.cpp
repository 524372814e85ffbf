#include "reports/gate/advice.h"

#include <fmt/ranges.h>

#include "reports/render/words.h"

namespace lastbit {
namespace {

constexpr double far_too_loose = 4;

// One line for all rules of a kind, since a shared file has many.
void add_note(const std::vector<const Rule*>& rules, std::string_view what, std::vector<std::string>& notes) {
  if (rules.empty()) return;
  const std::string more =
      rules.size() > 1 ? fmt::format(", and {}", counted(rules.size() - 1, "other")) : "";
  notes.push_back(fmt::format("{}: {} ({}){}", what, rules[0]->name, rules[0]->match[0], more));
}

}  // namespace

void Advice::add(const Assessment& assessment) {
  for (const auto& [rule, usage] : assessment.usage) {
    Total& total = totals_[rule];
    total.max_ulp = std::max(total.max_ulp, usage.max_ulp.value_or(Ulps()));
    total.allowed.resize(usage.allowed.size());
    for (size_t i = 0; i < usage.allowed.size(); ++i) total.allowed[i] += usage.allowed[i];
  }
}

std::vector<std::string> Advice::notes(const Budgets& budgets, std::span<const Report> reports) const {
  std::vector<std::string> notes;
  std::vector<const Rule*> elsewhere;
  std::vector<const Rule*> idle;
  for (const Rule& rule : budgets.rules) {
    const auto total = totals_.find(&rule);
    if (total == totals_.end()) {
      (std::ranges::any_of(reports, [&](const Report& report) { return rule.is_for(report.host); })
           ? idle
           : elsewhere)
          .push_back(&rule);
      continue;
    }
    // --max-ulp is not a file that anyone could tighten.
    const Ulps worst = total->second.max_ulp;
    if (!budgets.files.empty() && rule.max_ulp &&
        *rule.max_ulp > far_too_loose * std::max(worst.value(), 0.5)) {
      notes.push_back(fmt::format("far too loose: {} ({}) allows {} ulp, and the worst here is {}", rule.name,
                                  rule.match[0], *rule.max_ulp, describe(worst)));
    }
    std::vector<std::string> stale;
    for (size_t i = 0; i < rule.allow.size(); ++i) {
      const Allowance& allowance = rule.allow[i];
      if (total->second.allowed[i] == 0)
        stale.push_back(fmt::format("{}{}{}", info(allowance.kind).name,
                                    allowance.range.empty() ? "" : " in ", allowance.range));
    }
    if (!stale.empty())
      notes.push_back(fmt::format("stale allowance: {} ({}) allows {}, and nothing here needs that",
                                  rule.name, rule.match[0], fmt::join(stale, "; ")));
  }
  add_note(elsewhere, "for another machine", notes);
  add_note(idle, "decides no result here", notes);
  return notes;
}

}  // namespace lastbit
