// The fast oracle against MPFR, on expressions that nobody chose.
#include <fmt/format.h>

#include <memory>

#include "tests/unit/catch.h"
#include "tests/unit/planted.h"

using namespace lastbit;
using namespace lastbit::testing;

namespace {

// They are also where the runs lie, since steps, poles and zeros gather there.
constexpr std::array anchors{0.75, 0.7, 1.0, 1.5, 2.0, 3.0, 0.1, 0.5, 6.0, 100.0};

std::string random_expression(Random& random, int depth) {
  const uint64_t kind = depth == 0 ? random.below(3) : 3 + random.below(7);
  if (kind == 0) return "x";
  const double constant = anchors[random.below(anchors.size())];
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

InputBlock random_run(const Format& format, Random& random) {
  const Bits sign = random.below(3) == 0 ? format.sign_bit() : 0;
  Bits first = round_to(format, anchors[random.below(anchors.size())]);
  if (random.below(3) == 0) {
    const std::array sizes{Bits{0}, format.infinity(), random.below(format.infinity()),
                           random.below(format.infinity())};
    first = sizes[random.below(sizes.size())];
  } else if (random.below(2) == 0) {
    first += random.below(format.min_normal());
  }
  return InputBlock::run(0, sign | first / block_size * block_size);
}

// A tiny bound may stand for a sign alone. Beside a zero in f64, that bound is 2^-68.
bool at_most(double low, double high) {
  return low <= high || ((high > 0 || low < 0) && std::abs(low) + std::abs(high) < 0x1p-67);
}

template <class Word>
void compare_on_runs(const Exact& exact, Random& random) {
  const Format& format = *exact.formats().out;
  const auto fast = std::make_unique<Reference<Word>>(exact, Oracle::fast);
  for (int runs = 0; runs < 6; ++runs) {
    InputBlock run = random_run(format, random);
    if (format.width > 32)
      run.count = 130;  // Enough for a fit, and MPFR may need thousands of bits for each.
    CAPTURE(exact.op().name, exact.mode().suffix(), format.name, run.x().first);
    fast->load(run);
    fast->add_bounds();
    const ReferenceBlock<Word>& block = fast->block();
    for (uint32_t lane = 0; lane < run.count; lane += lane == 0 ? 1 : 128 - lane % 2) {
      const Answer answer = exact.answer(run[lane]);
      if (answer.standing == Standing::undecided) continue;
      CAPTURE(lane);
      CAPTURE(
          fmt::format("{:a} {:a}, {:a} {:a}", block.low[lane], block.high[lane], answer.low, answer.high));
      CHECK(block.standing_of(lane) == answer.standing);
      CHECK(format.same(block.want[lane], answer.want));
      if (answer.standing == Standing::judged && format.is_finite(answer.want))
        CHECK((at_most(block.low[lane], answer.high) && at_most(answer.low, block.high[lane])));
    }
  }
}

}  // namespace

TEST_CASE("the fast path gives MPFR's answers for random expressions", "[fast-random]") {
  for (uint64_t trial = 0; trial < (thorough_seed() ? 1500 : 50); ++trial) {
    Random random(mix(thorough_seed().value_or(0), trial));
    const Op& op = find_op(random_expression(random, random.from(1, 3)));
    const Format& format =
        find_format(std::array{"f32", "f32", "f32", "f16", "bf16", "f64"}[random.below(6)]);
    const Exact exact(op, {&format, &format}, every_rounding()[std::max(random.from(-2, 3), 0)]);
    format.width > 32 ? compare_on_runs<uint64_t>(exact, random) : compare_on_runs<uint32_t>(exact, random);
  }
}
