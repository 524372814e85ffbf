#include "harness/probes/prober.h"

#include "oracles/exact/flags.h"

namespace lastbit {

template <class Word>
void Prober<Word>::probe(const Kernel& kernel, const InputSet& set, const Outputs<Word>& body, Tally& tally) {
  inputs_ = body.inputs;
  tally_ = &tally;
  body_inspected_ = false;
  std::copy_n(body.got, block_size, body_.begin());
  counted_.fill(0);
  tally.probed += inputs_->count;
  if (kernel.info.changes_fp_state_on_loading && inputs_->index == 0)
    count({inputs_, body_.data(), {.placement = Placement::on_loading}}, 0, Finding::fp_state);
  for (const Probe& probe : probes_for(kernel.info, exact_, set, *inputs_))
    probe.pass.flags ? check_flags(kernel, probe.pass.layout) : run(kernel, set, probe);
}

template <class Word>
void Prober<Word>::run(const Kernel& kernel, const InputSet& set, const Probe& probe) {
  const auto [layout, begin, end, flags] = probe.pass;
  const Format& out = *exact_.formats().out;
  const bool own = layout.neighbours == Neighbours::own;
  activity_.lane = std::min(begin + probe.phase, end - 1);
  caller_.call(kernel,
               own ? *inputs_ : among(layout.neighbours, probe.phase, *exact_.formats().in, set, *inputs_),
               probe.pass, results_.data());
  for (uint32_t lane = 1 - probe.phase; !own && lane < end; lane += 2) results_[lane] = body_[lane];
  const Outputs<Word> outputs{inputs_, results_.data(), layout, begin, end};

  if (const Faults* faults = caller_.faults()) {
    for (uint32_t lane = begin; lane < end; ++lane) {
      for (const auto& [fault, finding] : findings_of_faults) {
        // A fault of the whole call is put at a lane of the block's own.
        const uint32_t at = own || fault == fault::unwritten ? lane : probe.phase;
        if ((faults[lane - begin] & fault) != 0 && (own || at % 2 == probe.phase) && at < end)
          count(outputs, at, finding);
      }
      if ((faults[lane - begin] & fault::unwritten) != 0) results_[lane] = body_[lane];
    }
  }
  if (std::equal(&results_[begin], &results_[end], &body_[begin])) return;
  bool differs = false;
  for (uint32_t lane = begin; lane < end; ++lane) {
    if (results_[lane] == body_[lane] || out.same(results_[lane], body_[lane])) continue;
    differs = true;
    count(outputs, lane, probe.if_different, body_[lane]);
    tally_->probe_digest += digest_of(std::array<uint64_t, 3>{inputs_->index * block_size + lane,
                                                              layout.code(), out.canonical(results_[lane])});
  }
  if (!differs) return;
  // First the body, so that a finding that is not the layout's doing keeps its plain example.
  if (!std::exchange(body_inspected_, true)) inspect({inputs_, body_.data()});
  inspect(outputs);
}

template <class Word>
void Prober<Word>::check_flags(const Kernel& kernel, const Layout& layout) {
  const uint32_t per_pass = block_size / layout.length;
  Lanes<Word> each{};
  for (uint32_t first = 0; first < inputs_->count; first += per_pass) {
    const uint32_t end = std::min(first + per_pass, inputs_->count);
    std::vector<Input> copies;
    for (uint32_t lane = first; lane < end; ++lane)
      copies.insert(copies.end(), layout.length, (*inputs_)[lane]);
    caller_.call(kernel, InputBlock::of(copies, inputs_->arity),
                 {layout, 0, static_cast<uint32_t>(copies.size()), true}, each.data());
    for (uint32_t lane = first; lane < end; ++lane) {
      results_[lane] = each[(lane - first) * layout.length];
      const auto raised = static_cast<uint8_t>(caller_.faults()[(lane - first) * layout.length]);
      if (const uint8_t wrong = wrong_flags(exact_, (*inputs_)[lane], results_[lane], raised))
        count({inputs_, results_.data(), {layout.length, 0, Neighbours::copies}, lane}, lane, Finding::flags,
              Bits{wrong} << 8 | raised);
    }
  }
}

template <class Word>
void Prober<Word>::inspect(const Outputs<Word>& outputs) {
  judge_().inspect(outputs, *tally_, [&](uint32_t lane, Finding finding) { count(outputs, lane, finding); });
}

template <class Word>
void Prober<Word>::count(const Outputs<Word>& outputs, uint32_t lane, Finding finding, Bits other) {
  if ((std::exchange(counted_[lane], counted_[lane] | mark::of(finding)) & mark::of(finding)) != 0) return;
  const Example example = judge_().example(outputs, lane);
  merge_into(tally_->probe_findings,
             {finding, tally_->focus.cell_of(*exact_.formats().in, example.input.x())},
             {1, example, other, example.input.x()});
}

template class Prober<uint32_t>;
template class Prober<uint64_t>;

}  // namespace lastbit
