#include "harness/search/chain.h"

#include "harness/judge/judge.h"

namespace lastbit {
namespace {

constexpr size_t pool_size = 24;

// A window, as its middle and the bits that vary in it.
struct Spot {
  Input centre;
  int width;
  Ulps worst{};
};

class Explorer {
 public:
  Explorer(const Chain& chain, const Format& format, const InputSet& set)
      : chain_(chain), format_(format), set_(set), random_(chain.seed) {}

  // Errors are noisy from one input to the next, but their spread changes slowly. So it pays to go back near
  // a high one, at about the same scale.
  Spot next() {
    if (pool_.empty() || random_.below(100) < (chain_.lead ? 30 : 70)) return fresh();
    size_t rank = pool_.size();
    for (int draw = 0; draw < 2; ++draw) rank = std::min<size_t>(rank, random_.below(pool_.size()));
    Spot spot = pool_[rank];
    spot.width = std::clamp(spot.width + random_.from(-2, 2), narrowest(), widest());
    const int reach = spot.width + random_.from(-2, 2);
    for (size_t i = 0; i < set_.domain().size(); ++i) spot.centre[i] = moved(spot.centre[i], reach, i);
    return spot;
  }

  void note(const Spot& spot) {
    pool_.insert(std::ranges::upper_bound(pool_, spot.worst, std::greater(), &Spot::worst), spot);
    if (pool_.size() > pool_size) pool_.pop_back();
  }

  Window window_at(const Spot& spot) {
    Window window{.seed = random_.bits()};
    for (size_t i = 0; i < set_.domain().size(); ++i) {
      const Bits centre = spot.centre[i];
      const BitRange range =
          *std::ranges::find_if(set_.domain()[i], [&](BitRange allowed) { return allowed.holds(centre); });
      const Bits reach = format_.is_finite(centre) ? Bits{1} << spot.width >> 1 : 0;
      window.sides[i] = {centre - std::min(reach, centre - range.first),
                         centre + std::min(reach, range.last - centre)};
    }
    return window;
  }

 private:
  // Wider windows need more polynomials than their inputs pay for.
  [[nodiscard]] int widest() const {
    return std::max(format_.fraction_bits() - 6, std::min(format_.fraction_bits(), 15));
  }
  [[nodiscard]] int narrowest() const {
    return std::max(format_.fraction_bits() - 24, widest() - (format_.width > 32 ? 18 : 3));
  }

  Bits moved(Bits bits, int reach, size_t argument) {
    const Bits distance = random_.below(Bits{1} << std::clamp(reach, 0, format_.width - 2));
    return nearest_in(set_.domain()[argument],
                      random_.below(2) == 0 ? bits + distance : bits - std::min(distance, bits));
  }

  Spot fresh() {
    Spot spot{chain_.lead.value_or(set_[random_.below(set_.size())]), 0};
    spot.width = random_.from(std::max(widest() - 5, narrowest()), widest());
    for (size_t i = 0; i < set_.domain().size(); ++i) {
      Bits& centre = spot.centre[i];
      const int bits = format_.fraction_bits();
      // Anywhere nearby; or ever closer to the lead, or to an end of its binade, where a zero or a pole may
      // be.
      const uint64_t way = random_.below(4);
      const int reach = way < 2 ? bits : bits - random_.from(0, std::min(bits, 24));
      if (way == 3)
        centre = format_.binade_start(format_.binade(centre)) + random_.below(2) * (format_.min_normal() - 1);
      centre = moved(centre, reach, i);
      spot.width = std::clamp(reach - 2, narrowest(), spot.width);
    }
    return spot;
  }

