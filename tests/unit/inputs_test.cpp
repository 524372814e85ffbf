#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "oracles/formats/text.h"
#include "oracles/inputs/input_set.h"
#include "oracles/support/error.h"
#include "tests/unit/catch.h"

using namespace lastbit;

namespace {

InputSet make_set(std::string_view op, std::string_view format, std::string_view generator,
                  std::string_view range = "", uint64_t seed = 0) {
  const Exact exact(find_op(op), Signature::parse(format));
  InputSpec spec{*InputSpec::find_generator(generator), seed};
  if (!range.empty()) spec.ranges = ValueRange::parse_each(*exact.formats().in, range, exact.op().arity);
  return {spec, exact};
}

std::vector<Bits> all_of(const InputSet& set) {
  std::vector<Bits> inputs;
  for (uint64_t index = 0; index < set.block_count(); ++index) {
    const InputBlock block = set.block(index);
    for (uint32_t lane = 0; lane < block.count; ++lane) inputs.push_back(block.x()[lane]);
  }
  return inputs;
}

}  // namespace

TEST_CASE("quick has the edges and every binade", "[inputs]") {
  const Format& f32 = find_format("f32");
  const std::vector<Bits> inputs = all_of(make_set("exp", "f32", "quick"));
  CHECK(std::ranges::adjacent_find(inputs, std::greater_equal()) == inputs.end());
  // The last four are exp's overflow and underflow thresholds.
  for (const char* edge : {"0", "-0", "inf", "-inf", "0x7f800001", "0xffc00000", "0x00000001", "0x007fffff",
                           "1.1754944e-38", "0x7f7fffff", "2.5", "0x3effffff", "8388607.5", "0x42b17217",
                           "0x42b17218", "0xc2aeac50", "0xc2cff1b5"}) {
    CAPTURE(edge);
    CHECK(std::ranges::binary_search(inputs, parse_value(f32, edge)));
  }
  std::vector<int> counts(f32.binade_count());
  for (const Bits input : inputs) ++counts[f32.binade(input)];
  CHECK(std::ranges::min(counts) > 500);
}

TEST_CASE("quick has every midpoint of a narrowing cast, with its neighbours", "[inputs]") {
  const std::vector<Bits> inputs = all_of(make_set("cast", "f32:bf16", "quick"));
  for (Bits middle = 0x8000; middle < 0x7f800000; middle += 0x10000) {
    for (const Bits input : {middle - 1, middle, middle + 1})
      REQUIRE(std::ranges::binary_search(inputs, input));
  }
}

// Stored reports name inputs by their place in these sets. If this fails, add a version; do not edit it.
TEST_CASE("quick@1 never changes", "[inputs]") {
  std::vector<Digest> digests;
  // By name, so that a new op leaves the digest alone.
  constexpr std::string_view ops =
      "exp exp2 exp10 expm1 log log2 log10 log1p sin cos sinpi cospi tan tanpi tgamma lgamma asin atan acos "
      "asinpi atanpi acospi sinh asinh atanh cbrt floor ceil trunc round rint cosh tanh erf erfc acosh sqrt "
      "rsqrt pow fmod remainder copysign fmin fmax minimum maximum atan2 hypot fdim reciprocal neg abs "
      "identity cast add sub mul div fma sigmoid softplus log_sigmoid elu relu gelu gelu_tanh silu mish";
  for (const std::string_view op : split(ops, " ")) {
    for (const char* format : {"f32", "f64"})
      digests.push_back(make_set(std::string(op), format, "quick@1").digest());
  }
  for (const char* format : {"f32:f16", "f64:f32", "f64:bf16", "f32:e4m3fn", "i64:f32", "f32:i32"})
    digests.push_back(make_set("cast", format, "quick@1", "-3:1e9", 7).digest());
  CHECK(digest_of(digests).hex() == "03256432502f47f9f634289e10b83fa7");
  CHECK(make_set("sin(pi/180*x)", "f32", "quick@1").digest().hex() == "4ff8b72d598b0cdab0354a0e32216b66");
  CHECK(make_set("exp", "f32", "quick", "", 1).digest() != digests[0]);
}

