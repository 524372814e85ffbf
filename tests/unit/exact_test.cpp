#include "oracles/exact/exact.h"

#include <bit>
#include <cmath>
#include <map>
#include <numbers>

#include "oracles/formats/text.h"
#include "oracles/ops/series.h"
#include "oracles/support/error.h"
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
      {"erfcx", {"inf", "inf", "1", "1", "5.641896e-39", "0", "nan"}},
      {"neg", {"inf", "1e38", "0", "-0", "-1e38", "-inf", "nan"}},
      {"identity", {"-inf", "-1e38", "-0", "0", "1e38", "inf", "nan"}},
      {"sigmoid", {"0", "0", "0.5", "0.5", "1", "1", "nan"}},
      {"softplus", {"0", "0", "0.6931472", "0.6931472", "1e38", "inf", "nan"}},
      {"elu", {"-1", "-1", "-0", "0", "1e38", "inf", "nan"}},
      {"relu", {"0", "0", "0", "0", "1e38", "inf", "nan"}},
      {"gelu", {"-0", "-0", "-0", "0", "1e38", "inf", "nan"}},
      {"gelu-tanh", {"-0", "-0", "-0", "0", "1e38", "inf", "nan"}},
      {"mish", {"-0", "-0", "-0", "0", "1e38", "inf", "nan"}},
      {"log-sigmoid", {"-inf", "-1e38", "-0.6931472", "-0.6931472", "-0", "-0", "nan"}},
      {"sinpi", {"nan", "-0", "-0", "0", "0", "nan", "nan"}},
      {"cospi", {"nan", "1", "1", "1", "1", "nan", "nan"}},
      {"atanpi", {"-0.5", "-0.5", "-0", "0", "0.5", "0.5", "nan"}},
      {"silu", {"-0", "-0", "-0", "0", "1e38", "inf", "nan"}}};
  for (const auto& [op, outputs] : table) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      CAPTURE(op, inputs[i]);
      CHECK(want(op, inputs[i]) == to_decimal(f32(), parse_value(f32(), outputs[i])));
    }
  }
  CHECK(exact_f32("relu").also_right(0x80000000, 0x80000000));
  CHECK(!exact_f32("relu").also_right(0, 0x80000000));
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
  CHECK(Exact(find_op("sin"), {&f32(), &f32()}, {Rounding::down}).answer(0x10000000).want == 0x0fffffff);
  CHECK(Exact(find_op("exp"), {&f32(), &f32()}, {Rounding::zero}).answer(0x7f000000).want == 0x7f7fffff);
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
    int compared = 0;
    for (uint64_t i = 0; i < 200; ++i) {
      const double x = std::ldexp(static_cast<double>(static_cast<int64_t>(mix(i)) >> 11),
                                  static_cast<int>(mix(~i) % 10) - 57);
      const std::array arguments{Series(Ball(x), 1, 2000), Series(Ball(0.7 - x * x), 1, 2000),
                                 Series(Ball(x / 3), 1, 2000)};
      const Ball value = expand(op.expr, arguments)[0];
      if (arb_is_finite(value) == 0) continue;
      CAPTURE(op.name, x);
      REQUIRE(f64.to_double(Exact(op, {&f64, &f64})
                                .answer({round_to(f64, x), round_to(f64, 0.7 - x * x), round_to(f64, x / 3)})
                                .want) == value.midpoint());
      ++compared;
    }
    CHECK(compared > 20);
  }
}

TEST_CASE("erfcx is the product of MPFR's exp and erfc", "[exact]") {
  const Format& f64 = find_format("f64");
  for (const Rounding rounding : {Rounding::nearest, Rounding::up}) {
    const Exact own(find_op("erfcx"), {&f64, &f64}, {rounding});
    // The factor 1 keeps it a product. From 2^14 on, its factors leave MPFR's range.
    const Exact product(find_op("1*exp(x*x)*erfc(x)"), {&f64, &f64}, {rounding});
    for (uint64_t i = 0; i < 800; ++i) {
      const int exponent = 13 - static_cast<int>(i % 2 == 0 ? mix(~i) % 14 : mix(~i) % 130);
      const Bits x = f64.power_of_two(exponent) | f64.fraction(mix(i)) | (mix(i) & f64.sign_bit());
      CAPTURE(x);
      const Bits want = product.answer(x).want;
      REQUIRE(own.answer(x).want == want);
      REQUIRE(own.error(x, want) == product.error(x, want));
    }
  }
}

