#include "oracles/exact/exact.h"

#include <cmath>
#include <map>

#include "oracles/formats/text.h"
#include "oracles/ops/series.h"
#include "oracles/support/mix.h"
#include "tests/unit/catch.h"

using namespace lastbit;

namespace {

const Format& f32() { return find_format("f32"); }

Exact exact_f32(std::string_view op) { return {find_op(op), {&f32(), &f32()}}; }

std::string want(std::string_view op, std::string_view input) {
  return to_decimal(f32(), exact_f32(op).answer(parse_value(f32(), input)).want);
}

// -1 if there is none.
double error(std::string_view op, std::string_view input, std::string_view got) {
  const std::optional<Ulps> figure = exact_f32(op).error(parse_value(f32(), input), parse_value(f32(), got));
  return figure ? figure->value() : -1;
}

}  // namespace

TEST_CASE("figures round up to 1e-4, then to seven digits", "[exact]") {
  const auto covering = [](const char* rational, bool strictly = false) {
    return Ulps::covering(mpq_class(rational), strictly).value();
  };
  CHECK(covering("0") == 0);
  CHECK(covering("0", true) == 0.0001);
  CHECK(covering("1/2") == 0.5);
  CHECK(covering("1/2", true) == 0.5001);
  CHECK(covering("1/3") == 0.3334);
  CHECK(covering("1000", true) == 1000.001);
  CHECK(covering("99999991/10") == 1e7);
  CHECK(covering("16777216") == 16777220);
  CHECK(Ulps::covering(mpq_class(1e305)).value() == 1e300);
  for (uint64_t i = 0; i < 20'000; ++i) {
    const double number = std::ldexp(static_cast<double>(mix(i) >> 11),
                                     static_cast<int>(mix(~i) % (i % 2 == 0 ? 60 : 1000)) - 70);
    const Ulps figure = Ulps::covering(mpq_class(number));
    REQUIRE(Ulps::nearest(figure.value()) == figure);
    REQUIRE(Ulps::covering(mpq_class(figure.bounds().low)) <= figure);
    REQUIRE(Ulps::covering(mpq_class(figure.bounds().high), true) > figure);
    REQUIRE(figure.previous().value() <= number);
    REQUIRE(number <= figure.value());
  }
}

TEST_CASE("special values are those of the C library", "[exact]") {
  using Function = double (*)(double);
  const std::map<std::string, Function> library{
      {"exp", exp},     {"exp2", exp2},     {"expm1", expm1},   {"log", log},     {"log2", log2},
      {"log10", log10}, {"log1p", log1p},   {"sin", sin},       {"cos", cos},     {"tan", tan},
      {"asin", asin},   {"acos", acos},     {"atan", atan},     {"sinh", sinh},   {"cosh", cosh},
      {"tanh", tanh},   {"asinh", asinh},   {"acosh", acosh},   {"atanh", atanh}, {"erf", erf},
      {"erfc", erfc},   {"tgamma", tgamma}, {"lgamma", lgamma}, {"sqrt", sqrt},   {"cbrt", cbrt},
      {"floor", floor}, {"ceil", ceil},     {"trunc", trunc},   {"round", round}, {"rint", rint},
      {"abs", fabs}};
  for (const auto& [op, function] : library) {
    for (const double size :
         {0.0, 0.25, 0.5, 1.0, 2.0, 2.5, 0x1p-149, 0x1p100, double{INFINITY}, double{NAN}}) {
      for (const double x : {size, -size}) {
        CAPTURE(op, x);
        CHECK(exact_f32(op).answer(round_to(f32(), x)).want == round_to(f32(), function(x)));
      }
    }
  }
}

