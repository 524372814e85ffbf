#include "oracles/reference/reference.h"

#include <algorithm>

#include "oracles/formats/text.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

bool is_exact_in_doubles(const Expr& expr) {
  if (expr->kind == Expr::Kind::divide) return false;
  if (expr->kind == Expr::Kind::call && !rounds_to_integer(expr->primitive.family)) return false;
  return std::ranges::all_of(expr->operands, is_exact_in_doubles);
}

// The models compute in doubles, and need some 20 bits beyond the output's.
bool has_models(const Exact& exact) {
  const auto [in, out] = exact.formats();
  return exact.rounding() == Rounding::nearest && in->width <= 32 &&
         (out->width <= 32 || is_exact_in_doubles(exact.op().expr));
}

}  // namespace

template <class Word>
Reference<Word>::Reference(const Exact& exact, Oracle oracle)
    : exact_(exact), use_models_(oracle == Oracle::fast && has_models(exact)) {}

template <class Word>
Model& Reference<Word>::model_of(uint32_t binade) {
  if (!model_ || binade != model_binade_) {
    model_.reset();
    model_ = make_model(exact_, binade);
    model_binade_ = binade;
    grid_ = Grid::of_binade(*exact_.formats().in, binade);
  }
  return *model_;
}

template <class Word>
void Reference<Word>::load(const InputBlock& inputs) {
  inputs_ = inputs;
  has_track_ = has_answers_ = has_estimates_ = has_bounds_ = false;
  block_.outline.reset();
  if (!use_models_) {
    for (uint32_t lane = 0; lane < inputs.count; ++lane) settle(lane);
    has_answers_ = has_bounds_ = true;
    return;
  }

  const Format& in = *exact_.formats().in;
  const bool one_run = inputs.listed == nullptr && inputs.count == block_size &&
                       in.fraction(inputs.first) + block_size <= in.min_normal();
  has_track_ = one_run && find_track();
  if (has_track_) {
    block_.outline = track_.outline;
    if (!track_.flat) follow_curve();
    return;
  }
  enclose();
  if (one_run && sizeof(Word) == 4 && in.is_finite(inputs.first) && model_->gives_plain_values())
    round_values();
  if (!block_.outline) add_bounds();
}

template <class Word>
bool Reference<Word>::find_track() {
  const auto [in, out] = exact_.formats();
  const auto first = static_cast<uint32_t>(in->fraction(inputs_.first));
  static const Piece not_a_number{.count = UINT32_MAX, .constant = std::numeric_limits<double>::quiet_NaN()};
  const Piece* piece = in->is_nan(inputs_.first) ? &not_a_number : nullptr;
  if (in->is_finite(inputs_.first)) piece = model_of(in->binade(inputs_.first)).piece_at(first);
  return piece != nullptr && first + block_size <= piece->end() &&
         make_track(*piece, grid_, first, *out, track_);
}

template <class Word>
void Reference<Word>::follow_curve() {
  doubts_.clear();
  const double largest = rounding_.follow_curve(track_, block_, doubts_);
  block_.outline->low = std::max(block_.outline->low, -largest);
  block_.outline->high = std::min(block_.outline->high, largest);
  settle_near_ties();
}

template <class Word>
void Reference<Word>::enclose() {
  const Format& in = *exact_.formats().in;
  for (uint32_t lane = 0, length = 1; lane < inputs_.count; lane += length, length = 1) {
    const Bits input = inputs_[lane];
    if (!in.is_finite(input)) {
      enclosures_.lead[lane] = in.is_nan(input) ? std::numeric_limits<double>::quiet_NaN() : 1;
      enclosures_.low[lane] = -no_bound;
      enclosures_.high[lane] = no_bound;
      continue;
    }
    const auto index = static_cast<uint32_t>(in.fraction(input));
    const uint32_t room = std::min(inputs_.count - lane, static_cast<uint32_t>(in.min_normal()) - index);
    if (inputs_.listed == nullptr) length = room;
    while (length < room && inputs_[lane + length] == input + length) ++length;
    model_of(in.binade(input)).enclose(index, length, enclosures_.view() + lane);
  }
}

template <class Word>
void Reference<Word>::round_values() {
  doubts_.clear();
  block_.outline = rounding_.round_values(*exact_.formats().out, enclosures_, block_, doubts_);
  if (block_.outline) settle_near_ties();
}

template <class Word>
void Reference<Word>::settle(uint32_t lane) {
  ++settled_;
  const Answer answer = exact_.answer(inputs_[lane]);
  block_.want[lane] = static_cast<Word>(answer.want);
  block_.low[lane] = answer.low;
  block_.high[lane] = answer.high;
}

template <class Word>
void Reference<Word>::settle_near_ties() {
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
  const Format& out = *exact_.formats().out;
  if (has_track_) {
    add_answers();
    return rounding_.bound_curve(out, track_, block_);
  }
  doubts_.clear();
  rounding_.round_enclosures(out, enclosures_, inputs_.count, block_, doubts_);
  for (const uint32_t lane : doubts_) {
    if (lane < inputs_.count) settle(lane);
  }
  has_answers_ = true;
}

template <class Word>
Ulps Reference<Word>::error(Bits input, Bits got) {
  ++settled_;
  if (const std::optional<Ulps> error = exact_.error(input, got)) return *error;
  throw Error("the judge and MPFR disagree on whether {}({}) = {} has an error in ulp; please report this",
              exact_.op().name, to_hex(*exact_.formats().in, input), to_hex(*exact_.formats().out, got));
}

template class Reference<uint32_t>;
template class Reference<uint64_t>;

}  // namespace lastbit
