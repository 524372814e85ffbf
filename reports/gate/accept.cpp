#include "reports/gate/accept.h"

#include <cmath>

#include "oracles/formats/text.h"
#include "reports/gate/apart.h"
#include "reports/report/ranges.h"

namespace lastbit {
namespace {

// Up to three significant digits, which reads as a budget and not as a measurement.
double as_budget(Ulps error) {
  const double figure = std::max(error.value(), 0.5);
  const double nearest = std::strtod(fmt::format("{:.2e}", figure).c_str(), nullptr);
  if (nearest >= figure) return nearest;
  return std::strtod(
      fmt::format("{:.2e}", nearest + std::pow(10, std::floor(std::log10(figure)) - 2)).c_str(), nullptr);
}

std::string literally(std::string_view name) {
  std::string pattern;
  for (const char letter : name)
    pattern += std::string(std::string_view("*?[\\").contains(letter) ? "\\" : "") + letter;
  return pattern;
}

// No range can name a NaN or a tensor, so those are allowed by their count alone.
Json allowance_for(Finding kind, const Format& in, CountedRange inputs) {
  Json allowance{{"kind", info(kind).name}};
  if (!in.is_nan(inputs.last) && in.element == nullptr) {
    if (in.rank(inputs.first) > in.rank(inputs.last)) std::swap(inputs.first, inputs.last);
    allowance["range"] = fmt::format("{}:{}", to_decimal(in, inputs.first), to_decimal(in, inputs.last));
  }
  allowance["max_count"] = inputs.count;
  return allowance;
}

void allow_findings(Json& rule, const Usage& usage, const Format& in) {
  for (size_t i = 0; i < usage.allowed.size(); ++i) {
    Json& allowance = rule["allow"][i];
    if (allowance.contains("max_count") && allowance["max_count"] < usage.allowed[i])
      allowance["max_count"] = usage.allowed[i];
  }
  for (const auto& [kind, cells] : usage.unexcused) {
    if (kind == Finding::undecided) continue;
    if (in.element != nullptr) {
      CountedRange all{0, 0, 0};
      for (const CountedRange& cell : cells) all.count += cell.count;
      rule["allow"].push_back(allowance_for(kind, in, all));
      continue;
    }
    std::vector<CountedRange> numbers;
    for (const CountedRange& cell : cells) {
      if (in.is_nan(cell.last)) rule["allow"].push_back(allowance_for(kind, in, cell));
      if (!in.is_nan(cell.last)) numbers.push_back(cell);
    }
    for (const CountedRange& range : join_ranges(in, numbers))
      rule["allow"].push_back(allowance_for(kind, in, range));
  }
}

void raise_limits(Json& json, const Rule& rule, const Usage& usage, const Result& result) {
  if (!result.tensor) json.erase("max_roundoffs");
  if (!result.tensor && !rule.max_ulp && rule.max_roundoffs)
    json["max_ulp"] = as_budget(usage.max_ulp.value_or(Ulps()));
  if (result.tensor && result.tensor->roundoffs &&
      result.tensor->roundoffs->error.value() > rule.max_roundoffs.value_or(HUGE_VAL))
    json["max_roundoffs"] = as_budget(result.tensor->roundoffs->error);
  const Ulps worst = usage.max_ulp.value_or(Ulps());
  const Ulps normal = usage.max_ulp_normal.value_or(Ulps());
  if (usage.over_ulp) json["max_ulp"] = as_budget(worst);
  // A large error among the subnormals must not open the door everywhere else.
  const bool hidden = usage.over_ulp && !rule.max_ulp_normal &&
                      worst.value() > 2 * std::max({normal.value(), rule.max_ulp.value_or(0), 0.5});
  if (hidden) json["max_ulp_normal"] = std::max(as_budget(normal), rule.max_ulp.value_or(0));
  if (rule.max_ulp_normal && normal.value() > *rule.max_ulp_normal)
    json["max_ulp_normal"] = as_budget(normal);
  if (usage.max_steps > (rule.correctly_rounded ? 0 : rule.max_steps.value_or(UINT64_MAX))) {
    json.erase("correctly_rounded");
    json["max_steps"] = usage.max_steps;
  }
}

class Acceptor {
 public:
  Acceptor(Budgets budgets, std::string why)
      : budgets_(std::move(budgets)), first_new_(budgets_.rules.size()), why_(std::move(why)) {}

  void accept(Evidence result) {
    if (result->status != Status::complete || assess(result, budgets_).failures.empty()) return;
    own_rules(result);
    // Findings first, since excused inputs leave the maximum. Twice, since new allowances may share inputs.
    for (int round = 0; round < 3; ++round) {
      for (const auto& [rule, usage] : assess(result, budgets_).usage) {
        if (rule == nullptr) continue;
        edit(rule, [&, &its_rule = *rule, &its_usage = usage](Json& json) {
          round < 2 ? allow_findings(json, its_usage, *result->formats.in)
                    : raise_limits(json, its_rule, its_usage, *result.result);
        });
      }
    }
  }

