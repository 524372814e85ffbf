// The ways in which inputs are put before a kernel.
#pragma once

#include "oracles/inputs/block.h"

namespace lastbit {

// What the other elements of an array are. The hostile ones fill every second element. `copies` also stands
// for a search's neighbours, which are close by and are not kept.
enum class Neighbours : uint8_t { own, huge, infinite, nan, tiny, shuffled, copies };
constexpr std::array<std::string_view, 7> neighbours_names{"own",  "huge",     "infinite", "nan",
                                                           "tiny", "shuffled", "copies"};

enum class Placement : uint8_t {
  usual,
  other_fill,    // The output starts as NaN.
  before_guard,  // The arrays end at a page that faults, or start after one.
  after_guard,
  in_place,
  strided,
  on_loading,  // No call at all.
};
constexpr std::array<std::string_view, 7> placement_names{
    "usual", "other-fill", "before-guard", "after-guard", "in-place", "strided", "on-loading"};

constexpr ptrdiff_t probe_stride = 3;

// By default, that of the sweep.
struct Layout {
  uint16_t length = block_size;
  uint8_t offset = 0;  // In elements, from an aligned address.
  Neighbours neighbours = Neighbours::own;
  Placement placement = Placement::usual;

  // Zero for the sweep's, and the plainer the smaller.
  [[nodiscard]] constexpr uint64_t code() const {
    return static_cast<uint64_t>(placement) << 32 | static_cast<uint64_t>(neighbours) << 24 |
           uint64_t{offset} << 16 | length % block_size;
  }
  static constexpr Layout of_code(uint64_t code) {
    return {static_cast<uint16_t>((code - 1) % block_size + 1), static_cast<uint8_t>(code >> 16),
            static_cast<Neighbours>((code >> 24 & 0xff) % neighbours_names.size()),
            static_cast<Placement>((code >> 32) % placement_names.size())};
  }
  bool operator==(const Layout&) const = default;
};

}  // namespace lastbit
