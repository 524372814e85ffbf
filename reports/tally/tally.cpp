#include "reports/tally/tally.h"

#include <cstring>

#include "oracles/support/error.h"
#include "reports/tally/archive.h"

namespace lastbit {
namespace {

template <class Numbers>
void add_each(Numbers& sums, const Numbers& terms) {
  if constexpr (requires { sums.resize(0); }) sums.resize(std::max(sums.size(), terms.size()));
  for (size_t i = 0; i < terms.size(); ++i) sums[i] += terms[i];
}

template <class Map>
void merge_each(Map& map, const Map& other) {
  for (const auto& [key, value] : other) merge_into(map, key, value);
}

template <class Self, class Archive>
void each_field(Self& tally, Archive& archive) {
  archive(tally.inputs);
  archive(tally.unjudged);
  archive(tally.histogram);
  archive(tally.findings);
  archive(tally.slices);
  archive(tally.checksums.levels);
  archive(tally.residues);
  archive(tally.nan_bits);
  archive(tally.probe_digest);
  archive(tally.beyond_tolerance);
  archive(tally.probed);
  archive(tally.probe_findings);
  archive(tally.searched);
  archive(tally.search_findings);
  archive(tally.causes);
  archive(tally.tensor);
  archive(tally.peaks);
}

}  // namespace

void Peak::merge(const Peak& other) {
  if (other.error > error || (other.error == error && other.example.precedes(example))) {
    error = other.error;
    example = other.example;
  }
  steps = std::max(steps, other.steps);
}

void Occurrences::merge(const Occurrences& more) {
  count += more.count;
  if (more.first.precedes(first)) {
    first = more.first;
    other = more.other;
  }
  last = std::max(last, more.last);
}

void Slice::merge(const Slice& other) {
  residues += other.residues;
  nan_bits += other.nan_bits;
  misrounded += other.misrounded;
  excused += other.excused;
  if (other.first_nan_ordinal < first_nan_ordinal) {
    first_nan_ordinal = other.first_nan_ordinal;
    first_nan = other.first_nan;
  }
}

// All of f32 gets a slice for each binade.
uint64_t blocks_per_slice(uint64_t set_size) {
  const uint64_t inputs_per_round = uint64_t{block_size} * (set_size > (1 << 24) ? 512 : 64);
  return (set_size + inputs_per_round - 1) / inputs_per_round;
}

uint64_t slice_count(uint64_t set_size) {
  const uint64_t slice_size = std::max<uint64_t>(blocks_per_slice(set_size), 1) * block_size;
  return (set_size + slice_size - 1) / slice_size;
}

void Tally::merge(const Tally& other) {
  inputs += other.inputs;
  unjudged += other.unjudged;
  add_each(histogram, other.histogram);
  merge_each(findings, other.findings);
  merge_each(slices, other.slices);
  checksums.merge(other.checksums);
  add_each(residues, other.residues);
  add_each(nan_bits, other.nan_bits);
  probe_digest += other.probe_digest;
  merge_each(beyond_tolerance, other.beyond_tolerance);
  probed += other.probed;
  merge_each(probe_findings, other.probe_findings);
  searched += other.searched;
  merge_each(search_findings, other.search_findings);
  causes.append_range(other.causes);        // One unit finds them all.
  if (other.tensor) tensor = other.tensor;  // Likewise.
  merge_each(peaks, other.peaks);
}

void pack(const Tally& tally, std::vector<uint8_t>& bytes) {
  Packer packer{bytes};
  each_field(tally, packer);
}

Tally unpack_tally(std::span<const uint8_t>& bytes) {
  Tally tally;
  Unpacker unpacker{bytes};
  each_field(tally, unpacker);
  return tally;
}

}  // namespace lastbit