TEST_CASE("special pairs are those of the C library, in every mode", "[exact]") {
  using Function = double (*)(double, double);
  const std::map<std::string, Function> library{{"pow", pow},
                                                {"atan2", atan2},
                                                {"hypot", hypot},
                                                {"fmod", fmod},
                                                {"fdim", fdim},
                                                {"copysign", copysign},
                                                {"fmin", fmin},
                                                {"fmax", fmax},
                                                {"remainder", remainder},
                                                {"add", [](double x, double y) { return x + y; }},
                                                {"sub", [](double x, double y) { return x - y; }},
                                                {"mul", [](double x, double y) { return x * y; }},
                                                {"div", [](double x, double y) { return x / y; }}};
  std::vector<double> values;
  for (const double size : {0.0, 0.5, 1.0, 2.0, 3.0, 0x1p100, double{INFINITY}, double{NAN}})
    values.insert(values.end(), {size, -size});
  for (const auto& [op, function] : library) {
    for (const double x : values) {
      for (const double y : values) {
        CAPTURE(op, x, y);
        const Input input(std::bit_cast<uint32_t>(static_cast<float>(x)),
                          std::bit_cast<uint32_t>(static_cast<float>(y)));
        const Bits theirs = round_to(f32(), function(x, y));
        REQUIRE((exact_f32(op).answer(input).want == theirs || exact_f32(op).also_right(input, theirs)));
      }
    }
  }
  const Exact down(find_op("sub"), {&f32(), &f32()}, {Rounding::down});
  CHECK(down.answer({0x3f800000, 0x3f800000}).want == 0x80000000);
  CHECK(down.answer({0, 0x80000000}).want == 0);
  CHECK(exact_f32("maximum").answer({0x80000000, 0}).want == 0);
  CHECK(!exact_f32("maximum").also_right({0x80000000, 0}, 0x80000000));
  CHECK(!exact_f32("fmax").also_right({0x80000000, 0xbf800000}, 0));
  CHECK(f32().is_nan(exact_f32("minimum").answer({0x7fc00000, 0}).want));
}

TEST_CASE("an expression is taken exactly", "[exact]") {
  CHECK(want("(x + 1e30) - 1e30", "1.5") == "1.5");
  CHECK(want("-x^2 + 2^-x * 2**3**0", "3") == "-8.75");
  CHECK(want("x - 0x1.8p1 / 2 / 3", "1") == "0.5");
  CHECK(want("0.5*x*(1 + erf(x/sqrt(2)))", "-13") == want("gelu", "-13"));
  CHECK(want("log(1 + exp(x))", "1e38") == "1e+38");
  CHECK(want("exp(x) - 1", "-0") == "0");
  CHECK(want("sin(pi*x)", "3") == "0");
  CHECK(want("sin(x/3)", "1e30") == want("sin(x*2/6)", "1e30"));
  CHECK(want("(exp(x) - exp(-x)) / (exp(x) + exp(-x))", "1e30") == "1");
  CHECK(error("x*0.1", "10", "1") == 0);
  CHECK(exact_f32("x/x").answer(0).standing == Standing::unjudged);
  CHECK(exact_f32("sqrt(x)").answer(0xbf800000).standing == Standing::judged);
  CHECK(want("exp(log(x))", "3") == "3");
  CHECK(Exact(find_op("exp(log(x))"), {&f32(), &f32()}, {Rounding::up}).answer(0x40400000).standing ==
        Standing::undecided);
  CHECK(find_op("X * Y + z").arity == 3);
  for (const char* bad : {"x +", "2x", "x y", "(x", "x)", "y + 1", "3", "foo(x)", "pow(x)", "x + q",
                          "1e99999 * x", "x ** ", ""})
    CHECK_THROWS_AS(find_op(bad), Error);
}

