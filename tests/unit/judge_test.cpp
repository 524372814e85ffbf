// The judge against a slow one that follows the manual input by input, and shares only MPFR with it.
#include <memory>

#include "oracles/inputs/input_set.h"
#include "tests/unit/catch.h"
#include "tests/unit/planted.h"

using namespace lastbit;
using namespace lastbit::testing;

namespace {

int64_t half_steps(const Format& format, Bits bits) {
  const auto half = static_cast<int64_t>(format.magnitude(bits) / 2);
  return format.is_negative(bits) ? -half : half;
}

std::optional<Finding> finding_of(const Exact& exact, const Example& seen, bool below_normal,
                                  std::optional<Ulps> error) {
  const auto [in, out] = exact.formats();
  const bool as_if_zero =
      in->is_subnormal(seen.input) && (out->same(seen.got, exact.answer(0).want) ||
                                       out->same(seen.got, exact.answer(seen.input & in->sign_bit()).want));
  const bool flushed = as_if_zero || (below_normal && out->magnitude(seen.got) == 0);
  if (out->same(seen.got, seen.want)) return std::nullopt;
  if (flushed && (!error || *error > Ulps::one())) return Finding::flush;
  if (out->is_nan(seen.got) || out->is_nan(seen.want)) return Finding::nan;
  if (!error) return Finding::infinity;
  return out->magnitude(seen.got | seen.want) == 0 ? std::optional(Finding::zero_sign) : std::nullopt;
}

// Returns whether it is misrounded.
bool judge_slowly(const Exact& exact, Example seen, Tally& tally) {
  const auto [in, out] = exact.formats();
  const Answer answer = exact.answer(seen.input);
  seen.want = answer.want;
  if (exact.also_right(seen.input) == seen.got) seen.got = seen.want;
  const bool below_normal = out->magnitude(seen.want) < out->min_normal() + (answer.high < 0 ? 1 : 0);
  const std::optional<Ulps> error = exact.error(seen.input, seen.got);
  const std::optional<Finding> finding = finding_of(exact, seen, below_normal, error);
  if (finding) merge_into(tally.findings, {*finding, in->binade(seen.input)}, {1, seen, 0, seen.input});
  if (error) {
    const Bits got = out->magnitude(seen.got);
    const Bits want = out->magnitude(seen.want);
    const uint64_t steps =
        out->is_negative(seen.got ^ seen.want) ? got + want : std::max(got, want) - std::min(got, want);
    const auto capped = static_cast<int64_t>(std::min<uint64_t>(steps, 1 << 20));
    const bool upward = steps > 4 ? half_steps(*out, seen.got) > half_steps(*out, seen.want)
                                  : out->to_double(seen.got) > out->to_double(seen.want);
    ++tally.histogram[histogram_bin(upward ? capped : -capped)];
    Stratum stratum = below_normal || in->is_subnormal(seen.input) ? Stratum::subnormal : Stratum::normal;
    if (finding == Finding::flush) stratum = Stratum::flushed;
    merge_into(tally.peaks, {stratum, in->binade(seen.input)}, {*error, seen, steps});
  }
  return !out->same(seen.got, seen.want);
}

template <class Word>
void check_block(const Exact& exact, const InputBlock& inputs) {
  const auto reference = std::make_unique<Reference<Word>>(exact, Oracle::fast);
  const auto judge = std::make_unique<Judge<Word>>(exact, Oracle::fast, 1 << 16);
  reference->load(inputs);
  reference->add_answers();
  judge->load(inputs);
  for (const Planted& kernel : planted_kernels(exact)) {
    CAPTURE(exact.op().name, exact.formats().name(), kernel.name, inputs.first);
    const Lanes<Word> got = results_of(kernel, inputs, reference->block().want);
    Tally fast;
    judge->sweep({&inputs, got.data()}, fast);

    Tally slow = fast;
    slow.peaks.clear();
    slow.findings.clear();
    slow.histogram = {};
    uint64_t& misrounded = slow.slices.at(0).misrounded = 0;
    for (uint32_t lane = 0; lane < inputs.count; ++lane) {
      misrounded += judge_slowly(exact, {inputs[lane], got[lane], 0, block_size, lane}, slow) ? 1 : 0;
    }
    INFO(difference(fast, slow));
    REQUIRE(difference(fast, slow).empty());
  }
}

// Every edge of the quick set is too many for the slow judge, so a spread of them, and those near the ends.
std::vector<Bits> spread_of_quick(const Exact& exact, uint64_t count) {
  const Format& in = *exact.formats().in;
  const InputSet set({}, exact);
  std::vector<Bits> inputs;
  for (uint64_t i = 0; i < count; ++i) inputs.push_back(set[mix(i) % set.size()]);
  for (const Bits edge : {Bits{0}, Bits{2}, in.min_normal(), in.power_of_two(0), in.infinity(),
                          round_to(in, 65520), round_to(in, 0x1p-14)}) {
    for (const Bits sign : {Bits{0}, in.sign_bit()}) {
      for (const Bits beside : {edge - 1, edge, edge + 1}) inputs.push_back(sign | in.magnitude(beside));
    }
  }
  std::ranges::sort(inputs);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs;
}

}  // namespace

TEST_CASE("the judge follows the manual on scattered inputs", "[judge]") {
  for (const Op& op : all_ops()) {
    for (const char* format : {"f16", "bf16", "f32", "f64", "f32:f16", "f64:f32", "f16:f64"}) {
      const Exact exact(op, Signature::parse(format));
      const std::vector<Bits> inputs = spread_of_quick(exact, op.name == "cast" ? 1500 : 60);
      const InputBlock block{0, static_cast<uint32_t>(inputs.size()), inputs[0], inputs.data()};
      exact.formats().out->width == 64 ? check_block<uint64_t>(exact, block)
                                       : check_block<uint32_t>(exact, block);
    }
  }
}

TEST_CASE("the judge follows the manual on runs across a threshold", "[judge]") {
  const auto around = [](const char* op, const char* format, Bits middle) {
    check_block<uint32_t>({find_op(op), Signature::parse(format)}, {0, block_size, middle - block_size / 2});
  };
  around("exp", "f32", 0x42b17218);   // Overflow.
  around("exp", "f32", 0xc2aeac50);   // Subnormal results.
  around("exp", "f32", 0xc2cff1b5);   // Underflow to zero.
  around("exp", "f32", 0x33800000);   // From 1 to the next number.
  around("log", "f32", 0x3f800000);   // Through zero.
  around("gelu", "f32", 0x01000000);  // Near-ties.
  around("reciprocal", "f32", 0x00200000);
  around("sqrt", "f32", 0x80000000);
  around("cast", "f32:f16", 0x477ff000);
  around("cast", "f32:f16", 0x387fe000);
  around("cast", "f32:f16", 0x33000000);
}
