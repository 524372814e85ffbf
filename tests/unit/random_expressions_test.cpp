// The fast oracle against MPFR, on expressions that nobody chose.
#include <fmt/format.h>

#include <bit>
#include <memory>

#include "tests/unit/catch.h"
#include "tests/unit/planted.h"

using namespace lastbit;
using namespace lastbit::testing;

namespace {

// They are also where the runs lie, since steps, poles and zeros gather there.
constexpr std::array anchors{0.75F, 0.7F, 1.0F, 1.5F, 2.0F, 3.0F, 0.1F, 0.5F, 6.0F, 100.0F};

std::string random_expression(Random& random, int depth) {
  const uint64_t kind = depth == 0 ? random.below(3) : 3 + random.below(7);
  if (kind == 0) return "x";
  const float constant = anchors[random.below(anchors.size())];
  if (kind < 3) return fmt::format("(x{}{})", "-+*/"[random.below(4)], constant);
  const std::string first = random_expression(random, depth - 1);
  const std::string second = random.below(3) == 0 ? fmt::format("{}", random.below(4) == 0 ? 0 : constant)
                                                  : random_expression(random, random.from(0, depth - 1));
  const Op& op = all_ops()[random.below(all_ops().size())];
  if (kind < 7 && op.arity == 1) return fmt::format("{}({})", op.name, first);
  const auto [left, right] = random.below(2) == 0 ? std::pair(first, second) : std::pair(second, first);
  return kind < 7 && op.arity == 2 ? fmt::format("{}({},{})", op.name, left, right)
                                   : fmt::format("({}{}{})", left, "-+*/"[random.below(4)], right);
}

InputBlock random_run(Random& random) {
  const Format& f32 = find_format("f32");
  const Bits sign = random.below(3) == 0 ? f32.sign_bit() : 0;
  if (random.below(3) == 0) return seeded_run(f32, f32.binade(sign) + random.from(0, 254), random.bits());
  const Bits near = std::bit_cast<uint32_t>(anchors[random.below(anchors.size())]);
  const Bits away = random.below(2) == 0 ? 0 : random.below(f32.min_normal() / block_size);
  return InputBlock::run(0, sign | (near / block_size + away) * block_size);
}

}  // namespace

TEST_CASE("the fast path gives MPFR's answers for random expressions", "[fast-random]") {
  for (uint64_t trial = 0; trial < (thorough_seed() ? 2000 : 60); ++trial) {
    Random random(mix(thorough_seed().value_or(0), trial));
    const std::string text = random_expression(random, random.from(1, 3));
    const Exact exact(find_op(text), Signature::parse("f32"),
                      every_rounding()[std::max(random.from(-2, 3), 0)]);
    const auto fast = std::make_unique<Reference<uint32_t>>(exact, Oracle::fast);
    for (int runs = 0; runs < 6; ++runs) {
      const InputBlock run = random_run(random);
      fast->load(run);
      fast->add_bounds();
      const ReferenceBlock<uint32_t>& block = fast->block();
      for (uint32_t lane = 0; lane < block_size; lane += lane == 0 ? 1 : 341) {
        const Answer answer = exact.answer(run[lane]);
        if (answer.standing == Standing::undecided) continue;
        CAPTURE(text, exact.mode().suffix(), run.x()[lane]);
        CHECK(block.standing_of(lane) == answer.standing);
        CHECK(exact.formats().out->same(block.want[lane], answer.want));
        if (answer.standing != Standing::judged || !exact.formats().out->is_finite(answer.want)) continue;
        // Below least_offset, only a sign counts.
        const auto at_most = [](double low, double high) {
          return low <= high || (std::signbit(low) == std::signbit(high) && low != 0 && high != 0 &&
                                 low - high <= least_offset);
        };
        CHECK((at_most(block.low[lane], answer.high) && at_most(answer.low, block.high[lane])));
      }
    }
  }
}
