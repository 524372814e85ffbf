#include "harness/workers/unit_runner.h"

#include <bit>

#include "harness/causes/trial.h"
#include "harness/probes/prober.h"
#include "harness/search/chain.h"
#include "harness/tensors/tensor_runner.h"

namespace lastbit {
namespace {

// The first, the last, and then ever finer between them. In order, an error that grows steadily would set a
// record in every block, and records cost more to judge.
std::vector<uint64_t> visiting_order(uint64_t count) {
  std::vector<uint64_t> order{0};
  if (count > 1) order.push_back(count - 1);
  for (uint64_t stride = std::bit_floor(count); stride > 0; stride /= 2) {
    for (uint64_t block = stride; block + 1 < count; block += 2 * stride) order.push_back(block);
  }
  return order;
}

template <class Word>
class UnitRunnerOf final : public UnitRunner {
 public:
  UnitRunnerOf(const Subject& subject, Heartbeat& heartbeat)
      : subject_(subject),
        exact_(subject.exact()),
        inputs_(subject.inputs, exact_),
        judge_(exact_, subject.oracle, inputs_.size()),
        caller_(exact_.formats(), exact_.mode(), heartbeat),
        prober_(exact_, caller_, heartbeat.activity, [this]() -> Judge<Word>& { return loaded_judge(); }),
        activity_(heartbeat.activity) {}

  UnitCost run(const Unit& unit, std::span<Contestant> contestants) override {
    const uint64_t settled = judge_.reference().settled();
    const uint64_t kernel_ticks = caller_.kernel_ticks();
    const bool apart = unit.probed_apart && unit.kind != Unit::Kind::sweep;
    if (apart && !probe_inputs_) probe_inputs_.emplace(subject_.probe_inputs(), exact_);
    uint64_t settled_apart = 0;
    switch (unit.kind) {
      case Unit::Kind::sweep: sweep(unit, contestants); break;
      case Unit::Kind::probe: probe(unit, contestants); break;
      case Unit::Kind::search: settled_apart = search(unit, contestants); break;
      case Unit::Kind::explain: settled_apart = explain(apart ? *probe_inputs_ : inputs_, unit, contestants);
    }
    return {caller_.kernel_ticks() - kernel_ticks, judge_.reference().settled() - settled + settled_apart};
  }

 private:
  template <class Work>
  void each_block(const InputSet& inputs, const Unit& unit, bool scatter, std::span<Contestant> contestants,
                  Work work) {
    order_ = visiting_order(unit.count);
    if (!scatter) std::ranges::sort(order_);
    for (uint64_t visit = 0; visit < unit.count; ++visit) {
      block_ = inputs.block(unit.first + order_[visit]);
      activity_.visit = visit;
      activity_.block = block_.index;
      loaded_ = false;
      for (activity_.kernel = 0; activity_.kernel < contestants.size(); ++activity_.kernel) {
        if (visit < contestants[activity_.kernel].request->visits) work(contestants[activity_.kernel]);
      }
    }
  }

  Judge<Word>& loaded_judge() {
    if (!std::exchange(loaded_, true)) judge_.load(block_);
    return judge_;
  }

  void sweep(const Unit& unit, std::span<Contestant> contestants) {
    // Each block's first and last result, since blocks may come in any order.
    std::vector<std::vector<std::optional<std::array<Word, 2>>>> ends(
        contestants.size(), std::vector<std::optional<std::array<Word, 2>>>(unit.count));
    // Blocks that span several binades stay in order, so that each binade's model is built once.
    each_block(inputs_, unit, inputs_.exhaustive() && exact_.input_bits() > 16, contestants,
               [&](Contestant& contestant) {
                 const bool ahead = contestant.kernel->own_in != nullptr && contestants.size() == 1 &&
                                    unit.probed_apart && !contestant.request->singly;
                 const Outputs<Word> body{&block_, ahead ? results_ahead(*contestant.kernel, unit)
                                                         : caller_.call_block(*contestant.kernel, block_)};
                 Tally& tally = contestant.tally;
                 loaded_judge().sweep(body, tally);
                 ends[activity_.kernel][block_.index - unit.first] =
                     std::optional(std::array{body.got[0], body.got[block_.count - 1]});
                 if (caller_.faults() != nullptr)
                   merge_into(
                       tally.findings,
                       {Finding::fp_state, tally.focus.cell_of(*exact_.formats().in, block_.x().first)},
                       {1, judge_.example(body, 0), 0, block_.x().first});
                 if (!unit.probed_apart) prober_.probe(*contestant.kernel, inputs_, body, tally);
               });
    for (activity_.kernel = 0; judge_.order().applies() && activity_.kernel < contestants.size();
         ++activity_.kernel)
      check_seams(unit, ends[activity_.kernel], contestants[activity_.kernel]);
  }

