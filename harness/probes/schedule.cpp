#include "harness/probes/schedule.h"

namespace lastbit {
namespace {

constexpr std::array hostile{Neighbours::huge, Neighbours::infinite, Neighbours::nan, Neighbours::tiny,
                             Neighbours::shuffled};

// In units of the length multiple: every remainder of four 16-lane vectors, and the ends of longer
// unrollings.
constexpr auto short_lengths = [] {
  std::array<uint32_t, 72> lengths{};
  for (uint32_t i = 0; i < 66; ++i) lengths[i] = i + 1;
  std::ranges::copy(std::array{127U, 128U, 129U, 255U, 256U, 257U}, lengths.begin() + 66);
  return lengths;
}();

bool spans(const InputBlock& block, Bits value) {
  return block.x().first <= value && value <= block.x()[block.count - 1];
}

// Where special values lie, and all of a small set.
bool is_eventful(const Format& format, const InputSet& set, const InputBlock& block) {
  if (set.block_count() <= 32 || block.index == 0) return true;
  return std::ranges::any_of(
      std::array{Bits{0}, format.min_normal(), round_to(format, 1), format.largest(), format.quiet_nan()},
      [&](Bits size) { return spans(block, size) || spans(block, size | format.sign_bit()); });
}

class Schedule {
 public:
  Schedule(const KernelInfo& kernel, Signature formats, const InputBlock& block)
      : contract_(kernel.contract),
        has_guards_(!kernel.served),
        block_(block),
        smallest_element_(std::min(formats.in->bytes(), formats.out->bytes())) {}

  // All of the block, in arrays of so many multiples.
  void add_whole(uint32_t multiples, Placement placement = Placement::usual, uint32_t skew = 0,
                 uint32_t begin = 0) {
    const uint32_t length = multiples * contract_.length_multiple;
    if (length == 0 || length > block_size || begin >= block_.count) return;
    const Layout layout{static_cast<uint16_t>(length), offset(skew), Neighbours::own, placement};
    if (layout != Layout())
      probes.push_back({{layout, begin, block_.count},
                        placement == Placement::other_fill ? Finding::nondeterministic : Finding::position});
  }

  // One array, from anywhere in the block.
  void add_one(uint32_t multiples, Placement placement, uint32_t skew = 0) {
    const size_t before = probes.size();
    const uint32_t length = multiples * contract_.length_multiple;
    const auto begin = static_cast<uint32_t>(
        below(block_.count - std::min(length, block_.count) + 1, mix(block_.index, before)));
    add_whole(multiples, placement, skew, begin);
    if (probes.size() > before) probes.back().pass.end = std::min(begin + length, block_.count);
  }

  void add_shape(size_t which) {
    const uint32_t multiples = short_lengths[which % short_lengths.size()];
    const bool after_guard = has_guards_ && which % 8 == 0;
    add_one(multiples, has_guards_ ? Placement::before_guard : Placement::usual);
    add_one(multiples, after_guard ? Placement::after_guard : Placement::usual,
            after_guard ? 0 : static_cast<uint32_t>(mix(which)));
    if (contract_.in_place) add_one(multiples, Placement::in_place);
    if (contract_.strided) add_one(multiples, Placement::strided);
  }

  void add_neighbours(Neighbours neighbours) {
    for (const uint32_t phase : {0U, 1U})
      probes.push_back({{{.neighbours = neighbours}, 0, block_.count}, Finding::cross_lane, phase});
  }

  std::vector<Probe> probes;

 private:
  // Within 64 bytes, as far as the contract's alignment lets it.
  [[nodiscard]] uint8_t offset(uint32_t skew) const {
    const size_t step = std::max<size_t>(contract_.alignment / smallest_element_, 1);
    return static_cast<uint8_t>(skew * step % std::max(64 / smallest_element_, step));
  }

