#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif
#include <cmath>
#include <lastbit/catch2.hpp>

TEST_CASE("our reciprocal square root is accurate") {
  const auto rsqrt = [](float x) { return 1 / std::sqrt(x); };
  REQUIRE_THAT(lastbit::measure("rsqrt", rsqrt), lastbit::WithinUlp(1.5));
}

TEST_CASE("our scaling is correctly rounded, upward too") {
  const float scale = 3;
  const auto scaled = [&](const float* in, float* out, size_t length) {
    for (size_t i = 0; i < length; ++i) out[i] = scale * in[i];
  };
  REQUIRE_THAT(lastbit::measure("3*x", scaled, {"--in-place"}), lastbit::WithinUlp(0.5));
  REQUIRE_THAT(lastbit::measure("3*x", scaled, {"--rounding=up", "--range=1:2"}), lastbit::WithinUlp(1));
}

// The dot hides it. Run it by its tag, to see what a failure prints.
TEST_CASE("exp(x) - 1 cancels", "[.fails]") {
  REQUIRE_THAT(lastbit::measure("expm1", [](float x) { return std::exp(x) - 1; }, {"--range=1e-9:1"}),
               lastbit::WithinUlp(4));
}