  // Another process takes longer to wake than to compute a block.
  const Word* results_ahead(const Kernel& kernel, const Unit& unit) {
    const uint64_t visit = activity_.visit;
    std::vector<InputBlock> blocks;
    for (uint64_t i = visit; visit % blocks_ahead == 0 && i < std::min(visit + blocks_ahead, unit.count); ++i)
      blocks.push_back(inputs_.block(unit.first + order_[i]));
    if (!blocks.empty()) caller_.call_ahead(kernel, blocks);
    return caller_.results_ahead(kernel, visit % blocks_ahead);
  }

  void check_seams(const Unit& unit, const std::vector<std::optional<std::array<Word, 2>>>& ends,
                   Contestant& contestant) {
    std::optional<Word> before;
    if (unit.first > 0 && contestant.request->visits > unit.count) {
      activity_.visit = unit.count;
      activity_.block = unit.first - 1;
      before = caller_.call_block(*contestant.kernel, inputs_.block(unit.first - 1))[block_size - 1];
    }
    for (uint64_t i = 0; i < unit.count;
         before = ends[i] ? std::optional((*ends[i])[1]) : std::nullopt, ++i) {
      const uint64_t ordinal = (unit.first + i) * block_size;
      if (before && ends[i] && *before != (*ends[i])[0])
        judge_.order().check_seam({inputs_[ordinal - 1], *before}, {inputs_[ordinal], (*ends[i])[0]},
                                  contestant.tally);
    }
  }

  void probe(const Unit& unit, std::span<Contestant> contestants) {
    each_block(*probe_inputs_, unit, false, contestants, [&](Contestant& contestant) {
      prober_.probe(*contestant.kernel, *probe_inputs_,
                    {&block_, caller_.call_block(*contestant.kernel, block_)}, contestant.tally);
    });
  }

  uint64_t search(const Unit& unit, std::span<Contestant> contestants) {
    uint64_t settled = 0;
    for (activity_.kernel = 0; activity_.kernel < contestants.size(); ++activity_.kernel) {
      auto& [kernel, request, tally, parts] = contestants[activity_.kernel];
      const Chain chain{mix(subject_.inputs.seed, unit.first), unit.count,
                        request->lead.empty() ? std::nullopt : std::optional(request->lead[0]),
                        request->visits};
      settled += follow(chain, *kernel, exact_, subject_.oracle, inputs_, caller_, activity_, tally);
    }
    return settled;
  }

  uint64_t explain(const InputSet& inputs, const Unit& unit, std::span<Contestant> contestants) {
    Trial trial(exact_, subject_.oracle);
    std::vector<Tally> swept(unit.alone ? contestants.size() : 0);
    if (unit.alone) {
      const auto judge = std::make_unique<Judge<Word>>(exact_, subject_.oracle, inputs.size());
      each_block(inputs, unit, false, contestants, [&](Contestant& contestant) {
        if (!std::exchange(loaded_, true)) judge->load(block_);
        judge->sweep({&block_, caller_.call_block(*contestant.kernel, block_)}, swept[activity_.kernel]);
      });
    }
    for (size_t i = 0; i < contestants.size(); ++i)
      contestants[i].tally.causes =
          unit.alone ? Trial::suspects(exact_, swept[i], false) : contestants[i].request->suspects;
    each_block(inputs, unit, true, contestants, [&](Contestant& contestant) {
      if (contestant.tally.causes.empty()) return;
      if (!std::exchange(loaded_, true)) trial.load(block_);
      const Word* got = caller_.call_block(*contestant.kernel, block_);
      trial.test(std::vector<Bits>(got, got + block_.count), contestant.tally.causes);
    });
    for (Contestant& contestant : contestants) {
      if (contestant.request->visits < unit.count) contestant.tally.causes.clear();
    }
    return trial.settled();
  }

  Subject subject_;
  Exact exact_;
  InputSet inputs_;
  std::optional<InputSet> probe_inputs_;
  Judge<Word> judge_;
  Caller<Word> caller_;
  Prober<Word> prober_;
  Activity& activity_;
  std::vector<uint64_t> order_;
  InputBlock block_;
  bool loaded_ = false;
};

}  // namespace

std::unique_ptr<UnitRunner> make_unit_runner(const Subject& subject, Heartbeat& heartbeat) {
  if (find_op(subject.op).of_tensors) return make_tensor_runner(subject, heartbeat);
  if (subject.exact().formats().out->width > 32)
    return std::make_unique<UnitRunnerOf<uint64_t>>(subject, heartbeat);
  return std::make_unique<UnitRunnerOf<uint32_t>>(subject, heartbeat);
}

}  // namespace lastbit