  const Contract& contract_;
  bool has_guards_;
  const InputBlock& block_;
  size_t smallest_element_;
};

Bits hostile_value(Neighbours neighbours, const Format& format, const BitRanges& allowed, uint32_t lane) {
  // Large enough for any slow path, and the largest; each with both signs.
  const Bits huge = lane % 8 < 4 ? round_to(format, 1e18) : format.largest();
  const Bits size = neighbours == Neighbours::tiny                          ? lane / 4 % 2
                    : neighbours == Neighbours::huge || format.is_integer() ? huge
                    : neighbours == Neighbours::nan && any_holds(allowed, format.quiet_nan())
                        ? format.quiet_nan()
                        : format.infinity();
  return nearest_in(allowed, lane % 4 < 2 || neighbours == Neighbours::nan ? size : size | format.sign_bit());
}

}  // namespace

std::vector<Probe> probes_for(const KernelInfo& kernel, const Exact& exact, const InputSet& set,
                              const InputBlock& block) {
  const Format& in = *exact.formats().in;
  const uint32_t full = block_size / kernel.contract.length_multiple;
  Schedule schedule(kernel, exact.formats(), block);
  schedule.add_whole(full, Placement::other_fill);
  if (exact.mode().flags) {
    // A vector's worth of each input is called apart, so that the flags are that input's own.
    schedule.probes.push_back(
        {{{static_cast<uint16_t>(kernel.contract.length_multiple)}, 0, block.count, true}, Finding::flags});
  }
  if (kernel.form == Form::scalar) return schedule.probes;

  const bool eventful = is_eventful(in, set, block);
  if (kernel.form == Form::array) {
    // One element is all tail; 31 has a body, and a tail of every smaller power of two.
    // A served kernel's calls cost microseconds, and three narrow elements are still all tail.
    if (!kernel.served || eventful || block.index % 8 == 0)
      schedule.add_whole(kernel.served && in.bytes() < 8 ? 3 : 1);
    schedule.add_whole(31);
    if (kernel.contract.in_place) schedule.add_whole(31, Placement::in_place);
    if (kernel.contract.strided) schedule.add_whole(std::min(31U, full), Placement::strided);
    // Small formats also go through tails that are masked or half a vector wide.
    if (set.block_count() <= 32 && !kernel.served) schedule.add_whole(7);
    const bool every_shape =
        block.index == std::min(set.ordinal_of(round_to(in, 1.5)), set.size() - 1) / block_size;
    for (size_t i = 0; i < (every_shape ? short_lengths.size() : 1); ++i) schedule.add_shape(block.index + i);
  }
  if (eventful || block.index % 4 == 0)
    schedule.add_whole(full - 1, Placement::usual, kernel.form == Form::array ? 1 : 0, 1);
  for (size_t i = 0; i < hostile.size(); ++i) {
    if (eventful || block.index % (2 * hostile.size()) == 2 * i + 1) schedule.add_neighbours(hostile[i]);
  }
  return schedule.probes;
}

InputBlock among(Neighbours neighbours, uint32_t phase, const Format& format, const InputSet& set,
                 const InputBlock& block) {
  const auto storage = std::make_shared<std::vector<Bits>>(block.arity * block_size);
  InputBlock mixed{block.index, block_size, block.arity, {}, storage};
  // They repeat, since finding one takes longer than most kernels do.
  constexpr uint32_t period = 128;
  std::array<Input, period> others;
  for (uint32_t lane = 1 - phase; lane < period; lane += 2) {
    if (neighbours == Neighbours::shuffled) others[lane] = set[below(set.size(), mix(block.index, lane))];
    for (size_t argument = 0; neighbours != Neighbours::shuffled && argument < block.arity; ++argument)
      others[lane][argument] = lane < 8 ? hostile_value(neighbours, format, set.domain()[argument], lane)
                                        : others[lane - 8][argument];
  }
  for (size_t argument = 0; argument < block.arity; ++argument) {
    Bits* column = storage->data() + argument * block_size;
    for (uint32_t lane = 0; lane < block_size; ++lane)
      column[lane] = lane % 2 == phase ? block.columns[argument][std::min(lane, block.count - 1)]
                                       : others[lane % period][argument];
    mixed.columns[argument] = {column[0], 0, column};
  }
  return mixed;
}

}  // namespace lastbit
