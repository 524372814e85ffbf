#include "reports/gate/gate.h"

#include <fmt/ranges.h>

#include "oracles/tensors/graph.h"
#include "reports/gate/advice.h"
#include "reports/gate/apart.h"
#include "reports/gate/baseline.h"
#include "reports/render/words.h"
#include "reports/report/parallel.h"

namespace lastbit {
namespace {

using Key = std::pair<std::string, std::string>;

std::string describe_budget(const Assessment& assessment) {
  std::vector<std::string> limits;
  for (const auto& [rule, usage] : assessment.usage) {
    if (rule == nullptr) continue;
    if (rule->max_ulp) limits.push_back(fmt::format("{}", *rule->max_ulp));
    if (rule->max_roundoffs) limits.push_back(fmt::format("{} roundoffs", *rule->max_roundoffs));
    if (rule->has_tolerance())
      limits.push_back(fmt::format("atol {} rtol {}", rule->atol.value_or(0), rule->rtol.value_or(0)));
    if (rule->max_steps) limits.push_back(counted(*rule->max_steps, "step"));
    if (rule->correctly_rounded) limits.emplace_back("correctly rounded");
  }
  return fmt::format("{}", fmt::join(limits, ", "));
}

std::optional<Failure> incompleteness(const Result& result) {
  if (result.status == Status::complete && result.inputs > 0 && result.inputs == result.input_set.size)
    return std::nullopt;
  if (result.input_set.size == 0) return Failure{describe_coverage(result)};
  const std::string message = fmt::format("incomplete: {} of {}", with_commas(result.inputs),
                                          counted(result.input_set.size, "input"));
  const auto death = std::ranges::find_if(result.findings, &FindingReport::fatal);
  return Failure{
      death == result.findings.end()
          ? message
          : fmt::format("{}, after a {} at {}", message, info(death->kind).name, describe(result, *death))};
}

bool asks_for(const Request& request, const Result& result) {
  return request.filter.selects(result.name, result.target) &&
         std::ranges::any_of(request.selections, [&](const Selection& selection) {
           const Mode mode = selection.mode.simplest_for(*result.formats.out);
           const bool its_shape = mode.tensor.dims[0] == 0 || mode.tensor.dims == result.mode.tensor.dims;
           if (!its_shape || selection.graph.empty() == result.op.starts_with(Graph::prefix)) return false;
           // A kernel may saturate by its own contract.
           return mode.rounding == result.mode.rounding && mode.ftz == result.mode.ftz &&
                  (!mode.saturate || result.mode.saturate) &&
                  selection.selects(result.name, result.target, result.op, result.formats.name());
         });
}

// Whether the run would have measured a case of this name, had a module had one.
bool asks_for(const Request& request, const std::string& name, const std::string& target) {
  return request.filter.selects(name, target) &&
         std::ranges::any_of(request.selections, [&](const Selection& selection) {
           return !selection.is_one_kernel() && selection.graph.empty() && !name.contains("/graph:") &&
                  selection.op.empty() && selection.format.empty() &&
                  without_mode(name) + selection.mode.suffix() == name &&
                  selection.filter.selects(name, target);
         });
}

class Gate {
 public:
  Gate(std::span<const Report> reports, const GateOptions& options) : reports_(reports), options_(options) {}

  Verdict run() {
    for (const Report& report : reports_) gate_report(report);
    in_parallel(
        hearings_, [](const Hearing& hearing) { return hearing.result; },
        [&](Hearing& hearing) {
          verdict_.rulings[hearing.place] = rule_on(hearing.result, hearing.before, hearing.assessment);
        });
    for (const Hearing& hearing : hearings_) advice_.add(hearing.assessment);
    for (const std::string& target : options_.required_targets) require(target);
    if (options_.budgets) {
      for (const Rule& rule : options_.budgets->rules) check_named_cases(rule);
      if (reports_.size() > 1) check_distances(*options_.budgets);
      verdict_.notes.append_range(advice_.notes(*options_.budgets, reports_));
      verdict_.budget_files = options_.budgets->files;
    }
    return std::move(verdict_);
  }

 private:
  struct Hearing {
    size_t place;  // Among the rulings.
    Evidence result;
    std::optional<Evidence> before;
    Assessment assessment{};
  };

  void fail(const std::string& name, const std::string& target, std::string message) {
    verdict_.rulings.push_back({.name = name, .target = target, .failures = {{std::move(message)}}});
  }

  [[nodiscard]] bool excusable(Evidence result) const {
    return options_.budgets && may_skip(result, *options_.budgets);
  }

  // Those from the same kind of machine, or failing that the only one.
  [[nodiscard]] std::map<Key, Evidence> baseline_for(const Report& report) const {
    std::map<Key, Evidence> results;
    for (const Report& baseline : options_.baselines) {
      if (options_.baselines.size() > 1 && baseline.host != report.host) continue;
      for (const Evidence& result : results_of(baseline)) {
        if (!result.measured()) continue;
        const Evidence& first = results.emplace(Key(result->name, result->target), result).first->second;
        // Virtual machines give several generations of CPU one name.
        if (first->input_set.digest == result->input_set.digest &&
            (first->digest != result->digest || first->probe_digest != result->probe_digest))
          throw Error(
              "the baselines {} and {} are both from {}, and differ in {} on {}; gate each machine on its "
              "own",
              first.report->path, baseline.path, describe(report.host), result->name, result->target);
      }
    }
    return results;
  }

