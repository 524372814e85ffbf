#include "harness/causes/trial.h"

#include <bit>

namespace lastbit {
namespace {

// In the order of Rounding.
constexpr std::array by_rounding{Cause::rounds_to_nearest, Cause::truncation, Cause::rounds_up,
                                 Cause::rounds_down};
constexpr std::array usual_formats{"f64", "f32", "f16", "bf16"};
// A kernel that narrows its input may be this many steps off besides.
constexpr uint64_t slack_steps = 4;

const Format& format_with(uint32_t precision) {
  return find_format(*std::ranges::find(usual_formats, precision, [](const char* name) {
    return static_cast<uint32_t>(find_format(name).precision);
  }));
}

}  // namespace

// Of any op, format and mode, for the block in hand.
struct Trial::Answers {
  std::unique_ptr<Reference<uint32_t>> narrow;
  std::unique_ptr<Reference<uint64_t>> wide;
  bool loaded = false;
  Predictions want;
  std::vector<double> ties;   // The offset where it is exactly a half.
  std::vector<double> reach;  // A bound on its size.

  template <class Word>
  void load(Reference<Word>& reference, const InputBlock& inputs) {
    reference.load(inputs);
    reference.add_bounds();
    const ReferenceBlock<Word>& block = reference.block();
    want.assign(inputs.count, std::nullopt);
    ties.assign(inputs.count, 0);
    reach.resize(inputs.count);
    for (uint32_t lane = 0; lane < inputs.count; ++lane) {
      if (block.standing_of(lane) == Standing::judged) want[lane] = block.want[lane];
      reach[lane] = std::max(-block.low[lane], block.high[lane]);
      if (std::abs(block.low[lane]) == 0.5 && block.low[lane] == block.high[lane])
        ties[lane] = block.low[lane];
    }
  }
};

Trial::Trial(const Exact& exact, Oracle oracle) : exact_(exact), oracle_(oracle) {}
Trial::~Trial() = default;

std::vector<Explanation> Trial::candidates() const {
  const auto [in, out] = exact_.formats();
  const bool copies = exact_.expr()->kind == Expr::Kind::variable;
  std::vector<Explanation> all;
  for (const Rounding rounding : {Rounding::zero, Rounding::nearest, Rounding::up, Rounding::down}) {
    if (rounding != exact_.rounding()) all.push_back({by_rounding[std::to_underlying(rounding)]});
  }
  if (exact_.op().name == "round") all.push_back({Cause::ties_to_even});
  if (exact_.rounding() == Rounding::nearest) all.push_back({Cause::ties_away});
  for (const char* name : usual_formats) {
    const Format& other = find_format(name);
    const auto bits = static_cast<uint32_t>(other.precision);
    const bool narrower = other.precision < (in->is_integer() ? in->width : in->precision);
    if (!out->is_integer() && other.precision > out->precision && (narrower || !copies))
      all.push_back({Cause::double_rounding, bits});
    if (narrower && !copies) all.push_back({Cause::low_precision_input, bits});
  }
  if (!out->is_integer())
    all.insert(all.end(), {{Cause::value_as_bits}, {Cause::bits_as_value}, {Cause::low_precision}});
  return all;
}

std::vector<Explanation> Trial::suspects(const Exact& exact, const Tally& tally, bool of_all_inputs) {
  std::map<Input, Bits> wrong;
  for (const auto& [key, peak] : tally.peaks) {
    const Example& seen = peak.example;
    if (seen.got != seen.want && seen.layout == Layout() && (wrong.size() < 4 || mix(key.cell) % 16 == 0) &&
        wrong.size() < 24)
      wrong[seen.input] = seen.got;
  }
  const bool any_wrong =
      std::ranges::any_of(tally.slices, [](const auto& entry) { return entry.second.misrounded > 0; }) &&
      std::ranges::any_of(tally.peaks, [](const auto& entry) {
        return entry.first.kind != Stratum::flushed && entry.second.steps > 0;
      });
  const bool any_other = std::ranges::any_of(
      tally.slices, [](const auto& entry) { return entry.second.misrounded + entry.second.excused > 0; });
  Trial trial(exact, Oracle::mpfr);
  std::vector<Explanation> candidates =
      (of_all_inputs ? any_wrong : any_other) ? trial.candidates() : std::vector<Explanation>();
  if (wrong.empty()) return candidates;
  std::vector<Input> inputs;
  std::vector<Bits> got;
  for (const auto& [input, result] : wrong) inputs.push_back(input), got.push_back(result);
  trial.load(InputBlock::of(inputs, exact.op().arity));
  trial.test(got, candidates);
  for (Explanation& candidate : candidates) candidate.inputs = candidate.explained = 0;
  return candidates;
}

void Trial::load(const InputBlock& inputs) {
  inputs_ = inputs;
  predictions_.clear();
  for (auto& [key, answers] : answers_) answers->loaded = false;
}

const Trial::Answers& Trial::answers(const Exact& exact, const InputBlock& inputs) {
  std::unique_ptr<Answers>& known =
      answers_[exact.op().name + "/" + exact.formats().name() + exact.mode().suffix()];
  if (!known) {
    known = std::make_unique<Answers>();
    if (exact.formats().out->width > 32) known->wide = std::make_unique<Reference<uint64_t>>(exact, oracle_);
    if (!known->wide) known->narrow = std::make_unique<Reference<uint32_t>>(exact, oracle_);
  }
  if (!std::exchange(known->loaded, true))
    known->wide ? known->load(*known->wide, inputs) : known->load(*known->narrow, inputs);
  return *known;
}

Trial::Predictions Trial::break_ties_away() {
  const Format& out = *exact_.formats().out;
  const Answers& right = answers(exact_, inputs_);
  Predictions moved = right.want;
  for (uint32_t lane = 0; lane < inputs_.count; ++lane) {
    // An integer's offset is upward, and any other's outward.
    const bool downward = out.is_integer() && exact_.formats().in->is_negative(inputs_.x()[lane]);
    if (moved[lane] && right.ties[lane] == (downward ? -0.5 : 0.5))
      moved[lane] = (*moved[lane] + (downward ? ~Bits{0} : 1)) & out.all_bits();
  }
  return moved;
}

// A first rounding to a format that holds all of the output's can matter only beside a tie, which spares the
// rest a second reference.
Trial::Predictions Trial::round_twice(const Format& between) {
  const auto [in, out] = exact_.formats();
  const Answers& right = answers(exact_, inputs_);
  const bool holds_all = between.emin() <= out->emin() && between.emax() > out->emax();
  const double near_tie = holds_all && exact_.rounding() == Rounding::nearest
                              ? 0.5 - std::ldexp(1.0, out->precision - between.precision)
                              : -1;
  std::vector<uint32_t> lanes;
  std::vector<Input> inputs;
  for (uint32_t lane = 0; lane < inputs_.count; ++lane) {
    if (!right.want[lane] || right.reach[lane] >= near_tie)
      lanes.push_back(lane), inputs.push_back(inputs_[lane]);
  }
  Predictions twice = right.want;
  if (lanes.empty()) return twice;
  const Predictions& first =
      answers({exact_.op(), {in, &between}, {exact_.mode().rounding}}, InputBlock::of(inputs, inputs_.arity))
          .want;
  for (size_t i = 0; i < lanes.size(); ++i)
    twice[lanes[i]] = first[i]
                          ? std::optional(round_to(*out, to_real(between, *first[i]), 0, exact_.mode()).bits)
                          : std::nullopt;
  return twice;
}

uint64_t Trial::settled() const {
  uint64_t count = 0;
  for (const auto& [key, known] : answers_)
    count += known->wide ? known->wide->settled() : known->narrow->settled();
  return count;
}

Trial::Predictions Trial::predict(const Explanation& model) {
  const Signature formats = exact_.formats();
  const Format& out = *formats.out;
  Mode mode = exact_.mode();
  const auto each = [](Predictions values, auto change) {
    for (std::optional<Bits>& value : values) value = value ? change(*value) : value;
    return values;
  };
  switch (model.kind) {
    case Cause::ties_to_even: return answers({find_op("rint"), formats}, inputs_).want;
    case Cause::ties_away:
      return exact_.op().name == "rint" ? answers({find_op("round"), formats}, inputs_).want
                                        : break_ties_away();
    case Cause::double_rounding: return round_twice(format_with(model.bits));
    case Cause::low_precision_input: {
      const Format& narrow = format_with(model.bits);
      std::vector<Input> narrowed(inputs_.count);
      for (uint32_t lane = 0; lane < inputs_.count; ++lane) {
        for (size_t i = 0; i < inputs_.arity; ++i)
          narrowed[lane][i] =
              round_to(narrow, to_real(*formats.in, inputs_[lane][i]), 0, {mode.rounding}).bits;
      }
      return answers({exact_.op(), {&narrow, &out}, mode}, InputBlock::of(narrowed, inputs_.arity)).want;
    }
    case Cause::value_as_bits:
      // C defines the conversion only where the integer can hold the value.
      return each(answers(exact_, inputs_).want, [&](Bits want) {
        const double value = out.to_double(want);
        return value > -1 && value < std::ldexp(1.0, out.stored_width())
                   ? std::optional(out.decode(static_cast<Bits>(value)))
                   : std::nullopt;
      });
    case Cause::bits_as_value:
      return each(answers(exact_, inputs_).want, [&](Bits want) {
        return std::optional(round_to(out, static_cast<double>(out.encode(want))));
      });
    default:
      mode.rounding = static_cast<Rounding>(std::ranges::find(by_rounding, model.kind) - by_rounding.begin());
      return answers({exact_.op(), formats, mode}, inputs_).want;
  }
}

const Trial::Predictions& Trial::predictions(const Explanation& model) {
  const auto known = predictions_.find({model.kind, model.bits});
  return known != predictions_.end() ? known->second
                                     : predictions_[{model.kind, model.bits}] = predict(model);
}

bool Trial::reproduces(Explanation& model, std::span<const Bits> got) {
  const auto [in, out] = exact_.formats();
  const Predictions& right = answers(exact_, inputs_).want;
  const Predictions& predicted = model.kind == Cause::low_precision ? right : predictions(model);
  const uint64_t slack = model.kind == Cause::low_precision_input ? slack_steps : 0;
  for (uint32_t lane = 0; lane < inputs_.count; ++lane) {
    if (!right[lane] || !predicted[lane] || !out->is_finite(*right[lane]) || !out->is_finite(got[lane]))
      continue;
    const bool flushed = out->magnitude(got[lane]) == 0 &&
                         (out->is_subnormal(*right[lane]) || inputs_[lane].any(*in, &Format::is_subnormal));
    if (model.kind == Cause::low_precision) {
      const Bits significand = out->significand(got[lane]);
      if (significand != 0)
        model.bits = std::max(
            model.bits, static_cast<uint32_t>(std::bit_width(significand >> std::countr_zero(significand))));
      if (static_cast<int>(model.bits) > out->precision - 2) return false;
    } else if (out->is_nan(*predicted[lane]) || out->steps_between(got[lane], *predicted[lane]) > slack) {
      if (flushed) continue;
      return false;
    }
    ++model.inputs;
    model.explained += out->steps_between(got[lane], *right[lane]) > slack &&
                               !(flushed && model.kind == Cause::low_precision)
                           ? 1
                           : 0;
  }
  return true;
}

void Trial::test(std::span<const Bits> got, std::vector<Explanation>& candidates) {
  std::vector<Explanation> standing;
  for (Explanation candidate : candidates) {
    if (reproduces(candidate, got)) standing.push_back(candidate);
  }
  candidates = std::move(standing);
}

void Trial::conclude(const Exact& exact, Tally& tally) {
  if (tally.causes.empty() || exact.op().of_tensors) return;
  const std::vector<Explanation> fitting = suspects(exact, tally);
  std::vector<Explanation> candidates;
  for (Explanation model : tally.causes) {
    const auto fit = std::ranges::find_if(fitting, [&](const Explanation& other) {
      return other.kind == model.kind && (other.bits == model.bits || model.kind == Cause::low_precision);
    });
    if (fit == fitting.end()) continue;
    model.bits = std::max(model.bits, fit->bits);
    candidates.push_back(model);
  }
  // A few short results may be chance, and a constant has no precision to speak of.
  std::erase_if(candidates, [](const Explanation& model) {
    return model.explained == 0 ||
           (model.kind == Cause::low_precision && (model.explained < 16 || model.bits < 3));
  });
  if (candidates.size() > 1) candidates.resize(1);
  tally.causes = candidates;
}

}  // namespace lastbit