  const Chain& chain_;
  const Format& format_;
  const InputSet& set_;
  Random random_;
  std::vector<Spot> pool_;  // The worst first.
};

}  // namespace

template <class Word>
uint64_t follow(const Chain& chain, const Kernel& kernel, const Exact& exact, Oracle oracle,
                const InputSet& set, Caller<Word>& caller, Activity& activity, Tally& tally) {
  const size_t arity = exact.op().arity;
  const auto judge = std::make_unique<Judge<Word>>(exact, oracle == Oracle::mpfr ? oracle : Oracle::lanes, 0);
  // The effort is always that of the lane model.
  const auto shadow =
      oracle == Oracle::mpfr ? std::make_unique<Reference<Word>>(exact, Oracle::lanes) : nullptr;
  const Reference<Word>& meter = shadow ? *shadow : judge->reference();
  Explorer explorer(chain, *exact.formats().in, set);
  const auto spent = [&, before = tally.searched] {
    return (tally.searched - before) * arity + meter.effort();
  };

  for (activity.visit = 0; spent() < chain.effort && activity.visit < chain.visits;) {
    Spot spot = explorer.next();
    activity.window = explorer.window_at(spot);
    Tally seen;
    seen.focus = tally.focus;
    for (activity.block = 0; activity.block < (chain.lead ? 12 : 4) && activity.visit < chain.visits;
         ++activity.block, ++activity.visit) {
      const uint64_t effort = meter.effort();
      const InputBlock block = activity.window.block(activity.block, arity);
      const Outputs<Word> outputs{
          &block, caller.call_block(kernel, block), {.neighbours = Neighbours::copies}};
      judge->load(block);
      if (shadow) shadow->load(block);
      uint32_t found = 0;
      judge->inspect(outputs, seen, [&](uint32_t lane, Finding finding) {
        if ((std::exchange(found, found | mark::of(finding)) & mark::of(finding)) != 0) return;
        const Example example = judge->example(outputs, lane);
        merge_into(seen.search_findings,
                   {finding, seen.focus.cell_of(*exact.formats().in, example.input.x())},
                   {1, example, 0, example.input.x()});
      });
      seen.searched += block_size;
      // Not worth more: a window that the models cannot follow, or in which every result is exact.
      const bool exact_throughout = std::ranges::all_of(
          seen.peaks, [](const auto& entry) { return entry.second.error <= Ulps().next(); });
      if (exact_throughout || (activity.block > 0 && meter.effort() - effort > 25 * block_size))
        activity.block = UINT32_MAX;
    }
    for (const auto& [key, peak] : seen.peaks) {
      if (key.kind != Stratum::flushed && peak.error > spot.worst)
        std::tie(spot.worst, spot.centre) = std::pair(peak.error, peak.example.input);
    }
    explorer.note(spot);
    tally.merge(seen);
  }
  return judge->reference().settled();
}

template uint64_t follow(const Chain&, const Kernel&, const Exact&, Oracle, const InputSet&,
                         Caller<uint32_t>&, Activity&, Tally&);
template uint64_t follow(const Chain&, const Kernel&, const Exact&, Oracle, const InputSet&,
                         Caller<uint64_t>&, Activity&, Tally&);

// Normal results lead, since one clamped subnormal would draw every chain. The worst of the others comes
// third.
std::vector<Input> leads_of(const Tally& tally) {
  std::array<std::vector<const Peak*>, stratum_names.size()> strata;
  for (const auto& [key, peak] : tally.peaks) strata[std::to_underlying(key.kind)].push_back(&peak);
  for (std::vector<const Peak*>& peaks : strata)
    std::ranges::stable_sort(peaks, std::greater(), &Peak::error);
  auto& [normal, subnormal, flushed] = strata;
  if (!subnormal.empty() && (normal.empty() || subnormal[0]->error > normal[0]->error))
    normal.insert(normal.begin() + std::min<ptrdiff_t>(2, std::ssize(normal)), subnormal[0]);
  std::vector<Input> leads;
  for (size_t i = 0; i < std::min<size_t>(normal.size(), 16); ++i) leads.push_back(normal[i]->example.input);
  return leads;
}

}  // namespace lastbit
