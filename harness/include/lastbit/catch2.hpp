// Matchers for Catch2 2 or 3. Include it after Catch2.
//
//   REQUIRE_THAT(lastbit::measure("exp", my_exp), lastbit::WithinUlp(1));
#pragma once

#include <lastbit/check.hpp>

#ifndef TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED
#include <catch2/matchers/catch_matchers.hpp>
#endif

namespace lastbit {

class BudgetMatcher final : public
#ifdef TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED
                            Catch::MatcherBase<Measurement>
#else
                            Catch::Matchers::MatcherBase<Measurement>
#endif
{
 public:
  explicit BudgetMatcher(std::function<Verdict(const Measurement&)> gate) : gate_(std::move(gate)) {}

  bool match(const Measurement& measurement) const override { return (verdict_ = gate_(measurement)).passed; }
  std::string describe() const override { return "meets its budget:\n" + verdict_.text; }

 private:
  std::function<Verdict(const Measurement&)> gate_;
  mutable Verdict verdict_{};
};

inline BudgetMatcher WithinUlp(double most) {
  return BudgetMatcher([most](const Measurement& measurement) { return measurement.within_ulp(most); });
}
inline BudgetMatcher WithinBudgets(const std::string& file) {
  return BudgetMatcher([file](const Measurement& measurement) { return measurement.within_budgets(file); });
}

}  // namespace lastbit
