// The judge against a slow one that follows the manual input by input, and shares only MPFR with it.
#include <memory>
#include <set>

#include "oracles/inputs/input_set.h"
#include "tests/unit/catch.h"
#include "tests/unit/planted.h"

using namespace lastbit;
using namespace lastbit::testing;

namespace {

bool is_as_if_flushed(const Exact& exact, const Example& seen) {
  const auto [in, out] = exact.formats();
  for (const Bits kept : {Bits{0}, in->sign_bit()}) {
    Input flushed = seen.input;
    for (Bits& bits : flushed.arguments) bits = in->is_subnormal(bits) ? bits & kept : bits;
    if (flushed != seen.input && out->same(seen.got, exact.answer(flushed).want)) return true;
  }
  return false;
}

// Out of range means that even the neighbour on the range's side is not within it.
bool is_out_of_range(const Exact& exact, Bits got) {
  const Format& out = *exact.formats().out;
  if (out.is_integer()) return false;
  const auto neighbour = [&](double toward) {
    const bool outward = out.magnitude(got) == 0 || out.is_negative(got) == (toward < 0);
    return out.magnitude(got) == 0 ? toward * out.to_double(1) : out.to_double(outward ? got + 1 : got - 1);
  };
  const auto end = [](const Expr& expr) { return enclose(expr, {}, 200).low.value; };
  return out.is_finite(got) && ((mpfr_number_p(end(exact.op().range.low)) != 0 &&
                                 mpfr_cmp_d(end(exact.op().range.low), neighbour(1)) >= 0) ||
                                (mpfr_number_p(end(exact.op().range.high)) != 0 &&
                                 mpfr_cmp_d(end(exact.op().range.high), neighbour(-1)) <= 0));
}

std::optional<Finding> finding_of(const Exact& exact, const Example& seen, bool below_normal,
                                  std::optional<Ulps> error) {
  const Format& out = *exact.formats().out;
  if (out.same(seen.got, seen.want) || out.is_integer()) return std::nullopt;
  const bool flushed = is_as_if_flushed(exact, seen) ||
                       (below_normal && out.magnitude(seen.got) == 0 && out.magnitude(seen.want) != 0);
  if (flushed && (!error || *error > Ulps::one() || exact.mode().ftz)) return Finding::flush;
  if (out.is_nan(seen.got) || out.is_nan(seen.want)) return Finding::nan;
  if (!error) return Finding::infinity;
  if (is_out_of_range(exact, seen.got)) return Finding::out_of_range;
  return out.magnitude(seen.got | seen.want) == 0 ? std::optional(Finding::zero_sign) : std::nullopt;
}

// Returns whether it is misrounded.
bool judge_slowly(const Exact& exact, Example seen, Tally& tally) {
  const auto [in, out] = exact.formats();
  const Answer answer = exact.answer(seen.input);
  seen.want = answer.want;

  tally.unjudged += answer.standing == Standing::unjudged ? 1 : 0;
  const bool wrong = !out->same(seen.got, seen.want);
  if (answer.standing != Standing::judged || (wrong && exact.also_right(seen.input, seen.got))) return false;
  const bool below_normal =
      !out->is_integer() && out->magnitude(seen.want) < out->min_normal() + (answer.high < 0 ? 1 : 0);
  const std::optional<Ulps> error = exact.error(seen.input, seen.got);
  const std::optional<Finding> finding = finding_of(exact, seen, below_normal, error);
  if (finding == Finding::flush && exact.mode().ftz) return false;
  const uint32_t binade = in->binade(seen.input.x());
  if (finding) merge_into(tally.findings, {*finding, binade}, {1, seen, 0, seen.input.x()});
  if (error) {
    const uint64_t steps = out->steps_between(seen.got, seen.want);
    const auto capped = static_cast<int64_t>(std::min<uint64_t>(steps, 1 << 20));
    ++tally.histogram[histogram_bin(out->rank(seen.got) > out->rank(seen.want) ? capped : -capped)];
    Stratum stratum =
        below_normal || seen.input.any(*in, &Format::is_subnormal) ? Stratum::subnormal : Stratum::normal;
    if (finding == Finding::flush) stratum = Stratum::flushed;
    merge_into(tally.peaks, {stratum, binade}, {*error, seen, steps});
  }
  return wrong;
}

void check_order_slowly(const Exact& exact, const Example& before, const Example& seen, Tally& tally) {
  const auto [in, out] = exact.formats();
  const double from = in->to_double(before.input.x());
  const double to = in->to_double(seen.input.x());
  const int direction = in->is_integer() || out->is_integer()
                            ? 0
                            : exact.op().direction[in->is_negative(seen.input.x()) ? 0 : 1];
  const double step = out->to_double(seen.got) > out->to_double(before.got)   ? 1
                      : out->to_double(seen.got) < out->to_double(before.got) ? -1
                                                                              : 0;
  if (in->is_negative(before.input.x() ^ seen.input.x()) || std::isnan(to) ||
      !(direction * step * (to > from ? 1 : -1) < 0))
    return;
  merge_into(tally.findings, {Finding::non_monotonic, in->binade(seen.input.x())},
             {1, seen, before.got, seen.input.x()});
}

template <class Word>
void check_block(const Exact& exact, const InputBlock& inputs) {
  const auto reference = std::make_unique<Reference<Word>>(exact, Oracle::fast);
  const auto judge = std::make_unique<Judge<Word>>(exact, Oracle::fast, 1 << 16);
  reference->load(inputs);
  reference->add_answers();
  judge->load(inputs);
  for (const Planted& kernel : planted_kernels(exact)) {
    CAPTURE(exact.op().name, exact.formats().name(), exact.mode().suffix(), kernel.name, inputs.x().first);
    const Lanes<Word> got = results_of(kernel, inputs, reference->block().want);
    Tally fast;
    judge->sweep({&inputs, got.data()}, fast);

    Tally slow = fast;
    slow.peaks.clear();
    slow.findings.clear();
    slow.histogram = {};
    slow.unjudged = 0;
    uint64_t& misrounded = slow.slices.at(0).misrounded = 0;
    for (uint32_t lane = 0; lane < inputs.count; ++lane) {
      const Bits want = reference->block().want[lane];
      const Bits signed_zero = exact.formats().out->encoding == Encoding::unsigned_zero && got[lane] == 0
                                   ? want & exact.formats().out->sign_bit()
                                   : 0;
      const Example seen{inputs[lane], got[lane] | signed_zero, want, {}, lane};
      misrounded += judge_slowly(exact, seen, slow) ? 1 : 0;
      if (lane > 0) check_order_slowly(exact, {inputs[lane - 1], got[lane - 1]}, seen, slow);
    }
    INFO(difference(fast, slow));
    REQUIRE(difference(fast, slow).empty());
  }
}

// Every edge of the quick set is too many for the slow judge, so a spread of them, and those near the ends.
void check_spread(std::string_view op, std::string_view format, Mode mode = {}) {
  const Exact exact(find_op(op), Signature::parse(format), mode);
  const Format& in = *exact.formats().in;
  const InputSet set({}, exact);
  std::set<Input> inputs;
  for (uint64_t i = 0; i < (op == "cast" ? 600 : exact.op().arity > 1 ? 250 : 50); ++i)
    inputs.insert(set[mix(i) % set.size()]);
  const std::array edges{Bits{0},       Bits{2},        in.min_normal(),     round_to(in, 1),
                         in.infinity(), in.quiet_nan(), round_to(in, 65520), round_to(in, 0x1p-14)};
  for (const Bits edge : edges) {
    for (const Bits sign : {Bits{0}, in.sign_bit()}) {
      for (const Bits beside : {edge - 1, edge, edge + 1}) {
        const Input input(sign | (beside & (in.sign_bit() - 1)),
                          exact.op().arity > 1 ? edges[inputs.size() % edges.size()] : 0);
        if (set.domain().holds(input)) inputs.insert(input);
      }
    }
  }
  const InputBlock block = InputBlock::of({inputs.begin(), inputs.end()}, exact.op().arity);
  exact.formats().out->width == 64 ? check_block<uint64_t>(exact, block)
                                   : check_block<uint32_t>(exact, block);
}

}  // namespace

TEST_CASE("the judge follows the manual on scattered inputs", "[judge]") {
  for (const Op& op : all_ops()) {
    for (const char* format :
         {"f16", "bf16", "f32", "f64", "f32:f16", "f64:f32", "f16:f64", "e4m3fnuz", "e3m2"})
      check_spread(op.name, format);
    check_spread(op.name, "bf16", {every_rounding()[op.name.size() % 4].rounding, true});
    check_spread(op.name, "f16", {every_rounding()[op.name.size() % 3].rounding, false, true});
  }
  for (const Mode& mode : {Mode(), Mode{Rounding::nearest, false, true}, Mode{Rounding::up}}) {
    for (const char* format :
         {"f32:e4m3fn", "f32:e2m1", "f32:i32", "f64:u64", "f16:i8", "i64:f32", "u32:bf16", "i32:u8"})
      check_spread("cast", format, mode);
  }
  check_spread("sin(x)/x", "f32");
}

TEST_CASE("the judge follows the manual on runs across a threshold", "[judge]") {
  const auto around = [](const char* op, const char* format, Bits middle) {
    check_block<uint32_t>({find_op(op), Signature::parse(format)},
                          InputBlock::run(0, middle - block_size / 2));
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
