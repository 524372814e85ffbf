// Planted differences among 2^32 results, found from the checksums alone.
#include "reports/diff/locate.h"

#include <algorithm>
#include <functional>
#include <map>

#include "oracles/support/simd.h"
#include "tests/unit/catch.h"

using namespace lastbit;

namespace {

constexpr uint64_t all_f32 = uint64_t{1} << 32;
constexpr int trials = 200;

// What both machines get wrong alike.
int32_t shared_residue(uint64_t ordinal, uint64_t seed) {
  return static_cast<int32_t>(mix(seed, ordinal) % 5) - 2;
}

struct Trial {
  uint64_t seed;
  uint64_t size;
  std::function<int32_t(uint64_t)> change;
  std::vector<uint64_t> blocks;  // Any other adds the same to both sides.

  [[nodiscard]] Location run() const {
    std::array<Checksums, 2> sides;
    std::array<Lanes<int32_t>, 2> residues{};
    for (const uint64_t block : blocks) {
      bool small = true;
      for (uint32_t lane = 0; lane < block_size; ++lane) {
        const uint64_t ordinal = block * block_size + lane;
        residues[0][lane] = shared_residue(ordinal, seed);
        residues[1][lane] = other_residue(ordinal);
        small &= std::abs(int64_t{residues[1][lane]}) <= Checksums::small_residue;
      }
      for (const size_t side : {0U, 1U}) {
        const std::vector<int8_t> bytes(residues[side].begin(), residues[side].end());
        side == 0 || small ? sides[side].add_block(size, block, bytes.data())
                           : sides[side].add_block(size, block, residues[side].data());
      }
    }
    Location location = locate(sides[0], sides[1], size);
    for (const Located& located : location.found) {
      REQUIRE(change(located.ordinal) != 0);
      REQUIRE(located.residues ==
              std::array{shared_residue(located.ordinal, seed), other_residue(located.ordinal)});
    }
    return location;
  }

  [[nodiscard]] int32_t other_residue(uint64_t ordinal) const {
    return static_cast<int32_t>(static_cast<uint32_t>(shared_residue(ordinal, seed)) +
                                static_cast<uint32_t>(change(ordinal)));
  }
};

// One step either way, one step up, a flipped sign, or anything.
int32_t amount(uint64_t seed, uint64_t ordinal) {
  const uint64_t random = mix(~seed, ordinal);
  return std::array{random % 2 == 0 ? 1 : -1, 1, INT32_MIN, static_cast<int32_t>(random | 1)}[seed % 4];
}

Trial sparse_trial(uint64_t seed, const std::vector<uint64_t>& ordinals) {
  Trial trial{seed,
              all_f32,
              [=](uint64_t ordinal) {
                return std::ranges::binary_search(ordinals, ordinal) ? amount(seed, ordinal) : 0;
              },
              {}};
  for (const uint64_t ordinal : ordinals) {
    if (trial.blocks.empty() || trial.blocks.back() != ordinal / block_size)
      trial.blocks.push_back(ordinal / block_size);
  }
  return trial;
}

}  // namespace

TEST_CASE("a few scattered differences are named, and counted exactly where that is claimed", "[locate]") {
  for (const uint64_t count : {1, 10, 300}) {
    int named = 0;
    for (uint64_t seed = 0; seed < trials; ++seed) {
      std::vector<uint64_t> ordinals;
      for (uint64_t i = 0; i < count; ++i) ordinals.push_back(mix(seed, i) % all_f32);
      std::ranges::sort(ordinals);
      const Location location = sparse_trial(seed, ordinals).run();
      named += location.found.empty() ? 0 : 1;
      REQUIRE((location.complete ? location.found.size() == count : count > 1));
    }
    CAPTURE(count);
    CHECK(named == trials);
  }
}

TEST_CASE("a run of differences is named", "[locate]") {
  for (const uint64_t length : {2, 100, 300, 1000, 10'000}) {
    int named = 0;
    for (uint64_t seed = 0; seed < trials; ++seed) {
      std::vector<uint64_t> ordinals{mix(seed) % (all_f32 - length)};
      while (ordinals.size() < length) ordinals.push_back(ordinals.back() + 1);
      const Location location = sparse_trial(seed, ordinals).run();
      named += location.found.empty() ? 0 : 1;
      CAPTURE(length, seed);
      CHECK((location.estimate > 0.25 * static_cast<double>(length) &&
             location.estimate < 4.0 * static_cast<double>(length)));
    }
    CAPTURE(length);
    CHECK(named >= trials * 95 / 100);
  }
}

// The levels repeat with each factor of 8, so sets of three sizes stand for all. The command-line tests have
// a dense difference in all 2^32.
TEST_CASE("dense differences are named, and their number is estimated", "[locate]") {
  for (const uint64_t percent : {1, 40, 100}) {
    int named = 0;
    for (uint64_t seed = 0; seed < trials; ++seed) {
      const uint64_t size = uint64_t{1} << (16 + seed % 3);
      Trial trial{seed,
                  size,
                  [=](uint64_t ordinal) {
                    return mix(seed + 1000, ordinal) % 100 < percent ? amount(seed, ordinal) : 0;
                  },
                  {}};
      while (trial.blocks.size() < size / block_size) trial.blocks.push_back(trial.blocks.size());
      const Location location = trial.run();
      named += location.found.empty() ? 0 : 1;
      const double ratio = location.estimate / (static_cast<double>(size * percent) / 100);
      CAPTURE(percent, seed, ratio);
      CHECK((ratio > 0.5 && ratio < 2));
    }
    CHECK(named == trials);
  }
}

TEST_CASE("checksums do not depend on the form that residues are given in", "[locate]") {
  const uint64_t size = uint64_t{1} << 32;
  const auto sums_of = [&](Checksums::Block residues) {
    Checksums sums;
    for (uint64_t i = 0; i < 64; ++i)
      sums.add_block(size, i == 0 ? size / block_size - 1 : mix(i) % (size / block_size), residues);
    return sums.levels;
  };
  for (const std::string& target : simd_targets()) {
    use_simd_target(target);
    for (const int32_t residue : {1, -15, 128, INT32_MAX, INT32_MIN}) {
      CAPTURE(target, residue);
      CHECK(sums_of(residue) == sums_of(std::vector(block_size, residue).data()));
    }
    for (const uint64_t spread : {1U, 31U}) {
      std::vector<int8_t> bytes(block_size);
      for (uint32_t lane = 0; lane < block_size; ++lane)
        bytes[lane] = static_cast<int8_t>(mix(lane) % spread - Checksums::small_residue);
      CAPTURE(target, spread);
      CHECK(sums_of(bytes.data()) == sums_of(std::vector<int32_t>(bytes.begin(), bytes.end()).data()));
    }
  }
}
