// Gives the judge the right answers for a block. The fast and the MPFR oracle differ only in here.
#pragma once

#include <memory>
#include <vector>

#include "oracles/lanes/lane_model.h"
#include "oracles/reference/round_lanes.h"

namespace lastbit {

// `lanes` is fast with the lane model alone, whose doubts are the same on every instruction set.
enum class Oracle { fast, mpfr, lanes };

template <class Word>
class Reference {
 public:
  Reference(const Exact& exact, Oracle oracle);

  [[nodiscard]] const Exact& exact() const { return exact_; }
  [[nodiscard]] const ReferenceBlock<Word>& block() const { return block_; }

  // Works out the block's outline, if it has one, and leaves the rest until it is asked for. The inputs must
  // last until the next block.
  void load(const InputBlock& inputs);
  // Instead, where a model of the caller's own has written enclosures().
  void load_enclosed(const InputBlock& inputs);
  EnclosureLanes& enclosures() { return enclosures_; }
  void add_answers();
  void add_estimates();
  void add_bounds();
  [[nodiscard]] bool has_estimates() const { return has_estimates_; }

  // True only if these are all the answers. It is quicker than writing those out, where it can tell at all.
  bool surely_matches(const Word* results) const {
    return !has_answers_ && rounding_.matches_line(track_, results);
  }

  // For a block with an outline: see side_of_decimals().
  std::optional<int> decimal_side();

  // The error of a result that has one, where the block's bounds leave it open.
  Ulps error(uint32_t lane, Bits got);

  // How many times MPFR was asked.
  [[nodiscard]] uint64_t settled() const { return settled_; }

  // What its answers have cost so far, in inputs that a model decides. It does not depend on the machine.
  [[nodiscard]] uint64_t effort() const { return 100 * answered_ + 6000 * (lanes_ ? lanes_->fits() : 0); }

 private:
  bool suits_binade_models();
  void load_lanes();
  void load_pairs();
  [[nodiscard]] std::array<uint8_t, block_size> find_poles() const;
  bool load_one_integer();
  void outline_integers();
  Model& model_of(uint32_t binade);
  bool find_track();
  bool find_track_of_integers();
  bool take_track(const Piece& piece, const Grid& grid, uint32_t first);
  void follow_curve();
  void redirect(double doubt);
  void enclose();
  void round_values();
  void settle(uint32_t lane);
  void settle_decimals();
  void settle_near_ties();
  std::optional<Ulps> decimal_error(uint32_t lane, Bits got);

  ReferenceBlock<Word> block_;
  EnclosureLanes enclosures_;
  Exact exact_;
  ModeRules rules_;
  Oracle oracle_;
  bool has_binade_models_;
  std::optional<PairOp> pair_op_;
  std::vector<double> all_values_;  // Of a 16-bit format, by their bits.
  std::unique_ptr<LaneModel> lanes_;
  LaneRounding<Word> rounding_ = lane_rounding<Word>();

  // Inputs come binade by binade, so one model at a time is enough.
  std::unique_ptr<Model> model_;
  uint32_t model_binade_ = 0;
  Grid grid_{};
  uint64_t missed_before_binade_ = 0;
  uint64_t blocks_in_binade_ = 0;
  bool oscillates_ = false;

  InputBlock inputs_;
  Track track_;
  bool has_track_ = false;
  bool has_enclosures_ = false;
  bool has_zero_signs_ = false;  // Of the mode, in the enclosures.
  bool has_answers_ = false;
  bool has_estimates_ = false;
  bool has_bounds_ = false;
  // Of the latest binade and ulp that it was asked for.
  std::pair<Bits, int> decimals_of_{1, 0};
  std::optional<int> decimal_side_;
  uint32_t errors_in_block_ = 0;
  std::optional<int> side_in_block_;
  Doubts doubts_;
  uint64_t settled_ = 0;
  uint64_t answered_ = 0;
  // Errors such as 0 and 1, which a polynomial's bounds leave to MPFR. The lane model's exact sums do not.
  uint64_t exact_errors_ = 0;
  uint64_t undecided_ = 0;
};

}  // namespace lastbit
