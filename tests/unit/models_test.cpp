#include <cmath>
#include <memory>

#include "oracles/models/model.h"
#include "tests/unit/catch.h"
#include "tests/unit/planted.h"

using namespace lastbit;
using namespace lastbit::testing;

namespace {

// A bound of least_remainder stands for "more than nothing".
double weakened(double bound) { return std::abs(bound) == least_remainder ? 0 : bound; }

bool encloses(const Exact& exact, Bits input, double lead, double low, double high) {
  const Interval value =
      exact.value({&input, 1}, 127 + 3 * std::max(0, -exact.formats().in->gap_exponent(input)));
  if (std::isnan(lead)) return value.is_nan();
  if (std::isinf(lead)) return exact.answer(input).want == round_to(*exact.formats().out, lead);
  if (high >= no_bound) return true;
  const Interval rest = subtract(value, Interval::point(lead), 600);
  return !rest.is_nan() && mpfr_cmp_d(rest.low.value, weakened(low)) >= 0 &&
         mpfr_cmp_d(rest.high.value, weakened(high)) <= 0;
}

}  // namespace

TEST_CASE("each model encloses the true value, and leaves little to MPFR", "[models]") {
  const Format& f32 = find_format("f32");
  const auto lanes = std::make_unique<EnclosureLanes>();
  for (const Op& op : all_ops()) {
    const Exact exact(op, {&f32, &f32});
    const auto reference = std::make_unique<Reference<uint32_t>>(exact, Oracle::fast);
    for (uint32_t binade = 0; binade < f32.binade_count(); ++binade) {
      const InputBlock run = seeded_run(f32, binade, digest_of(op.name).high);
      if (!f32.is_finite(run.first)) continue;
      make_model(exact, binade)
          ->enclose(static_cast<uint32_t>(f32.fraction(run.first)), block_size, lanes->view());
      for (const uint32_t lane : {0U, static_cast<uint32_t>(mix(binade) % block_size), block_size - 1}) {
        CAPTURE(op.name, run[lane]);
        REQUIRE(encloses(exact, run[lane], lanes->lead[lane], lanes->low[lane], lanes->high[lane]));
      }
      reference->load(run);
      // More runs where functions turn into their asymptotes; between gamma's poles, which MPFR does get.
      for (uint32_t i = 0; i < 32 && binade % 256 >= 127 && binade % 256 <= 135; ++i) {
        reference->load({0, block_size, f32.binade_start(binade) + (i * 128 + 3) * block_size});
      }
    }
    CAPTURE(op.name);
    CHECK(reference->settled() < 1000);  // Of two million.
  }
}