TEST_CASE("the other ops have their limits and signed zeros", "[exact]") {
  const std::array inputs{"-inf", "-1e38", "-0", "0", "1e38", "inf", "nan"};
  const std::map<std::string, std::array<const char*, 7>> table{
      {"exp10", {"0", "0", "1", "1", "inf", "inf", "nan"}},
      {"rsqrt", {"nan", "nan", "-inf", "inf", "1.00000003e-19", "0", "nan"}},
      {"reciprocal", {"-0", "-1.0000001e-38", "-inf", "inf", "1.0000001e-38", "0", "nan"}},
      {"neg", {"inf", "1e38", "0", "-0", "-1e38", "-inf", "nan"}},
      {"identity", {"-inf", "-1e38", "-0", "0", "1e38", "inf", "nan"}},
      {"sigmoid", {"0", "0", "0.5", "0.5", "1", "1", "nan"}},
      {"softplus", {"0", "0", "0.6931472", "0.6931472", "1e38", "inf", "nan"}},
      {"elu", {"-1", "-1", "-0", "0", "1e38", "inf", "nan"}},
      {"relu", {"0", "0", "0", "0", "1e38", "inf", "nan"}},
      {"gelu", {"-0", "-0", "-0", "0", "1e38", "inf", "nan"}},
      {"silu", {"-0", "-0", "-0", "0", "1e38", "inf", "nan"}}};
  for (const auto& [op, outputs] : table) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      CAPTURE(op, inputs[i]);
      CHECK(want(op, inputs[i]) == to_decimal(f32(), parse_value(f32(), outputs[i])));
    }
  }
  CHECK(exact_f32("relu").also_right(0x80000000) == Bits{0x80000000});
  CHECK(!exact_f32("relu").also_right(0));
}

TEST_CASE("a remainder too small for any precision still decides", "[exact]") {
  CHECK(want("gelu", "0x00000001") == "1e-45");  // Just over a tie.
  CHECK(want("gelu", "0x80000003") == "-1e-45");
  CHECK(error("tanh", "1e30", "1") == 0.0001);
  CHECK(error("tanh", "1e30", "0x3f7fffff") == 1);
  CHECK(error("tanh", "1e30", "0x3f800001") == 2.0001);
  CHECK(error("cosh", "1e-30", "0x3f7fffff") == 0.5001);
  CHECK(error("exp", "-1e38", "0x00000001") == 1);
  CHECK(error("softplus", "0x7e000001", "0x7e000000") == 1.0001);
  CHECK(Exact(find_op("sin"), {&f32(), &f32()}, Rounding::down).answer(0x10000000).want == 0x0fffffff);
  CHECK(Exact(find_op("exp"), {&f32(), &f32()}, Rounding::zero).answer(0x7f000000).want == 0x7f7fffff);
}

TEST_CASE("errors that are exactly a decimal are not rounded past it", "[exact]") {
  CHECK(error("reciprocal", "5", "0.2") == 0.2);
  CHECK(error("rsqrt", "25", "0.2") == 0.2);
  CHECK(error("exp10", "-1", "0.1") == 0.2);
  CHECK(error("sqrt", "4", "2") == 0);
}

TEST_CASE("infinity is a step only within one step of overflow", "[exact]") {
  CHECK(error("identity", "0x7f7fffff", "inf") == 1);
  CHECK(error("identity", "0x7f7ffffe", "inf") == -1);
  CHECK(error("identity", "inf", "0x7f7fffff") == -1);
  CHECK(error("exp2", "128", "0x7f7fffff") == -1);
  CHECK(error("exp", "1000", "inf") == 0);
  CHECK(error("exp", "1", "nan") == -1);
  const Exact narrow(find_op("cast"), Signature::parse("f32:f16"));
  CHECK(narrow.error(parse_value(f32(), "65528"), 0x7bff)->value() == 0.75);
  CHECK(narrow.error(parse_value(f32(), "65528"), 0x7c00)->value() == 0.25);
}

TEST_CASE("MPFR's answers agree with Arb's", "[exact]") {
  const Format& f64 = find_format("f64");
  for (const Op& op : all_ops()) {
    if (rounds_to_integer(op.expr->primitive.family)) continue;
    int compared = 0;
    for (uint64_t i = 0; i < 200; ++i) {
      const double x = std::ldexp(static_cast<double>(static_cast<int64_t>(mix(i)) >> 11),
                                  static_cast<int>(mix(~i) % 10) - 57);
      const Ball value = expand(op.expr, Series(Ball(x), 1, 2000))[0];
      if (arb_is_finite(value) == 0) continue;
      CAPTURE(op.name, x);
      REQUIRE(f64.to_double(Exact(op, {&f64, &f64}).answer(round_to(f64, x)).want) == value.midpoint());
      ++compared;
    }
    CHECK(compared > 20);
  }
}
