// Gives the judge the right answers for a block. The fast and the MPFR oracle differ only in here.
#pragma once

#include <memory>
#include <vector>

#include "oracles/reference/round_lanes.h"

namespace lastbit {

enum class Oracle { fast, mpfr };

template <class Word>
class Reference {
 public:
  Reference(const Exact& exact, Oracle oracle);

  [[nodiscard]] const Exact& exact() const { return exact_; }
  [[nodiscard]] const ReferenceBlock<Word>& block() const { return block_; }

  void load(const InputBlock& inputs);
  void add_estimates();
  void add_bounds();

  // Asks MPFR for the error of a result that has one.
  Ulps error(Bits input, Bits got);

  // How many times MPFR was asked.
  [[nodiscard]] uint64_t settled() const { return settled_; }

 private:
  Model& model_of(uint32_t binade);
  bool load_track(const InputBlock& inputs);
  void load_enclosures(const InputBlock& inputs);
  void settle(const InputBlock& inputs, uint32_t lane);

  ReferenceBlock<Word> block_;
  EnclosureLanes enclosures_;
  Exact exact_;
  bool use_models_;
  LaneRounding<Word> rounding_ = lane_rounding<Word>();

  // Inputs come binade by binade, so one model at a time is enough.
  std::unique_ptr<Model> model_;
  uint32_t model_binade_ = 0;
  Grid grid_{};

  Track track_{};
  std::vector<uint32_t> doubts_;
  uint64_t settled_ = 0;
};

}  // namespace lastbit
