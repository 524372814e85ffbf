// Tries models of known faults against a kernel's results.
#pragma once

#include <memory>

#include "oracles/reference/reference.h"
#include "reports/tally/tally.h"

namespace lastbit {

class Trial {
 public:
  Trial(const Exact& exact, Oracle oracle);
  ~Trial();

  // All that could apply to this op in these formats.
  [[nodiscard]] std::vector<Explanation> candidates() const;
  // Those that reproduce a tally's examples, which is quick to tell and rules out most.
  // The tally of only some inputs gives no fewer of those that explain any of them.
  static std::vector<Explanation> suspects(const Exact& exact, const Tally& tally, bool of_all_inputs = true);

  // The inputs must last until the next block.
  void load(const InputBlock& inputs);
  // Removes the candidates that miss a result. NaNs, infinities and flushed zeros are left to their findings.
  void test(std::span<const Bits> got, std::vector<Explanation>& candidates);
  // Once all blocks are done: keeps, of tally.causes, one that fits the tally's examples too, that explains
  // something, and that no simpler one makes needless.
  static void conclude(const Exact& exact, Tally& tally);

  // How many times MPFR was asked.
  [[nodiscard]] uint64_t settled() const;

 private:
  struct Answers;
  using Predictions = std::vector<std::optional<Bits>>;

  const Answers& answers(const Exact& exact, const InputBlock& inputs);
  const Predictions& predictions(const Explanation& model);
  Predictions predict(const Explanation& model);
  Predictions break_ties_away();
  Predictions round_twice(const Format& between);
  bool reproduces(Explanation& model, std::span<const Bits> got);

  Exact exact_;
  Oracle oracle_;
  InputBlock inputs_;
  std::map<std::string, std::unique_ptr<Answers>> answers_;
  std::map<std::pair<Cause, uint32_t>, Predictions> predictions_;
};

}  // namespace lastbit
