#include "reports/gate/assess.h"

#include "reports/gate/limits.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

std::string describe_limit(Limit limit, const Rule& rule) {
  if (limit == Limit::max_steps)
    return rule.correctly_rounded ? "correctly_rounded" : fmt::format("max_steps {}", *rule.max_steps);
  if (limit == Limit::max_ulp_normal) return fmt::format("max_ulp_normal {}", *rule.max_ulp_normal);
  if (!rule.has_tolerance()) return fmt::format("max_ulp {}", *rule.max_ulp);
  return fmt::format("atol {} and rtol {}{}", rule.atol.value_or(0), rule.rtol.value_or(0),
                     rule.max_ulp ? fmt::format(", or max_ulp {}", *rule.max_ulp) : "");
}

class Assessor {
 public:
  Assessor(Evidence evidence, const Budgets& budgets)
      : evidence_(evidence),
        in_(*evidence->formats.in),
        detail_(evidence.detail()),
        regions_(budgets.regions(candidate_of(*evidence.report, *evidence.result))),
        measured_(evidence->input_set.spec.bit_ranges(in_)) {}

  Assessment run() {
    for (const Region& region : regions_) check_coverage(region);
    for (const Detail::CellFinding& finding : detail_->findings) check_finding(finding);
    report_findings();
    check_peaks();
    check_roundoffs();
    return std::move(assessment_);
  }

 private:
  // The gravest outcome of one limit of one rule.
  struct Breach {
    Decision decision;
    uint64_t steps;
    BitRange inputs;
  };
  struct Unexcused {
    const Detail::CellFinding* first = nullptr;
    uint64_t count = 0;
    bool certain = false;
    bool partly_allowed = false;
  };

  void fail(std::string message, std::optional<Example> example = {}, bool undecided = false) {
    assessment_.failures.push_back({std::move(message), example, undecided});
  }

  Usage& usage_of(const Rule* rule) {
    Usage& usage = assessment_.usage[rule];
    if (rule != nullptr) usage.allowed.resize(rule->allow.size());
    return usage;
  }

  // NaN inputs need no rule: no range can name them, and they have findings but no errors.
  void check_coverage(const Region& region) {
    for (const BitRange& numbers : ValueRange::all_numbers(in_).bit_ranges(in_)) {
      for (const BitRange& measured : measured_) {
        if (!region.inputs.overlaps(numbers) || !region.inputs.within(numbers).overlaps(measured)) continue;
        const BitRange part = region.inputs.within(numbers).within(measured);
        if (region.rule == nullptr && regions_.size() > 1 && part.last < UINT64_MAX &&
            evidence_.has_inputs() &&
            evidence_.inputs()->ordinal_of(part.first) == evidence_.inputs()->ordinal_of(part.last + 1))
          continue;
        const bool first_time = !assessment_.usage.contains(region.rule);
        usage_of(region.rule);
        if (region.rule == nullptr && first_time)
          fail(regions_.size() == 1 ? "no budget matches it"
                                    : "no budget covers " + describe_range(in_, part.first, part.last));
      }
    }
  }

  // One with a range comes before one that only has a count.
  std::optional<size_t> allowance_for(const Rule* rule, Finding kind, BitRange inputs) const {
    std::optional<size_t> found;
    for (size_t i = 0; rule != nullptr && i < rule->allow.size(); ++i) {
      const Allowance& allowance = rule->allow[i];
      if (allowance.kind == kind && any_holds(allowance.inputs(in_), inputs) &&
          (!found || !allowance.range.empty()))
        found = i;
    }
    return found;
  }

  void check_finding(const Detail::CellFinding& finding) {
    bool excused = true;
    for (const Region& region : regions_) {
      if (!region.inputs.overlaps(finding.inputs)) continue;
      const Rule* rule = region.rule;
      const bool forbidden = rule != nullptr && std::ranges::contains(rule->forbid, finding.kind);
      if (!info(finding.kind).fails && !forbidden) continue;
      const BitRange part = finding.inputs.within(region.inputs);
      if (const std::optional<size_t> allowance = allowance_for(rule, finding.kind, part)) {
        usage_of(rule).allowed[*allowance] += finding.count;
        allowed_firsts_.try_emplace({rule, *allowance}, &finding);
        continue;
      }
      excused = false;
      usage_of(rule).unexcused[finding.kind].push_back({part.first, part.last, finding.count});
      // Only the first and the last input are known to have the finding.
      const auto outside = [&](Bits input) {
        return region.inputs.holds(input) && !allowance_for(rule, finding.kind, {input, input});
      };
      Unexcused& unexcused = unexcused_[finding.kind];
      if (unexcused.first == nullptr && outside(finding.inputs.first)) unexcused.first = &finding;
      unexcused.certain |= outside(finding.inputs.first) || outside(finding.inputs.last);
      unexcused.partly_allowed |= !outside(finding.inputs.first) || !outside(finding.inputs.last);
      unexcused.count += finding.count;
    }
    if (excused) assessment_.excused.insert({finding.kind, finding.cell});
  }

  void report_findings() {
    for (const auto& [kind, unexcused] : unexcused_) {
      const std::string what =
          fmt::format("{} at {}{}", info(kind).name, unexcused.partly_allowed ? "up to " : "",
                      counted(unexcused.count, "input"));
      if (!unexcused.certain) {
        fail(what + " may lie outside the allowances", {}, true);
        continue;
      }
      fail(fmt::format("{} that no allowance covers: it {}", what, info(kind).meaning),
           unexcused.first != nullptr ? std::optional(evidence_.example(unexcused.first->first))
                                      : std::nullopt);
    }
    for (const auto& [key, first] : allowed_firsts_) {
      const auto& [rule, index] = key;
      const uint64_t count = usage_of(rule).allowed[index];
      const std::optional<uint64_t>& most = rule->allow[index].max_count;
      if (!most || count <= *most) continue;
      fail(fmt::format("{} at {}, over max_count {} ({})", info(first->kind).name, counted(count, "input"),
                       *most, rule->name),
           evidence_.example(first->first));
    }
  }

