#include "oracles/reference/reference.h"

#include <algorithm>

#include "oracles/exact/decimal_line.h"
#include "oracles/formats/text.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

// Each takes thousands of bits.
constexpr uint64_t most_undecided = 70'000;

// They compute in doubles, and need some 20 bits beyond the output's. A user's expression may have any number
// of steps and poles, so it is given to them only where there are many inputs to pay for the fits.
bool has_binade_models(const Exact& exact) {
  const auto [in, out] = exact.formats();
  if (exact.op().arity > 1 || in->is_integer() || out->is_integer() || in->width > 32) return false;
  if (exact.op().written) return in->width == 32 && out->width <= 32;
  const auto rounds = [](const Expr::Node& node) {
    return node.kind == Expr::Kind::divide ||
           (node.kind == Expr::Kind::call && !rounds_to_integer(node.primitive.family));
  };
  return in->width >= 16 && (out->width <= 32 || !exact.expr().has(rounds));
}

bool is_irrational(const Expr::Node& node) {
  return node.kind == Expr::Kind::call && node.primitive.family <= Family::hypotenuse;
}

bool oscillates(const Expr& expr, const Grid& grid) {
  constexpr unsigned few_periods = 16;
  if (std::abs(grid.origin) < few_periods) return false;
  const Interval x =
      Interval::closed(std::min(grid[0], grid[grid.count]), std::max(grid[0], grid[grid.count]));
  return expr.has([&](const Expr::Node& node) {
    if (!is_periodic(node.primitive.family)) return false;
    const Interval angle = enclose(node.operands[0], {&x, 1}, 53);
    return !angle.known || mpfr_cmpabs_ui(angle.low.value, few_periods) > 0 ||
           mpfr_cmpabs_ui(angle.high.value, few_periods) > 0;
  });
}

std::optional<PairOp> pair_op_of(const Exact& exact) {
  const auto [in, out] = exact.formats();
  const auto* name = std::ranges::find(pair_op_names, exact.op().name);
  if (name == pair_op_names.end() || in != out || in->width != 16) return std::nullopt;
  return static_cast<PairOp>(name - pair_op_names.begin());
}

}  // namespace

template <class Word>
Reference<Word>::Reference(const Exact& exact, Oracle oracle)
    : exact_(exact),
      rules_(exact),
      oracle_(oracle),
      has_binade_models_(oracle == Oracle::fast && has_binade_models(exact)),
      pair_op_(pair_op_of(exact)) {}

template <class Word>
Model& Reference<Word>::model_of(uint32_t binade) {
  if (!model_ || binade != model_binade_) {
    model_.reset();
    model_ = make_model(exact_, binade);
    model_binade_ = binade;
    grid_ = Grid::of_binade(*exact_.formats().in, binade);
    missed_before_binade_ = answered_ + exact_errors_;
    blocks_in_binade_ = 0;
    oscillates_ = exact_.op().written && oscillates(exact_.expr(), grid_);
  }
  return *model_;
}

// For an expression: not where it oscillates, nor in a binade of which they leave much to MPFR.
template <class Word>
bool Reference<Word>::suits_binade_models() {
  if (!has_binade_models_ || !exact_.op().written) return has_binade_models_;
  const Format& in = *exact_.formats().in;
  if (!inputs_.is_run() || !in.is_finite(inputs_.x().first) || !in.is_finite(inputs_.x()[block_size - 1]))
    return false;
  model_of(in.binade(inputs_.x().first));
  if (oscillates_) return false;
  // Once given up, it stays so: the count of blocks no longer grows.
  if (answered_ + exact_errors_ - missed_before_binade_ > 400 + 8 * blocks_in_binade_) return false;
  ++blocks_in_binade_;
  return true;
}

template <class Word>
void Reference<Word>::load(const InputBlock& inputs) {
  inputs_ = inputs;
  has_track_ = has_enclosures_ = has_zero_signs_ = has_answers_ = has_estimates_ = has_bounds_ = false;
  block_.outline.reset();
  block_.unanswered = errors_in_block_ = 0;
  side_in_block_.reset();
  if (oracle_ == Oracle::mpfr) {
    for (uint32_t lane = 0; lane < inputs.count; ++lane) settle(lane);
    has_answers_ = has_bounds_ = true;
    return;
  }
  if (pair_op_ && inputs.x().is_constant() && inputs.count == block_size) return load_pairs();
  const Format& in = *exact_.formats().in;
  const Bits first = inputs.x().first;
  const bool one_run = inputs.is_run() && in.fraction(first) + block_size <= in.min_normal();
  const bool from_integers = one_run && in.is_integer() && find_track_of_integers();
  if (!from_integers && !suits_binade_models()) {
    if (one_run && exact_.formats().out->is_integer() && load_one_integer()) return;
    load_lanes();
    add_bounds();
    if (one_run && exact_.formats().out->is_integer()) outline_integers();
    return;
  }
  has_track_ = from_integers || (one_run && find_track());
  if (has_track_) {
    block_.outline = track_.outline;
    if (!track_.flat) follow_curve();
    return;
  }
  enclose();
  if (one_run && sizeof(Word) == 4 && in.is_finite(first) && model_->gives_plain_values()) round_values();
  if (!block_.outline) add_bounds();
}

