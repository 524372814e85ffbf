#include "reports/gate/limits.h"

namespace lastbit {
namespace {

uint64_t step_limit(const Rule& rule) {
  return rule.correctly_rounded ? 0 : rule.max_steps.value_or(UINT64_MAX);
}

bool within_figure(Limit limit, const Rule& rule, Ulps error, uint64_t steps) {
  if (limit == Limit::max_steps) return steps <= step_limit(rule);
  const std::optional<double>& most = limit == Limit::max_ulp ? rule.max_ulp : rule.max_ulp_normal;
  if (most) return error.value() <= *most;
  return limit == Limit::max_ulp_normal || !rule.has_tolerance();
}

bool breaks(Limit limit, const Region& region, const Exact& exact, const Example& seen, Ulps error) {
  if (within_figure(limit, *region.rule, error, exact.formats().out->steps_between(seen.got, seen.want)))
    return false;
  const Tolerance tolerance = region.tolerance();
  return limit != Limit::max_ulp || !region.rule->has_tolerance() ||
         !exact.within(seen.input, seen.got, tolerance.atol, tolerance.rtol);
}

// From the cell's largest error and bounds on its exact values.
bool surely_tolerated(const Region& region, const Detail::CellPeak& peak, BitRange inputs,
                      const Exact& exact) {
  const auto [in, out] = exact.formats();
  const double a = in->to_double(inputs.first);
  const double b = in->to_double(in->is_nan(inputs.last) ? inputs.first : inputs.last);
  const Interval x = Interval::closed(std::min(a, b), std::max(a, b));
  Interval value = x;
  value.known = exact.op().arity == 1 && !in->is_integer() && out->has_infinity() && !exact.mode().saturate &&
                exact.rounding() == Rounding::nearest;
  if (value.known) value = enclose(exact.expr(), {&x, 1}, 64);
  Bits least = peak.stratum == Stratum::normal ? out->min_normal() + 1 : 0;
  Bits most = out->infinity();
  if (value.known && !value.is_nan() && a != 0) {
    const Bits low = out->magnitude(round_to(*out, value.low.value).bits);
    const Bits high = out->magnitude(round_to(*out, value.high.value).bits);
    if (value.sign() != 0) least = std::max(least, std::min(low, high));
    most = std::max(low, high);
  }
  return peak.error < Ulps::cap() &&
         peak.error.bounds().high <= region.tolerance().sure_ulps(*out, least, most);
}

// A run that was given this tolerance has tried every input.
std::optional<Decision> decide_by_record(const Region& region, Evidence evidence) {
  const std::shared_ptr<const Detail> stored = evidence.detail();
  const Detail& detail = *stored;
  const auto recorded = std::ranges::find(detail.focus.tolerances, region.tolerance());
  if (recorded == detail.focus.tolerances.end()) return std::nullopt;
  const auto beyond =
      detail.beyond_tolerance.find(static_cast<size_t>(recorded - detail.focus.tolerances.begin()));
  if (beyond == detail.beyond_tolerance.end()) return Decision();
  return Decision{.outcome = Decision::broken, .example = evidence.example(beyond->second)};
}

// Small formats have every output stored. That is all there is to a cell without findings.
std::optional<Decision> decide_by_outputs(Limit limit, const Region& region, const Detail::CellPeak& peak,
                                          BitRange part, Evidence evidence) {
  const std::shared_ptr<const Detail> detail = evidence.detail();
  const auto in_cell = [&](const Detail::CellFinding& finding) {
    return finding.cell == peak.cell && finding.kind != Finding::non_monotonic;
  };
  if (detail->residues.empty() || evidence->mode.ftz || limit == Limit::max_ulp_normal ||
      std::ranges::any_of(detail->findings, in_cell))
    return std::nullopt;
  const std::shared_ptr<const InputSet> inputs = evidence.inputs();
  const Exact exact = evidence.exact();
  for (uint64_t ordinal = inputs->ordinal_of(part.first);
       ordinal < inputs->size() && (*inputs)[ordinal].x() <= part.last; ++ordinal) {
    const Example seen = evidence.example(Witness::in_sweep(ordinal, detail->residues.at(ordinal)));
    const std::optional<Ulps> error = exact.error(seen.input, seen.got);
    if (error && breaks(limit, region, exact, seen, *error))
      return Decision{.outcome = Decision::broken, .example = seen, .error = error};
  }
  return Decision();
}

}  // namespace

Decision decide(Limit limit, const Region& region, const Detail::CellPeak& peak, BitRange cell,
                Evidence evidence) {
  if (within_figure(limit, *region.rule, peak.error, peak.steps)) return {};
  const bool tolerant = limit == Limit::max_ulp && region.rule->has_tolerance();
  if (!tolerant && region.inputs.holds(cell))
    return {.outcome = Decision::broken, .witness = peak.witness, .error = peak.error};

  const Exact exact = evidence.exact();
  const BitRange part = cell.within(region.inputs);
  if (tolerant) {
    const std::optional<Decision> recorded = decide_by_record(region, evidence);
    if (recorded && peak.stratum != Stratum::flushed) return *recorded;
    if (surely_tolerated(region, peak, part, exact)) return {};
  }
  const Example worst = evidence.example(peak.witness);
  if (region.inputs.holds(worst.input.x()) && breaks(limit, region, exact, worst, peak.error)) {
    return {.outcome = Decision::broken, .example = worst, .error = peak.error};
  }
  return decide_by_outputs(limit, region, peak, part, evidence)
      .value_or(Decision{.outcome = Decision::undecided, .error = peak.error});
}

}  // namespace lastbit
