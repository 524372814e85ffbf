// Versioned, random-access sets of inputs: the same bits on every platform.
#pragma once

#include <string>
#include <vector>

#include "oracles/exact/exact.h"
#include "oracles/inputs/block.h"
#include "oracles/inputs/range.h"
#include "oracles/support/digest.h"

namespace lastbit {

// All that decides a set, beside the op and the formats.
struct InputSpec {
  static constexpr std::string_view quick = "quick@1";
  static constexpr std::string_view exhaustive = "exhaustive";
  static constexpr std::string_view list = "list";
  // The outputs of a tensor case's trials. Its mode has the seed and the range.
  static constexpr std::string_view tensors = "tensors@1";
  // Recorded inputs that are too many for a report to keep.
  static constexpr std::string_view unkept = "unkept@1";

  std::string generator{quick};
  uint64_t seed = 0;
  std::vector<ValueRange> ranges{};  // None, or one for each argument.
  // A list's inputs, or those added to quick: sorted, without repeats, and within the ranges.
  std::vector<Input> listed{};
  uint64_t search = 0;  // About how many more a search may try. They are no part of the set.

  // The versioned name for what a user typed, if it names a generator.
  static std::optional<std::string> find_generator(std::string_view name);

  [[nodiscard]] BitRanges bit_ranges(const Format& format, size_t argument = 0) const {
    return ranges.empty() ? all_values(format) : ranges.at(argument).bit_ranges(format);
  }
  // Throws if the set would be too large.
  void check(const Format& format, size_t arity) const;
  bool operator==(const InputSpec&) const = default;
};

// What each argument may be.
struct Domain : std::vector<BitRanges> {
  Domain(const InputSpec& spec, const Format& format, size_t arity);
  [[nodiscard]] bool holds(const Input& input) const;
  // How many inputs, as far as 2^33.
  [[nodiscard]] uint64_t count() const;
};

// In ascending order, without repeats. An input's place in that order is its ordinal.
class InputSet {
 public:
  InputSet(const InputSpec& spec, const Exact& exact);
  // An unkept one, which holds no input by name.
  InputSet(const Exact& exact, uint64_t size, Digest digest)
      : domain_({}, *exact.formats().in, exact.op().arity),
        size_(size),
        given_digest_(digest),
        unkept_(true) {}

  [[nodiscard]] uint64_t size() const { return size_; }
  [[nodiscard]] uint64_t block_count() const { return (size_ + block_size - 1) / block_size; }
  [[nodiscard]] const Domain& domain() const { return domain_; }
  // Whether it holds all of its domain.
  [[nodiscard]] bool exhaustive() const { return columns_.empty() && !given_digest_; }
  [[nodiscard]] Digest digest() const;

  [[nodiscard]] Input operator[](uint64_t ordinal) const;
  // How many come before it.
  [[nodiscard]] uint64_t ordinal_of(const Input& input) const;
  [[nodiscard]] bool holds(const Input& input) const;
  // The block points into this set.
  [[nodiscard]] InputBlock block(uint64_t index) const;

 private:
  void store(const std::vector<Input>& inputs);

  Domain domain_;
  std::vector<std::vector<Bits>> columns_;
  uint64_t size_ = 0;
  std::optional<Digest> given_digest_;
  bool unkept_ = false;
};

}  // namespace lastbit