template <class Word>
void Reference<Word>::load_enclosed(const InputBlock& inputs) {
  if (oracle_ == Oracle::mpfr) return load(inputs);
  inputs_ = inputs;
  has_enclosures_ = true;
  has_bounds_ = false;
  add_bounds();
}

template <class Word>
void Reference<Word>::load_lanes() {
  if (!lanes_) lanes_ = std::make_unique<LaneModel>(exact_);
  lanes_->enclose(inputs_, enclosures_.view());
  has_enclosures_ = true;
  has_zero_signs_ = lanes_->signs_zero_sums();
}

template <class Word>
void Reference<Word>::load_pairs() {
  const Format& format = rules_.out;
  for (Bits bits = all_values_.size(); bits <= format.all_bits(); ++bits)
    all_values_.push_back(format.to_double(bits));
  rounding_.round_pairs(*pair_op_, format, all_values_[inputs_.x().first],
                        &all_values_[inputs_.columns[1].first], enclosures_.lead.data(), block_);
  has_answers_ = has_bounds_ = true;
  if (!rules_.changes_answers) return;
  doubts_.clear();
  rounding_.apply_mode(rules_, find_poles().data(), block_size, block_, doubts_);
  for (const uint32_t lane : doubts_) settle(lane);
}

template <class Word>
std::array<uint8_t, block_size> Reference<Word>::find_poles() const {
  std::array<uint8_t, block_size> poles{};
  for (uint32_t i = 0; rules_.changes_answers && i < inputs_.count; ++i)
    poles[i] = std::isinf(enclosures_.lead[i]) ? 1 : 0;
  return poles;
}

// Rounding is monotonic, so a run whose ends round to one integer does so throughout.
template <class Word>
bool Reference<Word>::load_one_integer() {
  const Format& in = *exact_.formats().in;
  const std::array<Bits, 2> ends{inputs_.x().first, inputs_.x()[block_size - 1]};
  if (!in.is_finite(ends[0]) && !in.is_nan(ends[0])) return false;
  const InputBlock whole = std::exchange(inputs_, {0, 2, 1, {Column{ends[0], 0, ends.data()}}});
  load_lanes();
  add_bounds();
  inputs_ = whole;
  has_enclosures_ = has_answers_ = has_bounds_ = false;
  const uint32_t unanswered = std::exchange(block_.unanswered, 0);
  // A run has one sign, so two ends without an answer lie on one side of the output's range.
  if (unanswered == 1 || block_.want[0] != block_.want[1]) return false;
  track_ = {.outline = {.kind = unanswered == 2 ? Outline::Kind::unjudged : Outline::Kind::integer,
                        .low = std::min(block_.low[0], block_.low[1]),
                        .high = std::max(block_.high[0], block_.high[1])},
            .base = block_.want[0]};
  block_.outline = track_.outline;
  return true;
}

template <class Word>
void Reference<Word>::outline_integers() {
  const double reach = exact_.rounding() == Rounding::nearest ? 0.5 : 1;
  const int gap = exact_.formats().in->gap_exponent(inputs_.x().first);
  // Offsets are multiples of the input's gap.
  const double most = gap >= 0 ? 0 : std::min(reach, 1 - std::ldexp(1.0, gap));
  block_.outline = {.kind = Outline::Kind::integer, .low = -most, .high = most};
}

template <class Word>
bool Reference<Word>::find_track() {
  const Format* in = exact_.formats().in;
  const Bits input = inputs_.x().first;
  const auto first = static_cast<uint32_t>(in->fraction(input));
  static const Piece not_a_number{.count = UINT32_MAX, .constant = std::numeric_limits<double>::quiet_NaN()};
  const Piece* piece = in->is_nan(input) ? &not_a_number : nullptr;
  if (in->is_finite(input)) piece = model_of(in->binade(input)).piece_at(first);
  return piece != nullptr && first + block_size <= piece->end() && take_track(*piece, grid_, first);
}

// A cast of consecutive integers is a line, where doubles hold them.
template <class Word>
bool Reference<Word>::find_track_of_integers() {
  const auto [in, out] = exact_.formats();
  return oracle_ == Oracle::fast && in->width <= 32 && !out->is_integer() &&
         take_track({.count = block_size, .slope = 1}, {in->to_double(inputs_.x().first), 1, block_size}, 0);
}

