#include "reports/gate/budgets.h"

#include <set>

namespace lastbit {
namespace {

std::vector<BitRange> bit_ranges(const std::string& range, const Format& format) {
  if (format.element != nullptr && !range.empty()) return {};
  return range.empty() ? BitRanges{{0, format.all_bits()}}
                       : ValueRange::parse(format, range).bit_ranges(format);
}

void add_ends(const std::vector<BitRange>& ranges, const Format& format, std::set<Bits>& starts) {
  for (const BitRange& range : ranges) {
    starts.insert(range.first);
    if (range.last < format.all_bits()) starts.insert(range.last + 1);
  }
}

}  // namespace

std::vector<BitRange> Allowance::inputs(const Format& format) const { return bit_ranges(range, format); }

bool Rule::is_for(const Host& host) const {
  const auto fits = [](const std::vector<std::string>& patterns, const std::string& text) {
    return patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
             return matches(lower_case(pattern), lower_case(text));
           });
  };
  return fits(cpu, host.cpu) && fits(os, host.os) && fits(arch, host.arch);
}

bool Rule::names(const std::string& case_name) const {
  return std::ranges::any_of(match, [&](const std::string& pattern) {
    return matches(pattern, case_name) && (!is_node(case_name) || pattern.contains("node="));
  });
}

std::vector<const Rule*> Budgets::rules_for(const Candidate& candidate) const {
  std::vector<const Rule*> found;
  for (const Rule& rule : rules) {
    // The inputs of a tensor case lie in no range.
    if (candidate.in.element != nullptr && !rule.range.empty()) continue;
    if (!rule.names(candidate.name) || !any_matches(rule.target, candidate.target) ||
        !rule.is_for(candidate.host))
      continue;
    if (rule.range.empty()) found.clear();
    found.push_back(&rule);
  }
  return found;
}

std::vector<Region> Budgets::regions(const Candidate& candidate) const {
  const std::vector<const Rule*> matching = rules_for(candidate);
  std::vector<std::vector<BitRange>> ranges;
  std::set<Bits> starts{0};
  for (const Rule* rule : matching)
    add_ends(ranges.emplace_back(bit_ranges(rule->range, candidate.in)), candidate.in, starts);

  std::vector<Region> regions;
  for (const Bits start : starts) {
    const Rule* winner = nullptr;
    for (size_t i = 0; i < matching.size(); ++i) {
      if (any_holds(ranges[i], start)) winner = matching[i];
    }
    if (!regions.empty() && regions.back().rule == winner) continue;
    if (!regions.empty()) regions.back().inputs.last = start - 1;
    regions.push_back({{start, candidate.in.all_bits()}, winner});
  }
  return regions;
}

Focus Budgets::focus(const Candidate& candidate) const {
  Focus focus;
  std::set<Bits> starts;
  for (const Region& region : regions(candidate)) {
    starts.insert(region.inputs.first);
    if (region.rule == nullptr) continue;
    if (region.rule->has_tolerance()) focus.tolerances.push_back(region.tolerance());
    for (const Allowance& allowance : region.rule->allow)
      add_ends(allowance.inputs(candidate.in), candidate.in, starts);
  }
  std::ranges::copy_if(starts, std::back_inserter(focus.cuts),
                       [&](Bits start) { return candidate.in.fraction(start) != 0; });
  return focus;
}

}  // namespace lastbit
