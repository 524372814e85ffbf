#include "harness/tensors/tensor_runner.h"

#include <deque>

#include "harness/judge/judge.h"
#include "harness/tensors/experiments.h"
#include "harness/tensors/figures.h"

namespace lastbit {
namespace {

// By node, what the real kernels start from.
std::vector<Bytes> fed_values(const Program& program, FastTensors& fast) {
  std::vector<Bytes> values(program.fed.size());
  for (size_t node = 0; node < values.size(); ++node) {
    if (program.fed[node])
      values[node] = stored(*program.graph.nodes[node].format, fast.of(*program.fed[node]).middle);
  }
  return values;
}

class TensorRunner final : public UnitRunner {
 public:
  TensorRunner(const Subject& subject, Heartbeat& heartbeat)
      : exact_(subject.exact()),
        oracle_(subject.oracle),
        inputs_(subject.inputs, exact_),
        judge_(exact_, oracle_, inputs_.size()),
        heartbeat_(heartbeat) {}

  UnitCost run(const Unit& /*unit*/, std::span<Contestant> contestants) override {
    const uint64_t settled = judge_.reference().settled();
    cost_ = {};
    judged_ = 0;
    runs_.clear();
    for (Contestant& contestant : contestants) {
      contestant.tally.tensor = TensorFigures{};
      runs_.push_back({contestant, {contestant, heartbeat_}});
    }
    // Anew, since a model's last bits depend on what it has met.
    FastTensors fast(*exact_.tensors());
    for (size_t trial = 0; trial < trials().size(); ++trial) {
      fast.turn_to(trial);
      run_trial(trial, fast);
      judge_trial(trials()[trial], fast);
    }
    heartbeat_.activity.visit = heartbeat_.activity.block = trials().size();
    each_run([&](Run& run) { experiment(exact_, run.performer, run.contestant.tally); });
    for (Run& run : runs_) finish(run);
    cost_.mpfr_calls += judge_.reference().settled() - settled;
    return cost_;
  }

 private:
  struct Run {
    Contestant& contestant;
    Performer performer;
    std::vector<uint32_t> outputs{};  // Of the trial in hand.
    Lanes<uint32_t> block{};          // A block may span trials.
  };

  [[nodiscard]] const std::vector<TensorTrial>& trials() const { return exact_.tensors()->trials; }

  template <class Work>
  void each_run(Work work) {
    Activity& activity = heartbeat_.activity;
    for (activity.kernel = 0; activity.kernel < runs_.size(); ++activity.kernel) {
      if (activity.visit < runs_[activity.kernel].contestant.request->visits) work(runs_[activity.kernel]);
    }
  }

  void run_trial(size_t number, FastTensors& fast) {
    const TensorTrial& trial = trials()[number];
    const std::vector<Bytes> values = fed_values(*trial.program, fast);
    heartbeat_.activity.visit = heartbeat_.activity.block = number;
    each_run([&](Run& run) {
      call(trial, values, run);
      TensorFigures& figures = *run.contestant.tally.tensor;
      cost_.mpfr_calls += raise_figures(exact_, oracle_, fast, number, run.outputs, figures);
      if (trial.program->graph.alone) figures.share = share_of(exact_, fast, number, run.outputs);
    });
  }

  // Twice, over two different old outputs. Against guard pages the tensors are aligned otherwise, and may be
  // summed in another order, so there only the faults count.
  void call(const TensorTrial& trial, const std::vector<Bytes>& values, Run& run) {
    const Format& out = *exact_.formats().out;
    const auto add = [&](Finding kind, size_t place, Bits got, Placement placement) {
      const Bits index = trial.indices().first + place;
      auto& findings = run.contestant.tally.findings;
      const InCell<Finding> key{kind, index_format.binade(index)};
      merge_into(
          findings, key,
          {1,
           {index, got, findings.contains(key) ? 0 : exact_.answer(index).want, {.placement = placement}},
           run.outputs[place],
           index});
    };
    const auto add_faults = [&](const Performed& performed, Placement placement, Faults known) {
      for (const auto& [fault, finding] : findings_of_faults) {
        if ((performed.faults & ~known & fault) != 0) add(finding, 0, performed.outputs[0], placement);
      }
    };
    const Performed first = run.performer.run(*trial.program, values);
    run.outputs = first.outputs;
    add_faults(first, Placement::usual, 0);
    const std::vector<uint32_t> again =
        run.performer.run(*trial.program, values, Placement::other_fill).outputs;
    for (size_t i = 0; i < again.size(); ++i) {
      if (again[i] == run.outputs[i] || out.same(again[i], run.outputs[i])) continue;
      const bool unwritten = run.outputs[i] == unwritten_bits(out, Placement::usual) &&
                             again[i] == unwritten_bits(out, Placement::other_fill);
      unwritten ? add(Finding::unwritten, i, run.outputs[i], Placement::usual)
                : add(Finding::nondeterministic, i, again[i], Placement::other_fill);
    }
    run.contestant.tally.probed += again.size();
    if (trial.family == TrialFamily::edge && !run.contestant.kernel->info.served)
      add_faults(run.performer.run(*trial.program, values, Placement::before_guard), Placement::before_guard,
                 first.faults);
  }

