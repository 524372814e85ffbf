// The arguments of one evaluation.
#pragma once

#include <array>
#include <compare>

#include "oracles/formats/format.h"

namespace lastbit {

constexpr size_t most_arguments = 4;

// Ordered by the first argument's bits, then the second's, and so on. Those past the op's arity are zero.
struct Input {
  std::array<Bits, most_arguments> arguments{};

  constexpr Input() = default;
  // Implicit, since most ops take one.
  constexpr Input(Bits x, Bits y = 0, Bits z = 0, Bits w = 0) : arguments{x, y, z, w} {}

  constexpr Bits& operator[](size_t index) { return arguments[index]; }
  constexpr Bits operator[](size_t index) const { return arguments[index]; }
  // Binades, ranges in reports and ranges in budgets are all of this one.
  [[nodiscard]] constexpr Bits x() const { return arguments[0]; }

  [[nodiscard]] bool any(const Format& format, bool (Format::*test)(Bits) const) const {
    return std::ranges::any_of(arguments, [&](Bits bits) { return (format.*test)(bits); });
  }

  auto operator<=>(const Input&) const = default;
};

}  // namespace lastbit
