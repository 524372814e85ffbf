#include <cmath>
#include <memory>

#include "oracles/inputs/window.h"
#include "oracles/models/model.h"
#include "tests/unit/catch.h"
#include "tests/unit/planted.h"

using namespace lastbit;
using namespace lastbit::testing;

namespace {

// A bound of least_remainder stands for "more than nothing".
double weakened(double bound) { return std::abs(bound) == least_remainder ? 0 : bound; }

bool encloses(const Exact& exact, Bits input, double lead, double low, double high) {
  const Interval value = exact.value(input, 127 + 3 * std::max(0, -exact.formats().in->gap_exponent(input)));
  if (std::isnan(lead)) return value.is_nan();
  if (std::abs(lead) >= overflowed) return exact.answer(input).want == round_to(*exact.formats().out, lead);
  if (high >= no_bound || high > 2 * std::abs(lead) + 1) return true;  // It decides nothing.
  const Interval rest = subtract(value, Interval::point(lead), 600);
  return !rest.is_nan() && mpfr_cmp_d(rest.low.value, weakened(low)) >= 0 &&
         mpfr_cmp_d(rest.high.value, weakened(high)) <= 0;
}

}  // namespace

TEST_CASE("each model encloses the true value, and leaves little to MPFR", "[models]") {
  const Format& f32 = find_format("f32");
  const auto lanes = std::make_unique<EnclosureLanes>();
  for (const Op& op : all_ops()) {
    if (op.arity > 1) continue;
    const Exact exact(op, {&f32, &f32});
    const auto reference = std::make_unique<Reference<uint32_t>>(exact, Oracle::fast);
    for (uint32_t binade = 0; binade < f32.binade_count(); ++binade) {
      const InputBlock run = seeded_run(f32, binade, digest_of(op.name).high);
      if (!f32.is_finite(run.x().first)) continue;
      make_model(exact, binade)
          ->enclose(static_cast<uint32_t>(f32.fraction(run.x().first)), block_size, lanes->view());
      for (const uint32_t lane : {0U, static_cast<uint32_t>(mix(binade) % block_size), block_size - 1}) {
        CAPTURE(op.name, run.x()[lane]);
        REQUIRE(encloses(exact, run.x()[lane], lanes->lead[lane], lanes->low[lane], lanes->high[lane]));
      }
      reference->load(run);
      // More runs where functions turn into their asymptotes; between gamma's poles, which MPFR does get.
      for (uint32_t i = 0; i < 32 && binade % 256 >= 127 && binade % 256 <= 135; ++i) {
        reference->load(InputBlock::run(0, f32.binade_start(binade) + (i * 128 + 3) * block_size));
      }
    }
    CAPTURE(op.name);
    CHECK(reference->settled() < 1000);  // Of two million.
  }
}

TEST_CASE("the lane model encloses the true value, and decides most of a dense window", "[models]") {
  const auto lanes = std::make_unique<EnclosureLanes>();
  const Format& f64 = find_format("f64");
  std::vector<std::string> ops{"sin(x*y)/z", "exp(x*0.1)-y", "log(x*x+y*y)", "tanh(x/y)*pi"};
  for (const Op& op : all_ops()) ops.push_back(op.name);
  for (const std::string& op : ops) {
    const Exact exact(find_op(op), {&f64, &f64});
    const auto model = std::make_unique<LaneModel>(exact);
    Random random(digest_of(op).low);
    int bounded = 0;
    for (int trial = 0; trial < 40; ++trial) {
      Window window{.seed = random.bits()};
      for (BitRange& side : window.sides) {
        side.first = f64.power_of_two(trial % 4 == 0 ? random.from(-300, 300) : random.from(-5, 3));
        side.first |= random.bits() & (f64.sign_bit() | (f64.min_normal() - 1));
        side.last = side.first + (Bits{1} << 38);
      }
      const InputBlock block = window.block(0, exact.op().arity);
      model->enclose(block, lanes->view());
      for (uint32_t lane = block_size - 1; lane > 300; lane -= 211) {
        CAPTURE(op, block[lane].arguments);
        const Interval value = exact.value(block[lane], 2400);
        const auto [lead, low, high] = std::tuple(lanes->lead[lane], lanes->low[lane], lanes->high[lane]);
        if (high >= no_bound && !std::isnan(lead)) continue;
        ++bounded;
        if (std::isnan(lead) || std::abs(lead) >= overflowed) {
          REQUIRE(exact.answer(block[lane]).want == round_to(f64, lead * overflowed));
          continue;
        }
        const Interval rest = subtract(value, Interval::point(lead), 2400);
        // A bound that only stands for a sign is far below the other.
        REQUIRE(mpfr_cmp_d(rest.low.value, low > 0 && low <= high * 0x1p-20 ? 0 : low) >= 0);
        REQUIRE(mpfr_cmp_d(rest.high.value, high < 0 && high >= low * 0x1p-20 ? 0 : high) <= 0);
        REQUIRE(high - low <= 0x1p-58 * std::abs(lead) + 0x1p-999 + (exact.op().written ? 0x1p-50 : 0));
      }
    }
    CAPTURE(op);
    CHECK(bounded > 250);  // Of 360.
  }
}