TEST_CASE("an expression is decided where it comes nearer to a rational than any precision shows",
          "[exact]") {
  const auto rounded = [](const char* op, const char* input, Rounding rounding) {
    const Answer answer = Exact(find_op(op), {&f32(), &f32()}, {rounding}).answer(parse_value(f32(), input));
    REQUIRE(answer.standing == Standing::judged);
    return answer.want;
  };
  const Bits large = parse_value(f32(), "1e30");
  CHECK(rounded("0.2*x + 0.8*softplus(x)", "1e30", Rounding::down) == large);
  CHECK(rounded("0.2*x + 0.8*softplus(x)", "1e30", Rounding::up) == large + 1);
  CHECK(rounded("0.3 + 0.7*tanh(x)", "1e30", Rounding::down) == 0x3f7fffff);
  CHECK(rounded("log(cosh(x))", "-1e30", Rounding::down) == large - 1);
  CHECK(rounded("1 - sigmoid(x)", "1e30", Rounding::up) == 1);
  // A fifth is 0.8 ulp above the first of these, and 0.2 below the second.
  CHECK(error("tanh(x)/5", "1e30", "0x3e4ccccc") == 0.8);
  CHECK(error("tanh(x)/5", "1e30", "0x3e4ccccd") == 0.2001);
  CHECK(error("-tanh(x)/5", "1e30", "0xbe4ccccc") == 0.8);
}

TEST_CASE("sines and cosines of whole degrees are exact where they are rational", "[exact]") {
  for (const std::string op : {"sin(x*pi/180)", "sin(pi/180*x)", "cos(x*(pi/180))", "cos(x/180*pi)"}) {
    const Exact exact(find_op(op), {&f32(), &f32()}, {Rounding::up});
    for (int degrees = -720; degrees <= 720; degrees += 15) {
      CAPTURE(op, degrees);
      const double angle = degrees * std::numbers::pi / 180;
      const double value = op.starts_with("sin") ? std::sin(angle) : std::cos(angle);
      const Answer answer = exact.answer(round_to(f32(), degrees));
      REQUIRE(answer.standing == Standing::judged);
      CHECK(std::abs(f32().to_double(answer.want) - value) < 1e-7);
      CHECK((answer.low == 0 && answer.high == 0) == (std::abs(std::remainder(value, 0.5)) < 1e-9));
    }
  }
}

TEST_CASE("a quantiser with a decimal step is decided at its ties and its whole numbers", "[exact]") {
  using Function = double (*)(double);
  for (const auto& [name, function] : std::map<std::string, Function>{
           {"floor", floor}, {"ceil", ceil}, {"trunc", trunc}, {"round", round}, {"rint", rint}}) {
    // The second has a sum that only rationals show to be whole.
    for (const int tenths : {0, 2}) {
      const std::string op = name + (tenths == 0 ? "(x/0.1)*0.1" : "(x*0.4+0.2)/10");
      const Exact exact = exact_f32(op);
      for (int quarters = -40; quarters <= 40; ++quarters) {
        const double steps = tenths == 0 ? quarters * 2.5 : (quarters + tenths) / 10.0;
        if (tenths != 0 && name == "rint" && steps == -0.5) continue;  // Its -0 stays undecided.
        CAPTURE(op, quarters);
        const Answer answer = exact.answer(round_to(f32(), quarters / 4.0));
        REQUIRE(answer.standing == Standing::judged);
        CHECK(answer.want == round_to(f32(), function(steps) / 10));
      }
    }
  }
  CHECK(want("trunc(x+0.1-0.1)", "-1e-45") == "-0");
  CHECK(want("trunc(x+0.1-0.1)", "1e-45") == "0");
  CHECK(error("floor(x)*0.1", "10.5", "1") == 0);
  CHECK(error("sqrt(x)/5", "1", "0.2") == 0.2);
  CHECK(error("x/sqrt(x*x+16)", "3", "0.6") == 0.4);
}