  void check_peaks() {
    const std::vector<BitRange> cells = detail_->focus.cells(in_);
    std::map<std::pair<const Rule*, Limit>, Breach> breaches;
    for (const Detail::CellPeak& peak : detail_->peaks) {
      if (peak.stratum == Stratum::flushed && assessment_.excused.contains({Finding::flush, peak.cell}))
        continue;
      BitRange cell = cells.at(peak.cell);
      if (!in_.is_finite(cell.first) && evidence_->arity() == 1) cell.last = cell.first;
      for (const BitRange& measured : measured_) {
        if (measured.overlaps(cell)) cell = cell.within(measured);
      }
      for (const Region& region : regions_) {
        if (region.inputs.overlaps(cell)) check_peak(peak, cell, region, breaches);
      }
    }
    for (const auto& [key, breach] : breaches) report_breach(*key.first, key.second, breach);
  }

  void check_peak(const Detail::CellPeak& peak, BitRange cell, const Region& region,
                  std::map<std::pair<const Rule*, Limit>, Breach>& breaches) {
    Usage& usage = usage_of(region.rule);
    usage.max_ulp = std::max(usage.max_ulp.value_or(Ulps()), peak.error);
    usage.max_steps = std::max(usage.max_steps, peak.steps);
    if (peak.stratum == Stratum::normal)
      usage.max_ulp_normal = std::max(usage.max_ulp_normal.value_or(Ulps()), peak.error);
    if (region.rule == nullptr) return;
    for (const Limit limit : {Limit::max_ulp, Limit::max_ulp_normal, Limit::max_steps}) {
      if (limit == Limit::max_ulp_normal && peak.stratum != Stratum::normal) continue;
      const Breach breach{decide(limit, region, peak, cell, evidence_), peak.steps,
                          cell.within(region.inputs)};
      if (breach.decision.outcome == Decision::holds) continue;
      usage.over_ulp |= limit == Limit::max_ulp;
      const auto gravity = [&](const Breach& one) {
        return std::tuple(one.decision.outcome, limit == Limit::max_steps ? one.steps : 0,
                          one.decision.error.value_or(Ulps()));
      };
      Breach& gravest = breaches.try_emplace({region.rule, limit}, breach).first->second;
      if (gravity(breach) > gravity(gravest)) gravest = breach;
    }
  }

  void check_roundoffs() {
    for (const auto& [rule, usage] : assessment_.usage) {
      if (rule == nullptr || !rule->max_roundoffs) continue;
      if (!evidence_->tensor)
        return fail(fmt::format("max_roundoffs ({}) is for tensor ops and graphs", rule->name));
      const auto& worst = evidence_->tensor->roundoffs;
      if (!worst || worst->error.value() <= *rule->max_roundoffs) continue;
      fail(fmt::format("{} roundoffs off, which breaks max_roundoffs {} ({})", describe(worst->error),
                       *rule->max_roundoffs, rule->name),
           Example{worst->input, worst->got, worst->want});
    }
  }

  // The report's own worst example needs no input set.
  [[nodiscard]] Example example_of(const Decision& decision, BitRange inputs) const {
    if (decision.example) return *decision.example;
    for (const std::optional<Worst>& worst : {evidence_->worst, evidence_->worst_normal}) {
      if (worst && worst->error == decision.error && inputs.holds(worst->example.input.x()) &&
          worst->example.got - worst->example.want == decision.witness->residue)
        return worst->example;
    }
    return evidence_.example(*decision.witness);
  }

  void report_breach(const Rule& rule, Limit limit, const Breach& breach) {
    const Decision& decision = breach.decision;
    const std::string budget = fmt::format("{} ({})", describe_limit(limit, rule), rule.name);
    if (decision.outcome == Decision::undecided) {
      return fail(fmt::format("the report cannot decide {} for {}", budget,
                              describe_range(in_, breach.inputs.first, breach.inputs.last)),
                  {}, true);
    }
    const Example example = example_of(decision, breach.inputs);
    const Ulps error = decision.error ? *decision.error
                                      : evidence_.exact().error(example.input, example.got).value_or(Ulps());
    const uint64_t steps =
        decision.witness ? breach.steps : evidence_->formats.out->steps_between(example.got, example.want);
    fail(fmt::format("{} off, which breaks {}",
                     limit == Limit::max_steps ? counted(steps, "step") : describe(error) + " ulp", budget),
         example);
  }

  Evidence evidence_;
  const Format& in_;
  std::shared_ptr<const Detail> detail_;
  std::vector<Region> regions_;
  std::vector<BitRange> measured_;

  Assessment assessment_;
  std::map<Finding, Unexcused> unexcused_;
  std::map<std::pair<const Rule*, size_t>, const Detail::CellFinding*> allowed_firsts_;
};

}  // namespace

Assessment assess(Evidence evidence, const Budgets& budgets) {
  // Its graph's result has the verdict.
  if (is_node(evidence->name) && budgets.rules_for(candidate_of(*evidence.report, *evidence.result)).empty())
    return {};
  return Assessor(evidence, budgets).run();
}

}  // namespace lastbit
