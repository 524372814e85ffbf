#include "harness/workers/unit_runner.h"

#include <bit>

#include "harness/judge/judge.h"
#include "harness/workers/caller.h"

namespace lastbit {
namespace {

// In units of the kernel's length multiple. One element is all tail; 31 has a body, and a tail of every
// smaller power of two.
constexpr std::array<uint32_t, 2> probe_lengths{1, 31};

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
        inputs_(subject.inputs, subject.exact()),
        judge_(subject.exact(), subject.oracle, inputs_.size()),
        caller_(subject.exact().formats(), heartbeat),
        heartbeat_(heartbeat) {}

  UnitCost run(const Unit& unit, std::span<Contestant> contestants) override {
    const uint64_t settled = judge_.settled();
    const uint64_t kernel_ticks = caller_.kernel_ticks();
    if (!unit.sweep && !probe_inputs_) probe_inputs_.emplace(subject_.probe_inputs(), subject_.exact());
    const InputSet& inputs = unit.sweep ? inputs_ : *probe_inputs_;

    // Blocks that span several binades stay in order, so that each binade's model is built once.
    const bool scatter = inputs.exhaustive() && subject_.exact().formats().in->width > 16;
    const std::vector<uint64_t> order = visiting_order(unit.block_count);
    for (uint64_t visit = 0; visit < unit.block_count; ++visit) {
      const InputBlock block = inputs.block(unit.first_block + (scatter ? order[visit] : visit));
      heartbeat_.visit = visit;
      heartbeat_.block = block.index;
      loaded_ = false;
      for (size_t i = 0; i < contestants.size(); ++i) {
        heartbeat_.kernel = i;
        if (visit < contestants[i].visits) run_block(unit, block, contestants[i]);
      }
    }
    return {caller_.kernel_ticks() - kernel_ticks, judge_.settled() - settled};
  }

 private:
  void run_block(const Unit& unit, const InputBlock& block, Contestant& contestant) {
    const Kernel& kernel = *contestant.kernel;
    const Outputs<Word> body{&block, caller_.call_block(kernel, block)};
    if (unit.sweep) judge_for(block).sweep(body, contestant.tally);
    if (!unit.probe || !kernel.info.has_tail) return;

    std::copy_n(body.got, block_size, probed_[0].begin());
    std::vector<Outputs<Word>> layouts{{&block, probed_[0].data()}};
    for (const uint32_t multiple : probe_lengths) {
      const uint32_t length = multiple * kernel.info.length_multiple;
      if (length >= block_size) break;
      Word* results = probed_[layouts.size()].data();
      caller_.call_in_parts(kernel, block, length, results);
      layouts.push_back({&block, results, length});
    }
    contestant.tally.probed += block.count;
    // The sweep judges these inputs anyway. Only what depends on the layout is news.
    const auto differs = [&](const Outputs<Word>& layout) {
      return !std::equal(layout.got, layout.got + block.count, layouts[0].got);
    };
    if (unit.sweep || std::ranges::any_of(layouts, differs))
      judge_for(block).probe(layouts, contestant.tally);
  }

  Judge<Word>& judge_for(const InputBlock& block) {
    if (!std::exchange(loaded_, true)) judge_.load(block);
    return judge_;
  }

  Subject subject_;
  InputSet inputs_;
  std::optional<InputSet> probe_inputs_;
  Judge<Word> judge_;
  Caller<Word> caller_;
  std::array<Lanes<Word>, probe_lengths.size() + 1> probed_{};
  Heartbeat& heartbeat_;
  bool loaded_ = false;
};

}  // namespace

std::unique_ptr<UnitRunner> make_unit_runner(const Subject& subject, Heartbeat& heartbeat) {
  if (subject.exact().formats().out->width > 32)
    return std::make_unique<UnitRunnerOf<uint64_t>>(subject, heartbeat);
  return std::make_unique<UnitRunnerOf<uint32_t>>(subject, heartbeat);
}

}  // namespace lastbit