TEST_CASE("a range is closed, has both zeros, and has no NaN", "[inputs]") {
  CHECK(all_of(make_set("exp", "f32", "exhaustive", "-1e-45:3e-45")) ==
        std::vector<Bits>{0, 1, 2, 0x80000000, 0x80000001});
  CHECK(all_of(make_set("exp", "f32", "quick", "0:0")) == std::vector<Bits>{0, 0x80000000});
  CHECK(make_set("exp", "f16", "quick", "-inf:inf").size() == 65536 - 2046);
  CHECK(make_set("exp", "f32", "exhaustive").size() == uint64_t{1} << 32);

  const std::vector<Bits> sampled = all_of(make_set("exp", "f64", "quick", "-3:-2"));
  CHECK(sampled.size() > 30'000);
  CHECK(sampled.front() == 0xc000000000000000);
  CHECK(sampled.back() == 0xc008000000000000);

  CHECK_THROWS_AS(make_set("exp", "f32", "quick", "2:1"), Error);
  CHECK_THROWS_AS(make_set("exp", "f32", "quick", "nan:1"), Error);
  CHECK_THROWS_AS(make_set("exp", "f64", "exhaustive"), Error);
}

TEST_CASE("ordinals and blocks name the same inputs", "[inputs]") {
  for (const InputSet& set : {make_set("exp", "f16", "quick", "-3:77"), make_set("exp", "f64", "quick")}) {
    const std::vector<Bits> inputs = all_of(set);
    REQUIRE(inputs.size() == set.size());
    for (uint64_t ordinal = 0; ordinal < set.size(); ++ordinal) {
      REQUIRE(set[ordinal].x() == inputs[ordinal]);
      REQUIRE(set.ordinal_of(inputs[ordinal]) == ordinal);
    }
  }
}

TEST_CASE("quick walks one extra bit through each midpoint of a narrowing cast", "[inputs]") {
  const InputSet doubles = make_set("cast", "f64:bf16", "quick");
  for (int bit = 9; bit <= 52; ++bit) {
    REQUIRE(doubles.holds(std::bit_cast<Bits>(1 + 0x1p-8 + std::ldexp(1, -bit))));
    REQUIRE(doubles.holds(std::bit_cast<Bits>(-0x1p77 * (1 + 0x3p-8 - std::ldexp(1, -bit)))));
  }
  const InputSet integers = make_set("cast", "i64:bf16", "quick");
  CHECK((integers.holds(16973823) && integers.holds(static_cast<Bits>(-16973823))));
  CHECK(make_set("cast", "f32:f16", "quick").holds(0x33000001));
}

TEST_CASE("quick has the values nearest to a multiple of pi / 2", "[inputs]") {
  // Muller, "Elementary Functions", gives both as the worst of their formats.
  CHECK(make_set("cos", "f64", "quick").holds(std::bit_cast<Bits>(6381956970095103 * 0x1p797)));
  CHECK(make_set("sin", "f32", "quick").holds(std::bit_cast<uint32_t>(16367173 * 0x1p72F)));
}

TEST_CASE("tuples ascend, keep to each argument's range, and have their ordinals", "[inputs]") {
  for (const InputSet& set : {make_set("pow", "f32", "quick", "0:9,-3:3+nan"),
                              make_set("add", "f16", "exhaustive", "1:1.01,-0.001:9"),
                              make_set("fma", "e2m1", "quick"), make_set("mul", "e4m3fnuz", "quick")}) {
    REQUIRE(set.size() > 4000);
    for (uint64_t index = 0; index < set.block_count(); ++index) {
      const InputBlock block = set.block(index);
      for (uint32_t lane = 0; lane < block.count; lane += 7) {
        const uint64_t ordinal = index * block_size + lane;
        REQUIRE((block[lane] == set[ordinal] && set.ordinal_of(block[lane]) == ordinal &&
                 set.domain().holds(block[lane])));
        REQUIRE((ordinal == 0 || set[ordinal - 1] < block[lane]));
      }
    }
  }
  CHECK(make_set("mul", "e4m3fnuz", "quick").size() == 65536);
  CHECK(make_set("hypot", "bf16", "exhaustive").size() == uint64_t{1} << 32);
  CHECK(all_of(make_set("cast", "i8:f32", "quick", "-2:1.4")) == std::vector<Bits>{0, 1, 0xfe, 0xff});
  CHECK_THROWS_AS(make_set("fma", "f16", "exhaustive"), Error);
}
