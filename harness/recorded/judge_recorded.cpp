#include <atomic>

#include "harness/causes/trial.h"
#include "harness/judge/judge.h"
#include "harness/kernels/local.h"
#include "harness/plan/sources.h"
#include "harness/recorded/recorded.h"
#include "harness/recorded/recording.h"
#include "oracles/ops/thread.h"
#include "reports/report/conclude.h"

namespace lastbit {
namespace {

// Each sorts a part of its own in memory.
constexpr unsigned most_threads = 4;

struct Share {
  Tally tally;
  Digest inputs{};
  uint64_t mpfr_calls = 0;
};

template <class Word>
class RecordedJudge {
 public:
  RecordedJudge(const Recording& recording, const Exact& exact, Oracle oracle)
      : recording_(recording), exact_(exact), judge_(exact, oracle, recording.size()) {}

  Share judge_parts(std::atomic<uint64_t>& next_part, const Focus& focus) {
    Share share{};
    share.tally.focus = focus;
    for (uint64_t part = 0; (part = next_part++) < recording_.part_count();) {
      share.inputs += recording_.read_part(
          part, [&](const InputBlock& block, std::span<const Bits> got, const auto& before) {
            judge_.sweep(load(block, got), share.tally);
            if (before && judge_.order().applies())
              judge_.order().check_seam({before->input, before->got}, {block[0], got[0]}, share.tally);
          });
      if (part == 0) judge_repeats(share.tally);
    }
    share.mpfr_calls = judge_.reference().settled();
    return share;
  }

 private:
  Outputs<Word> load(const InputBlock& block, std::span<const Bits> got) {
    std::ranges::transform(got, words_.begin(), [](Bits bits) { return static_cast<Word>(bits); });
    judge_.load(block);
    return {&block, words_.data()};
  }

  // As if a probe had met them.
  void judge_repeats(Tally& tally) {
    std::set<std::pair<Input, Finding>> counted;
    for (const Recording::Row& row : recording_.repeats) {
      const InputBlock block = InputBlock::of({row.input}, exact_.op().arity);
      const Outputs<Word> outputs = load(block, {&row.got, 1});
      const auto count = [&](uint32_t lane, Finding finding) {
        if (!counted.emplace(row.input, finding).second) return;
        merge_into(tally.probe_findings, {finding, tally.focus.cell_of(*exact_.formats().in, row.input.x())},
                   {1, judge_.example(outputs, lane), recording_.first_result(row.input), row.input.x()});
      };
      count(0, Finding::position);
      judge_.inspect(outputs, tally, count);
      tally.probe_digest += digest_of(
          std::array{digest_of(row.input.arguments), Digest{exact_.formats().out->canonical(row.got)}});
    }
    tally.probed = recording_.repeats.empty() ? 0 : recording_.size();
  }

  const Recording& recording_;
  Exact exact_;
  Judge<Word> judge_;
  Lanes<Word> words_{};
};

std::vector<Explanation> find_causes(const Recording& recording, const Exact& exact, Oracle oracle,
                                     const Tally& tally) {
  std::vector<Explanation> causes = Trial::suspects(exact, tally);
  Trial trial(exact, oracle);
  // As many inputs as a quick set has, from all over the recording.
  const uint64_t stride = recording.size() / (1 << 21) + 1;
  for (uint64_t part = 0; part < recording.part_count() && !causes.empty(); ++part) {
    recording.read_part(part,
                        [&](const InputBlock& block, std::span<const Bits> got, const auto& /*before*/) {
                          if (causes.empty() || block.index % stride != 0) return;
                          trial.load(block);
                          trial.test(got, causes);
                        });
  }

  return causes;
}

}  // namespace

Report judge_recorded(const Selection& selection, const Host& host, const std::optional<Budgets>& budgets,
                      const MeasureOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  if (selection.mode.flags) throw Error("recorded outputs have no exception flags to check");
  const KernelInfo kernel = checked(describe_kernel(selection, "recorded"));
  const Exact exact(find_op(kernel.op), Signature::parse(kernel.format), selection.mode);
  const Recording recording(selection, kernel, exact);
  Result result{
      .name = fmt::format("{}/{}/{}{}", kernel.name, kernel.op, kernel.format, exact.mode().suffix()),
      .target = "native",
      .op = kernel.op,
      .formats = exact.formats(),
      .mode = exact.mode(),
      .contract = kernel.contract};
  Share whole{};
  if (budgets) whole.tally.focus = budgets->focus({host, result.name, result.target, *exact.formats().in});

  std::atomic<uint64_t> next_part = 0;
  const auto judge_as = [&]<class Word>(Word) {
    return std::make_unique<RecordedJudge<Word>>(recording, exact, options.oracle)
        ->judge_parts(next_part, whole.tally.focus);
  };
  std::vector<std::future<Share>> threads;
  while (threads.size() < std::min(options.jobs, most_threads))
    threads.push_back(in_thread(
        [&] { return exact.formats().out->width > 32 ? judge_as(uint64_t{}) : judge_as(uint32_t{}); }));
  for (std::future<Share>& thread : threads) thread.wait();
  for (std::future<Share>& thread : threads) {
    const Share share = thread.get();
    whole.tally.merge(share.tally);
    whole.inputs += share.inputs;
    whole.mpfr_calls += share.mpfr_calls;
  }
  whole.tally.causes = find_causes(recording, exact, options.oracle, whole.tally);
  Trial::conclude(exact, whole.tally);

  Report report = begin_report(host, options);
  const InputSet inputs = recording.inputs().value_or(InputSet(exact, recording.size(), whole.inputs));
  result.input_set = record_inputs(recording.spec(), inputs, report);
  conclude(whole.tally, inputs, result, report);
  result.build = result.digest_with_nan_bits;
  report.builds[result.build] = {
      result.build, std::filesystem::path(selection.outputs).filename().string(), "", "", {}};
  report.results.push_back(result);
  report.run.costs = {{kernel.op, kernel.format + exact.mode().suffix(),
                       static_cast<double>(std::clock()) / CLOCKS_PER_SEC, 0, whole.mpfr_calls}};
  report.run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

}  // namespace lastbit
