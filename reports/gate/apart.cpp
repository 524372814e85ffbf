#include "reports/gate/apart.h"

#include "reports/render/words.h"

namespace lastbit {
namespace {

struct Side {
  std::shared_ptr<const Detail> detail;
  std::vector<BitRange> cells;
  std::set<InCell<Finding>> excused;

  Side(Evidence evidence, const Budgets& budgets)
      : detail(evidence.detail()),
        cells(detail->focus.cells(*evidence->formats.in)),
        excused(assess(evidence, budgets).excused) {}

  // For each binade, how far a result may be from the right one.
  void add_steps(const Format& in, std::vector<uint64_t>& steps) const {
    std::vector<uint64_t> own(steps.size());
    for (const Detail::CellPeak& peak : detail->peaks) {
      if (peak.stratum == Stratum::flushed && excused.contains({Finding::flush, peak.cell})) continue;
      uint64_t& most = own[in.binade(cells.at(peak.cell).first)];
      most = std::max(most, peak.steps);
    }
    for (const Detail::CellFinding& finding : detail->findings) {
      const bool unbounded = finding.kind == Finding::nan || finding.kind == Finding::infinity ||
                             finding.kind == Finding::flush || finding.kind == Finding::partial_overflow;
      if (unbounded && !excused.contains({finding.kind, finding.cell}))
        own[in.binade(finding.inputs.first)] = any_distance;
    }
    for (size_t i = 0; i < steps.size(); ++i)
      steps[i] = own[i] > any_distance - steps[i] ? any_distance : steps[i] + own[i];
  }
};

}  // namespace

uint64_t bound_on_distance(const Difference& difference, const Budgets& budgets) {
  const auto [in, out] = difference.sides[0]->formats;
  const std::array<Side, 2> sides{Side(difference.sides[0], budgets), Side(difference.sides[1], budgets)};
  std::vector<uint64_t> steps(in->binade_count());
  for (const Side& side : sides) side.add_steps(*in, steps);

  // Any difference is one step at least, even between the zeros or two NaNs.
  uint64_t bound = 1;
  const auto cover = [&, format = in](BitRange inputs) {
    for (uint32_t binade = format->binade(inputs.first); binade <= format->binade(inputs.last); ++binade)
      bound = std::max(bound, steps[binade]);
  };
  if (difference.all_listed) {
    for (const auto& [input, want, got, layout, judged] : difference.examples) {
      const bool numbers = got[0] && got[1] && !out->is_nan(*got[0]) && !out->is_nan(*got[1]);
      const uint64_t apart = numbers ? out->steps_between(*got[0], *got[1]) : any_distance;
      // The binade's bound is the smaller only if this input is excused.
      bound = std::max(bound, difference.excused ? apart : std::min(apart, steps[in->binade(input.x())]));
    }
  } else {
    if (difference.excused) return any_distance;
    std::ranges::for_each(difference.slices, cover);
  }
  for (const Side& side : sides) {
    for (const Detail::CellFinding& finding : side.detail->findings) {
      if (difference.in_probes && differs_from_sweep(finding.kind)) cover(finding.inputs);
    }
  }
  return bound;
}

uint64_t allowed_distance(Evidence result, const Budgets& budgets, uint64_t otherwise) {
  const std::vector<const Rule*> rules = budgets.rules_for(candidate_of(*result.report, *result.result));
  uint64_t allowed = rules.empty() && !is_node(result->name) ? otherwise : any_distance;
  for (const Rule* rule : rules) allowed = std::min(allowed, rule->max_apart.value_or(otherwise));
  return allowed;
}

bool may_skip(Evidence result, const Budgets& budgets) {
  const std::vector<const Rule*> rules = budgets.rules_for(candidate_of(*result.report, *result.result));
  return (!rules.empty() || is_node(result->name)) && std::ranges::all_of(rules, &Rule::may_skip);
}

std::string why_unexpected(const Comparison& comparison, const Budgets& budgets, uint64_t otherwise) {
  if (comparison.same()) return "";
  uint64_t allowed = any_distance;
  for (const Evidence& member : comparison.members)
    allowed = std::min(allowed, allowed_distance(member, budgets, otherwise));
  if (comparison.one_sided) {
    const bool expected =
        otherwise == any_distance ||
        std::ranges::all_of(comparison.members, [&](Evidence member) { return may_skip(member, budgets); });
    return expected ? "" : "its budget has no may_skip";
  }
  if (!comparison.obstacle.empty())
    return allowed == any_distance && otherwise == any_distance ? "" : "no budget can expect that";
  if (allowed == any_distance) return "";
  if (allowed == 0) return "its budget expects the same bits, having no max_apart above 0";
  for (const Difference& difference : comparison.differences) {
    const uint64_t bound = bound_on_distance(difference, budgets);
    if (bound <= allowed) continue;
    const std::string reach = bound == any_distance ? "any distance" : counted(bound, "step");
    return fmt::format("max_apart is {}, but the reports {} {}", allowed,
                       difference.farthest == bound ? "show" : "cannot rule out", reach);
  }
  return "";
}

}  // namespace lastbit