  void gate_report(const Report& report) {
    if (report.results.empty()) fail(report.path, "", "the report has no results");
    if (report.shards) fail(report.path, "", describe_missing_shards(report));
    const std::map<Key, Evidence> baseline = baseline_for(report);
    std::set<std::string> settled;
    for (const Evidence& result : results_of(report)) {
      if (!result.measured()) continue;
      settled.insert(result->name);
      const auto before = baseline.find({result->name, result->target});
      hearings_.push_back({verdict_.rulings.size(), result,
                           before != baseline.end() ? std::optional(before->second) : std::nullopt});
      verdict_.rulings.emplace_back();
    }
    for (const Evidence& result : results_of(report)) {
      if (settled.insert(result->name).second && !excusable(result))
        fail(result->name, result->target,
             fmt::format("no target of it was measured in {}: {}", report.path, result->reason));
    }
    note_losses(report, baseline);
  }

  Ruling rule_on(Evidence result, std::optional<Evidence> before, Assessment& assessment) const {
    Ruling ruling{result->name, result->target, result};
    result.check_figures();
    if (before) {
      before->check_figures();
      ruling.change = describe_change(*result.result, *before->result);
    }
    if (const std::optional<Failure> failure = incompleteness(*result.result)) {
      ruling.failures = {*failure};
    } else if (options_.budgets) {
      assessment = assess(result, *options_.budgets);
      ruling.budget = describe_budget(assessment);
      ruling.failures = std::move(assessment.failures);
    } else if (before) {
      ruling.failures = regressions(result, *before, options_.slack_ulp);
    } else {
      ruling.failures = {{"the baseline does not have it; give it a budget, or renew the baseline"}};
    }
    return ruling;
  }

  // What the baseline measured, and no report of this machine has.
  void note_losses(const Report& report, const std::map<Key, Evidence>& baseline) {
    std::set<Key> present;
    for (const Report& other : reports_) {
      for (const Result& result : other.results) {
        if (other.host == report.host) present.emplace(result.name, result.target);
      }
    }
    size_t filtered = 0;
    for (const auto& [key, old] : baseline) {
      if (present.contains(key)) continue;
      if (!asks_for(report.run.request, *old.result)) {
        ++filtered;
      } else if (options_.budgets) {
        verdict_.notes.push_back(
            fmt::format("{} on {} is in the baseline, but not in {}", old->name, old->target, report.path));
      } else {
        fail(old->name, old->target, "it is in the baseline, but not in " + report.path);
      }
    }
    if (filtered > 0)
      verdict_.notes.push_back(
          fmt::format("{} of the baseline filtered out of {}", counted(filtered, "result"), report.path));
  }

  void require(const std::string& target) {
    std::set<std::string> measured;
    std::map<std::string, std::string> skipped;
    for (const Report& report : reports_) {
      for (const Evidence& result : results_of(report)) {
        if (!matches(target, result->target)) continue;
        if (result.measured()) measured.insert(result->name);
        if (!result.measured() && !excusable(result)) skipped[result->name] = result->reason;
      }
    }
    if (measured.empty()) return fail("*", target, "this target is required, but nothing was measured on it");
    for (const auto& [name, reason] : skipped) {
      if (!measured.contains(name)) fail(name, target, "this target is required, but " + reason);
    }
  }

  // A rule that spells out a case, of a kernel that was measured whole, has lost that case or misspells it.
  void check_named_cases(const Rule& rule) {
    for (const std::string& name : rule.match) {
      if (rule.may_skip || name.find_first_of("*?[\\") != std::string::npos) continue;
      const std::string kernel = name.substr(0, name.find('/')) + '/';
      bool expected = false;
      bool present = false;
      for (const Report& report : reports_) {
        for (const Result& result : report.results) {
          present |= result.name == name;
          expected |= rule.is_for(report.host) && result.name.starts_with(kernel) &&
                      result.input_set.spec.generator != InputSpec::list &&
                      result.status != Status::skipped && any_matches(rule.target, result.target) &&
                      asks_for(report.run.request, name, result.target);
        }
      }
      if (expected && !present)
        fail(name, "",
             fmt::format("{} names this case, but no report has it, and no filter left it out", rule.name));
    }
  }

  // Only where a rule says how far machines may differ; `diff --budgets` holds the rest to the same bits.
  void check_distances(const Budgets& budgets) {
    if (std::ranges::none_of(budgets.rules, [](const Rule& rule) { return rule.max_apart.has_value(); }))
      return;
    for (const Comparison& comparison : compare(reports_, {}, false)) {
      const std::string reason = why_unexpected(comparison, budgets, any_distance);
      if (!reason.empty())
        fail(comparison.name, comparison.members[0]->target,
             comparison.obstacle.empty() ? "the machines differ: " + reason
                                         : "max_apart cannot be checked: " + comparison.obstacle);
    }
  }

  std::span<const Report> reports_;
  const GateOptions& options_;
  Verdict verdict_;
  Advice advice_;
  std::vector<Hearing> hearings_;
};

}  // namespace

Verdict gate(std::span<const Report> reports, const GateOptions& options) {
  return Gate(reports, options).run();
}

}  // namespace lastbit