template <class Word>
bool Reference<Word>::take_track(const Piece& piece, const Grid& grid, uint32_t first) {
  track_.shift = 0;
  return make_track(piece, grid, first, rules_.out, track_) &&
         (!rules_.changes_answers || rules_.apply(track_, std::isinf(piece.constant)));
}

template <class Word>
void Reference<Word>::follow_curve() {
  doubts_.clear();
  const bool redirected = rules_.directed && !track_.flat;
  const double largest = rounding_.follow_curve(track_, block_, redirected ? nullptr : &doubts_);
  if (redirected) {
    redirect(track_.is_short_line() ? 0 : block_.estimate_error);
  } else if (track_.shift != 0) {
    for (float& estimate : block_.estimate) estimate -= static_cast<float>(track_.shift / estimate_unit);
    block_.estimate_error += 0x1p-24;
  } else {
    block_.outline->low = std::max(block_.outline->low, -largest);
    block_.outline->high = std::min(block_.outline->high, largest);
  }
  settle_near_ties();
}

// A lane in doubt may turn out to lie at the far end of its gap.
template <class Word>
void Reference<Word>::redirect(double doubt) {
  const double largest = rounding_.redirect_estimates(rules_, doubt, block_, doubts_);
  rules_.widen(*block_.outline, doubts_.empty() ? largest : 1);
}

template <class Word>
void Reference<Word>::enclose() {
  const Format& in = *exact_.formats().in;
  const Column& x = inputs_.x();
  has_enclosures_ = true;
  for (uint32_t lane = 0, length = 1; lane < inputs_.count; lane += length, length = 1) {
    const Bits input = x[lane];
    if (!in.is_finite(input)) {
      enclosures_.lead[lane] = in.is_nan(input) ? std::numeric_limits<double>::quiet_NaN() : 1;
      enclosures_.low[lane] = -no_bound;
      enclosures_.high[lane] = no_bound;
      continue;
    }
    const auto index = static_cast<uint32_t>(in.fraction(input));
    const uint32_t room = std::min(inputs_.count - lane, static_cast<uint32_t>(in.min_normal()) - index);
    if (x.listed == nullptr) length = room;
    while (length < room && x[lane + length] == input + length) ++length;
    model_of(in.binade(input)).enclose(index, length, enclosures_.view() + lane);
  }
}

template <class Word>
void Reference<Word>::round_values() {
  doubts_.clear();
  std::optional<Outline>& outline = block_.outline;
  outline = rounding_.round_values(rules_, enclosures_, block_, doubts_);
  if (outline && rules_.changes_answers && outline->most >= rules_.out.largest()) outline.reset();
  if (!outline) return;
  if (rules_.directed && outline->high > 0) redirect(0);
  settle_near_ties();
}

template <class Word>
void Reference<Word>::settle(uint32_t lane) {
  ++settled_;
  ++answered_;
  const Answer answer = exact_.answer(inputs_[lane]);
  block_.want[lane] = static_cast<Word>(answer.want);
  block_.low[lane] = answer.low;
  block_.high[lane] = answer.high;
  if (answer.standing != Standing::judged) block_.leave_unanswered(lane, answer.standing);
  if (answer.standing == Standing::undecided && ++undecided_ > most_undecided) {
    throw Error(
        "no precision decides {} at over {} inputs, such as {}: its value lies on a rounding boundary; "
        "simplify it",
        exact_.op().name, most_undecided, to_decimal(*exact_.formats().in, inputs_[lane], inputs_.arity));
  }
}

// Of a line such as x / 10, one value in five is an answer or a tie itself. Within 2^-15 ulp of one, there is
// no other decimal for it to be.
template <class Word>
void Reference<Word>::settle_decimals() {
  const std::optional<int> side = block_.estimate_error < 0x1p-17 ? decimal_side() : std::nullopt;
  if (!side) return;
  const bool negative = block_.outline->sign != 0;
  const int outward = negative ? -*side : *side;
  for (const uint32_t lane : doubts_) {
    const double offset = block_.estimate[lane] * estimate_unit;
    const int way = (rules_.directed ? rules_.outward[negative ? 1 : 0] : offset > 0) ? 1 : -1;
    const bool moves = outward * way > 0 || (outward == 0 && !rules_.directed && block_.want[lane] % 2 == 1);
    // A directed answer may have been moved already.
    const int steps = (moves ? way : 0) + (rules_.directed ? static_cast<int>(std::lround(offset)) : 0);
    block_.want[lane] += static_cast<Word>(steps);
    block_.estimate[lane] -= static_cast<float>(steps / estimate_unit);
  }
  block_.estimate_error += 0x1p-24;
  doubts_.clear();
}

