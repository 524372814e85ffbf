// The conditions under which a kernel runs and is judged.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "oracles/formats/format.h"

namespace lastbit {

enum class Rounding { nearest, zero, up, down };
constexpr std::array<std::string_view, 4> rounding_names{"nearest", "zero", "up", "down"};

// What a tensor case has beside its op and formats. With these, an input's number gives all of its tensors.
struct TensorMode {
  std::array<uint32_t, 6> dims{};  // Up to the first zero.
  int axis = -1;
  double epsilon = 1e-5;
  // No part of the case's name.
  uint64_t seed = 0;
  bool only_uniform = false;
  uint32_t multiple = 1;  // Of the sides that trials choose for themselves.
  bool ranged = false;
  double low = 0;
  double high = 0;

  bool operator==(const TensorMode&) const = default;
};

struct Mode {
  // Without one, the kernel runs in round-to-nearest, and a cast to an integer truncates.
  std::optional<Rounding> rounding{};
  bool ftz = false;
  bool saturate = false;
  bool flags = false;  // Whether IEEE 754's exception flags are checked.
  TensorMode tensor{};

  [[nodiscard]] Rounding direction(const Format& out) const {
    return rounding.value_or(out.is_integer() ? Rounding::zero : Rounding::nearest);
  }
  [[nodiscard]] bool saturates(const Format& out) const {
    return saturate || out.encoding == Encoding::finite;
  }

  // With what is the default for this format left out, so that one case has one name.
  [[nodiscard]] Mode simplest_for(const Format& out) const {
    const bool usual = rounding == Rounding::nearest && !out.is_integer();
    return {usual ? std::nullopt : rounding, ftz, saturate && out.encoding != Encoding::finite, flags,
            tensor};
  }
  // The end of a case's name.
  [[nodiscard]] std::string suffix() const {
    return (rounding ? "/rounding=" + std::string(rounding_names[static_cast<size_t>(*rounding)]) : "") +
           (ftz ? "/ftz=on" : "") + (saturate ? "/overflow=saturate" : "");
  }
  bool operator==(const Mode&) const = default;
};

// Whether a directed rounding moves values of this sign away from zero.
constexpr bool rounds_outward(Rounding rounding, bool negative) {
  return rounding == (negative ? Rounding::down : Rounding::up);
}

// IEEE 754's exception flags, as bits.
namespace flag {
enum : uint8_t { invalid = 1, divide_by_zero = 2, overflow = 4, underflow = 8, inexact = 16 };
constexpr std::array<std::string_view, 5> names{"invalid", "divide-by-zero", "overflow", "underflow",
                                                "inexact"};
inline std::vector<std::string_view> names_of(uint64_t flags) {
  std::vector<std::string_view> set;
  for (size_t i = 0; i < names.size(); ++i) {
    if ((flags >> i & 1) != 0) set.push_back(names[i]);
  }
  return set;
}
}  // namespace flag

}  // namespace lastbit
