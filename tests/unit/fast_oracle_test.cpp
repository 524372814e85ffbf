// The fast path against --oracle mpfr, on every instruction set of the judge.
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <list>
#include <memory>

#include "oracles/support/simd.h"
#include "tests/unit/catch.h"
#include "tests/unit/planted.h"

using namespace lastbit;
using namespace lastbit::testing;

namespace {

// ci/oracle-lane sets it, for every binade and fresh places in them.
std::optional<uint64_t> thorough_seed() {
  const char* seed = std::getenv("LASTBIT_THOROUGH_SEED");
  return seed != nullptr ? std::optional(std::strtoull(seed, nullptr, 10)) : std::nullopt;
}

// Peaks from an earlier input that just fail, or just suffice, to cover the block's: the shortcuts must miss
// no record in the first case, and get their chance in the second.
Tally with_earlier_peaks(const Tally& truth, bool just_below) {
  Tally earlier;
  for (const auto& [key, peak] : truth.peaks) {
    earlier.peaks[key] = {just_below && peak.error != Ulps() ? peak.error.previous() : peak.error, {}};
  }
  return earlier;
}

// Now and then a cut inside the block, or a tolerance that some results meet and some do not.
Focus focus_for(const InputBlock& inputs, size_t kernel) {
  const uint64_t random = mix(inputs.first, kernel);
  if (random % 16 == 0) return {{inputs.first + (1 | (random >> 8) % block_size)}, {}};
  if (random % 16 > 2) return {};
  return {{},
          {{{0, UINT64_MAX},
            std::ldexp(1, -static_cast<int>(random >> 8 & 63)),
            std::ldexp(1.5, -static_cast<int>(random >> 16 & 31)),
            (random >> 24 & 1) != 0 ? 1.25 : -1}}};
}

template <class Word>
class Comparison {
 public:
  Comparison(const Exact& exact, uint64_t set_size)
      : kernels_(planted_kernels(exact)),
        answers_(exact, Oracle::fast),
        slow_(exact, Oracle::mpfr, set_size) {
    for (const std::string& target : simd_targets()) {
      use_simd_target(target);
      fast_.emplace_back(exact, Oracle::fast, set_size);
    }
  }

  void check(const InputBlock& inputs) {
    answers_.load(inputs);
    answers_.add_answers();
    slow_.load(inputs);
    std::vector<Lanes<Word>> results;
    std::vector<Tally> truths(kernels_.size());
    for (size_t k = 0; k < kernels_.size(); ++k) {
      results.push_back(results_of(kernels_[k], inputs, answers_.block().want));
      truths[k].focus = focus_for(inputs, k);
      slow_.sweep({&inputs, results[k].data()}, truths[k]);
    }
    REQUIRE(truths[0].slices.begin()->second.misrounded == 0);

    auto judge = fast_.begin();
    for (const std::string& target : simd_targets()) {
      use_simd_target(target);
      for (size_t k = 0; k < kernels_.size(); ++k) {
        CAPTURE(target, kernels_[k].name, inputs.first);
        check_kernel(*judge, {&inputs, results[k].data()}, truths[k], k == 0);
      }
      ++judge;
    }
  }

 private:
  static void check_kernel(Judge<Word>& judge, const Outputs<Word>& outputs, const Tally& truth, bool first) {
    const bool one_binade = truth.peaks.size() <= 2;
    std::vector<Tally> starts(1);
    if (one_binade) starts = {with_earlier_peaks(truth, false), with_earlier_peaks(truth, true), {}};
    // Anew where the shortcuts apply, so that they see the reference before its later stages.
    if (first || one_binade) judge.load(*outputs.inputs);
    for (Tally& tally : starts) {
      tally.focus = truth.focus;
      Tally expected = tally;
      expected.merge(truth);
      judge.sweep(outputs, tally);
      const std::string mismatch = difference(tally, expected);
      if (!mismatch.empty()) FAIL(mismatch);
    }
  }

  std::vector<Planted> kernels_;
  Reference<Word> answers_;
  Judge<Word> slow_;
  std::list<Judge<Word>> fast_;
};

template <class Word>
void compare_as(const Exact& exact) {
  const Format& in = *exact.formats().in;
  CAPTURE(exact.op().name, exact.formats().name());
  const auto comparison =
      std::make_unique<Comparison<Word>>(exact, in.width == 16 ? block_size : in.all_bits() + 1);
  if (in.width == 16) {
    for (Bits first = 0; first <= in.all_bits(); first += block_size)
      comparison->check({0, block_size, first});
    return;
  }
  const uint64_t seed = mix(digest_of(exact.op().name).low, thorough_seed().value_or(0));
  for (uint32_t binade = 0; binade < in.binade_count(); ++binade) {
    const uint32_t field = binade % 256;
    const bool eventful = field <= 1 || field >= 253 || (field >= 124 && field <= 134);
    if (thorough_seed() || eventful || mix(seed, ~binade) % 12 == 0)
      comparison->check(seeded_run(in, binade, seed));
  }
}

void compare(std::string_view op, std::string_view format) {
  const Exact exact(find_op(op), Signature::parse(format));
  exact.formats().out->width == 64 ? compare_as<uint64_t>(exact) : compare_as<uint32_t>(exact);
}

}  // namespace

TEST_CASE("the fast path equals MPFR on all 16-bit inputs", "[fast-16]") {
  for (const Op& op : all_ops()) {
    compare(op.name, "f16");
    compare(op.name, "bf16");
  }
}

TEST_CASE("the fast path equals MPFR on runs of f32", "[fast-32]") {
  for (const Op& op : all_ops()) compare(op.name, "f32");
}

TEST_CASE("the fast path equals MPFR from one format to another", "[fast-mixed]") {
  for (const char* in : {"f32", "f16", "bf16"}) {
    for (const Format& out : all_formats()) compare("cast", fmt::format("{}:{}", in, out.name));
  }
  for (const char* op : {"exp", "sin", "tan", "tanh", "softplus", "round"}) {
    for (const char* format : {"f32:f16", "f32:bf16", "f16:f32", "bf16:f32"}) compare(op, format);
  }
  compare("floor", "f32:f64");
}