  void accept(const Comparison& comparison) {
    if (why_unexpected(comparison, budgets_, 0).empty() ||
        (!comparison.obstacle.empty() && !comparison.one_sided))
      return;
    uint64_t apart = 0;
    for (const Difference& difference : comparison.differences)
      apart = std::max(apart, bound_on_distance(difference, budgets_));
    for (const Evidence& member : comparison.members) {
      for (const Rule* rule : own_rules(member)) {
        edit(rule, [&](Json& json) {
          if (comparison.one_sided) json["may_skip"] = true;
          if (apart > rule->max_apart.value_or(0))
            json["max_apart"] = apart == any_distance ? Json("any") : Json(apart);
        });
      }
    }
  }

  // Neighbours that differ only in their target become one.
  [[nodiscard]] std::vector<Json> new_rules() const {
    std::vector<Json> rules;
    for (size_t i = first_new_; i < budgets_.rules.size(); ++i) {
      Json rule = budgets_.rules[i].json;
      const Json why = rule["why"];
      rule.erase("why");
      rule["why"] = why;
      rules.push_back(rule);
    }
    std::ranges::stable_sort(rules, {}, [](const Json& rule) { return rule["match"].get<std::string>(); });
    std::vector<Json> joined;
    for (Json& rule : rules) {
      const Json target = rule["target"];
      if (!joined.empty()) rule["target"] = joined.back()["target"];
      if (joined.empty() || rule != joined.back()) {
        joined.emplace_back(rule)["target"] = target;
        continue;
      }
      Json& targets = joined.back()["target"];
      if (!targets.is_array()) targets = Json::array({targets});
      targets.push_back(target);
    }
    return joined;
  }

 private:
  template <class Change>
  void edit(const Rule* rule, Change change) {
    Json json = rule->json;
    change(json);
    Budgets parsed;
    parsed.add_rule(json, rule->name);
    budgets_.rules[static_cast<size_t>(rule - budgets_.rules.data())] = parsed.rules[0];
  }

  // Gives the result rules of its own, unless it has them, and returns them.
  std::vector<const Rule*> own_rules(Evidence result) {
    const Candidate candidate = candidate_of(*result.report, *result.result);
    const Json selectors = selectors_for(candidate);
    std::vector<const Rule*> current = budgets_.rules_for(candidate);
    if (!current.empty() && current[0] >= &budgets_.rules[0] + first_new_ &&
        current[0]->json.value("cpu", Json()) == selectors.value("cpu", Json()))
      return current;

    std::vector<Json> originals;
    if (current.empty() || !current[0]->range.empty())
      originals.push_back({{result->of_tensors() ? "max_roundoffs" : "max_ulp", 0.5}});
    for (const Rule* rule : current) originals.push_back(rule->json);
    for (Json& original : originals) {
      const std::string why =
          original.contains("why") && original["why"].is_string() && original["why"] != why_
              ? fmt::format("{} (before that: {})", why_, original["why"].get<std::string>())
              : why_;
      for (const char* selector : {"match", "target", "cpu", "os", "arch"}) original.erase(selector);
      Json copy = selectors;
      copy.update(original);
      copy["why"] = why;
      budgets_.add_rule(copy, "a new rule");
    }
    return budgets_.rules_for(candidate);
  }

  // The machine too, if the user's rules for this case tell machines apart.
  [[nodiscard]] Json selectors_for(const Candidate& candidate) const {
    Json selectors{{"match", literally(candidate.name)}, {"target", literally(candidate.target)}};
    const auto by_machine = [&](const Rule& rule) {
      return any_matches(rule.match, candidate.name) &&
             !(rule.cpu.empty() && rule.os.empty() && rule.arch.empty());
    };
    if (std::ranges::any_of(budgets_.rules, by_machine))
      selectors.update({{"cpu", literally(candidate.host.cpu)}, {"os", literally(candidate.host.os)}});
    return selectors;
  }

  Budgets budgets_;
  size_t first_new_;
  std::string why_;
};

}  // namespace

std::vector<Json> rules_to_accept(std::span<const Report> reports, Budgets budgets, const std::string& why) {
  Acceptor acceptor(std::move(budgets), why);
  for (const Report& report : reports) {
    for (const Evidence& result : results_of(report)) acceptor.accept(result);
  }
  if (reports.size() > 1) {
    for (const Comparison& comparison : compare(reports, {}, false)) acceptor.accept(comparison);
  }
  return acceptor.new_rules();
}

}  // namespace lastbit