  void judge_trial(const TensorTrial& trial, FastTensors& fast) {
    const Approximation& values = fast.of(trial.program->result);
    EnclosureLanes& lanes = judge_.reference().enclosures();
    for (size_t done = 0; done < values.middle.size();) {
      const size_t lane = judged_ % block_size;
      const size_t count = std::min(block_size - lane, values.middle.size() - done);
      for (size_t i = 0; i < count; ++i) {
        const double middle = values.middle[done + i];
        const double radius = values.radius[done + i];
        const bool usable = std::isnan(middle) || (middle == 0 && radius == 0) ||
                            (radius < std::abs(middle) && std::abs(middle) >= least_modelled);
        lanes.lead[lane + i] = usable ? middle : 1;
        lanes.high[lane + i] = usable ? radius : no_bound;
        lanes.low[lane + i] = -lanes.high[lane + i];
      }
      each_run([&](Run& run) { std::copy_n(&run.outputs[done], count, &run.block[lane]); });
      done += count;
      judged_ += count;
      if (judged_ % block_size != 0 && judged_ != inputs_.size()) continue;
      const InputBlock block = inputs_.block((judged_ - 1) / block_size);
      judge_.reference().load_enclosed(block);
      each_run([&](Run& run) {
        judge_.sweep({&block, run.block.data()}, run.contestant.tally);
        auto& worst = run.contestant.tally.tensor->roundoffs;
        if (!worst || worst->input < block.x().first || worst->input > block.x()[block.count - 1]) return;
        worst->want = judge_.reference().block().want[block.x().end_of(0, block.count, worst->input) - 1];
      });
    }
  }

  void finish(Run& run) {
    Tally& tally = run.contestant.tally;
    cost_.kernel_ticks += run.performer.kernel_ticks();

    if (run.contestant.request->visits <= trials().size()) tally.tensor.reset();
    // Only an accumulator wider than f32 gets through these, so they are a note.
    const TensorOp* op = find_tensor_op(exact_.op().name);
    if (op == nullptr || !op->linear || exact_.formats().in->element->emax() < 127 ||
        exact_.mode().tensor.ranged)
      return;
    constexpr auto huge = static_cast<uint32_t>(TrialFamily::huge);
    for (const Finding kind : {Finding::nan, Finding::infinity}) {
      if (const auto entry = tally.findings.extract({kind, huge}))
        merge_into(tally.findings, {Finding::partial_overflow, huge}, entry.mapped());
    }
  }

  Exact exact_;
  Oracle oracle_;
  InputSet inputs_;
  Judge<uint32_t> judge_;
  Heartbeat& heartbeat_;
  std::deque<Run> runs_;
  uint64_t judged_ = 0;
  UnitCost cost_{};
};

}  // namespace

std::unique_ptr<UnitRunner> make_tensor_runner(const Subject& subject, Heartbeat& heartbeat) {
  return std::make_unique<TensorRunner>(subject, heartbeat);
}

Returned repeat_trial(const Call& request, const Contestant& contestant, Heartbeat& heartbeat) {
  const Exact exact(find_op(request.tensor_op), Signature::parse(request.tensor_format), request.mode);
  const Bits index = request.inputs.at(0).x();
  const size_t number = exact.tensors()->trial_of(index);
  const TensorTrial& trial = exact.tensors()->trials[number];
  FastTensors fast(*exact.tensors());
  fast.turn_to(number);
  const Performed performed =
      Performer(contestant, heartbeat)
          .run(*trial.program, fed_values(*trial.program, fast), request.layout.placement);
  const Bits got = performed.outputs[index - trial.indices().first];
  const bool unwritten = got == unwritten_bits(*exact.formats().out, request.layout.placement);
  return {std::vector(block_size, got),
          std::vector<Faults>(block_size, performed.faults | (unwritten ? fault::unwritten : 0))};
}

}  // namespace lastbit
