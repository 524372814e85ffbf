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
  if (use_models_ && load_track(inputs)) return;
  block_.uniform.reset();
  block_.detail = ReferenceBlock<Word>::Detail::bounds;
  if (use_models_) return load_enclosures(inputs);
  for (uint32_t lane = 0; lane < inputs.count; ++lane) settle(inputs, lane);
}

template <class Word>
bool Reference<Word>::load_track(const InputBlock& inputs) {
  const auto [in, out] = exact_.formats();
  const auto first = static_cast<uint32_t>(in->fraction(inputs.first));
  if (inputs.listed != nullptr || inputs.count < block_size || first + block_size > in->min_normal())
    return false;

  static const Piece not_a_number{.constant = std::numeric_limits<double>::quiet_NaN()};
  const Piece* piece = &not_a_number;
  if (!in->is_nan(inputs.first)) {
    piece = in->is_finite(inputs.first) ? model_of(in->binade(inputs.first)).piece_at(first) : nullptr;
    if (piece == nullptr || first + block_size > piece->end()) return false;
  }
  const std::optional<Track> track = make_track(*piece, grid_, first, *out);
  if (!track) return false;

  track_ = *track;
  block_.uniform = track_.uniform;
  block_.estimate_low = track_.error_low;
  block_.estimate_high = track_.error_high;
  if (track_.flat) {
    rounding_.follow_line(track_, block_.want.data());
    block_.detail = ReferenceBlock<Word>::Detail::answers;
    return true;
  }

  const double largest = rounding_.follow_curve(track_, block_.want.data(), block_.estimate.data());
  block_.detail = ReferenceBlock<Word>::Detail::estimates;
  const double error = std::max(-track_.error_low, track_.error_high);
  const double margin = error == 0 ? 0 : error + 0x1p-52;
  block_.uniform->high = std::min(largest + margin, 0.5);
  block_.uniform->low = -block_.uniform->high;
  if (error == 0 || largest < 0.5 - margin) return true;

  doubts_.clear();
  rounding_.find_near_ties(block_.estimate.data(), 0.5 - margin, doubts_);
  for (const uint32_t lane : doubts_) {
    const Word guess = block_.want[lane];
    settle(inputs, lane);
    block_.estimate[lane] +=
        static_cast<double>(static_cast<std::make_signed_t<Word>>(guess - block_.want[lane]));
  }
  return true;
}

template <class Word>
void Reference<Word>::load_enclosures(const InputBlock& inputs) {
  const Format& in = *exact_.formats().in;
  for (uint32_t lane = 0, length = 1; lane < inputs.count; lane += length, length = 1) {
    const Bits input = inputs[lane];
    if (!in.is_finite(input)) {
      enclosures_.lead[lane] = in.is_nan(input) ? std::numeric_limits<double>::quiet_NaN() : 1;
      enclosures_.low[lane] = -no_bound;
      enclosures_.high[lane] = no_bound;
      continue;
    }
    const auto index = static_cast<uint32_t>(in.fraction(input));
    const uint32_t room = std::min(inputs.count - lane, static_cast<uint32_t>(in.min_normal()) - index);
    if (inputs.listed == nullptr) length = room;
    while (length < room && inputs[lane + length] == input + length) ++length;
    model_of(in.binade(input)).enclose(index, length, enclosures_.view() + lane);
  }
  doubts_.clear();
  rounding_.round_enclosures(*exact_.formats().out, enclosures_, inputs.count, block_, doubts_);
  for (const uint32_t lane : doubts_) {
    if (lane < inputs.count) settle(inputs, lane);
  }
}

template <class Word>
void Reference<Word>::settle(const InputBlock& inputs, uint32_t lane) {
  ++settled_;
  const Answer answer = exact_.answer(inputs[lane]);
  block_.want[lane] = static_cast<Word>(answer.want);
  block_.low[lane] = answer.low;
  block_.high[lane] = answer.high;
}

template <class Word>
void Reference<Word>::add_estimates() {
  if (block_.detail != ReferenceBlock<Word>::Detail::answers) return;
  rounding_.follow_curve(track_, block_.want.data(), block_.estimate.data());
  block_.detail = ReferenceBlock<Word>::Detail::estimates;
}

template <class Word>
void Reference<Word>::add_bounds() {
  if (block_.detail == ReferenceBlock<Word>::Detail::bounds) return;
  add_estimates();
  rounding_.widen_estimates(block_);
  block_.detail = ReferenceBlock<Word>::Detail::bounds;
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