template <class Word>
void Reference<Word>::settle_near_ties() {
  if (has_track_ && doubts_.size() > 32) settle_decimals();
  for (const uint32_t lane : doubts_) {
    settle(lane);
    block_.estimate[lane] = static_cast<float>(block_.low[lane] / estimate_unit);
  }
  has_answers_ = has_estimates_ = true;
}

template <class Word>
void Reference<Word>::add_answers() {
  if (!std::exchange(has_answers_, true)) rounding_.follow_line(track_, block_.want.data());
}

template <class Word>
void Reference<Word>::add_estimates() {
  if (!has_estimates_) follow_curve();
}

template <class Word>
void Reference<Word>::add_bounds() {
  if (std::exchange(has_bounds_, true)) return;
  if (has_track_) {
    add_answers();
    return rounding_.bound_curve(rules_.out, track_, block_);
  }
  if (!has_enclosures_) load_lanes();
  doubts_.clear();
  block_.unanswered = 0;
  if (rules_.out.is_integer()) {
    rounding_.round_to_integers(exact_, enclosures_, inputs_.count, block_, doubts_);
  } else {
    const std::array<uint8_t, block_size> poles = find_poles();
    rounding_.round_enclosures(rules_.out, enclosures_, inputs_.count, block_, doubts_);
    const auto from_rounding = static_cast<ptrdiff_t>(doubts_.size());
    ModeRules rules = rules_;
    rules.zero_sums_are_negative &= !has_zero_signs_;
    if (rules.changes_answers) rounding_.apply_mode(rules, poles.data(), inputs_.count, block_, doubts_);
    std::inplace_merge(doubts_.begin(), doubts_.begin() + from_rounding, doubts_.end());
    doubts_.erase(std::unique(doubts_.begin(), doubts_.end()), doubts_.end());
  }
  for (const uint32_t lane : doubts_) {
    if (lane < inputs_.count) settle(lane);
  }
  has_answers_ = true;
}

template <class Word>
std::optional<int> Reference<Word>::decimal_side() {
  const Format& in = *exact_.formats().in;
  const Bits first = inputs_.x().first;
  // All of a binade if that serves, and else the block alone.
  const std::pair binade(in.binade_start(in.binade(first)), block_.outline->ulp_exponent);
  if (std::exchange(decimals_of_, binade) != binade)
    decimal_side_ =
        side_of_decimals(exact_, std::max<Bits>(in.magnitude(binade.first), 1) | (first & in.sign_bit()),
                         binade.first + in.min_normal() - 1, binade.second);
  return decimal_side_ ? decimal_side_
                       : side_of_decimals(exact_, first, inputs_.x()[block_size - 1], binade.second);
}

// Where the values lie at or just beside decimals, so do the errors, and hundreds of lanes share the largest.
template <class Word>
std::optional<Ulps> Reference<Word>::decimal_error(uint32_t lane, Bits got) {
  const Format& out = rules_.out;
  if (!has_track_ || !has_bounds_ || block_.outline->kind > Outline::Kind::below_normal ||
      block_.outline->most >= out.largest() || out.width > 32)
    return std::nullopt;
  // The side costs as much as a few errors.
  if (++errors_in_block_ == 4) side_in_block_ = decimal_side();
  const int ulp_exponent = block_.outline->ulp_exponent;
  const double error = std::ldexp(out.to_double(got) - out.to_double(block_.want[lane]), -ulp_exponent) -
                       (block_.outline->sign != 0 ? -block_.high[lane] : block_.high[lane]);
  if (!side_in_block_ || out.gap_exponent(got) < ulp_exponent || !(std::abs(error) < 999) ||
      block_.high[lane] - block_.low[lane] > 0x1p-16)
    return std::nullopt;
  const Ulps decimal = Ulps::nearest(std::abs(error));
  const bool beyond = decimal == Ulps() ? *side_in_block_ != 0 : error * *side_in_block_ < 0;
  return beyond ? decimal.next() : decimal;
}

template <class Word>
Ulps Reference<Word>::error(uint32_t lane, Bits got) {
  if (const std::optional<Ulps> error = decimal_error(lane, got)) return *error;
  const Input input = inputs_[lane];
  ++settled_;
  if (const std::optional<Ulps> error = exact_.error(input, got)) {
    exact_errors_ += error->bounds().low == error->bounds().high && !exact_.expr().has(is_irrational) ? 1 : 0;
    return *error;
  }
  throw Error("the judge and MPFR disagree on whether {}({}) = {} has an error in ulp; please report this",
              exact_.op().name, to_hex(*exact_.formats().in, input, inputs_.arity), to_hex(rules_.out, got));
}

template class Reference<uint32_t>;
template class Reference<uint64_t>;

}  // namespace lastbit