TEST_CASE("a formula keeps its value when it is rewritten", "[exact]") {
  // A factor 1 hides each from its rule.
  for (const auto& [known, hidden] : {std::pair("log(cosh(x))", "log(1*cosh(x))"),
                                      {"1-sigmoid(x)", "1-1*sigmoid(x)"},
                                      {"sigmoid(x)-1", "1*sigmoid(x)-1"},
                                      {"1-tanh(x)^2", "1-1*tanh(x)^2"},
                                      {"log(1-exp(x))", "log(1*(1-exp(x)))"},
                                      {"log1p(-exp(x))", "log1p(1*-exp(x))"},
                                      {"log(exp(x)-1)", "log(1*(exp(x)-1))"},
                                      {"exp(x)/(1+exp(x))^2", "1*exp(x)/(1+exp(x))^2"},
                                      {"x+sqrt(x*x+1)", "x+1*sqrt(x*x+1)"},
                                      {"sqrt(7+x^2)-x", "1*sqrt(7+x^2)-x"},
                                      {"x-sqrt(x*x-9)", "x-1*sqrt(x*x-9)"},
                                      {"x/sqrt(x*x+7)", "x/(1*sqrt(x*x+7))"},
                                      {"-x/sqrt(x*x-9)", "-x/(1*sqrt(x*x-9))"},
                                      {"exp(x*x)*erfc(x)", "1*exp(x*x)*erfc(x)"}}) {
    REQUIRE(find_op(known).expr != find_op(hidden).expr);
    for (const char* input : {"0", "-0", "1e-20", "-1e-20", "-0.01", "1.7320508", "1.7320509", "-1.7320508",
                              "-1.7320509", "3", "-3", "5", "30", "-90", "inf", "-inf", "nan"}) {
      CAPTURE(known, input);
      for (const Rounding rounding : {Rounding::nearest, Rounding::down}) {
        const auto answer = [&](const char* op) {
          return Exact(find_op(op), {&f32(), &f32()}, {rounding}).answer(parse_value(f32(), input)).want;
        };
        CHECK(answer(known) == answer(hidden));
      }
    }
  }
}

TEST_CASE("casts follow the format's overflow rules, and the policy", "[exact]") {
  const auto cast = [](const char* formats, const char* input, Mode mode = {}) {
    const Exact exact(find_op("cast"), Signature::parse(formats), mode);
    const Answer answer = exact.answer(parse_value(*exact.formats().in, input));
    return answer.standing == Standing::judged ? to_decimal(*exact.formats().out, answer.want) : "unjudged";
  };
  const Mode saturate{.saturate = true};
  CHECK(cast("f32:e4m3fn", "464") == "448");
  CHECK(cast("f32:e4m3fn", "465") == "nan");
  CHECK(cast("f32:e4m3fn", "465", saturate) == "448");
  CHECK(cast("f32:e4m3fn", "1e9", {Rounding::zero}) == "448");
  CHECK(cast("f32:e4m3fn", "-inf", saturate) == "-448");
  CHECK(cast("f32:e5m2", "61440") == "inf");
  CHECK(cast("f32:e5m2", "61440", saturate) == "57344");
  CHECK(cast("f32:e4m3fnuz", "-1e-9") == "0");
  CHECK(cast("f32:e4m3fnuz", "248") == "nan");
  CHECK(cast("f32:e2m1", "100") == "6");
  CHECK(cast("f32:e2m1", "nan") == "unjudged");
  CHECK(cast("f32:i32", "-2.9") == "-2");
  CHECK(cast("f32:i32", "2.5", {Rounding::nearest}) == "2");
  CHECK(cast("f32:i32", "-2147483648") == "-2147483648");
  CHECK(cast("f32:i32", "2147483648") == "unjudged");
  CHECK(cast("f32:u32", "-0.9") == "0");
  CHECK(cast("f32:u32", "-1") == "unjudged");
  CHECK(cast("f64:u64", "1e30", saturate) == "18446744073709551615");
  CHECK(cast("i64:bf16", "16973823") == "16900000");
  CHECK(cast("i64:i8", "-9223372036854775808", saturate) == "-128");
}
