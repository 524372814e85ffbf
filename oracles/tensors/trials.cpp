#include "oracles/tensors/trials.h"

#include <cmath>

#include "oracles/formats/rounding.h"
#include "oracles/formats/text.h"
#include "oracles/support/mix.h"

namespace lastbit {
namespace {

constexpr std::array<size_t, 8> edge_sides{1, 7, 15, 17, 31, 33, 63, 65};
constexpr uint64_t nan_places = 6;

double two_to(int exponent) { return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52); }

// Toward zero, to a value of the format within the normal range.
double cut(const Format& format, double value) {
  const double kept = std::bit_cast<double>(std::bit_cast<Bits>(value) & ~Bits{0} << (53 - format.precision));
  return std::abs(kept) < two_to(format.emin()) ? 0 : kept;
}

class Filler {
 public:
  Filler(const TensorTrial& trial, size_t node)
      : trial_(trial),
        node_(trial.program->graph.nodes[node]),
        op_(*find_tensor_op(trial.program->graph.nodes.back().op)),
        number_(node),
        logits_(op_.name.ends_with("softmax")) {
    const Dims& dims = node_.dims;
    const size_t side =
        op_.form == TensorOp::Form::along_axis ? summed_side(op_, dims, trial.mode.axis) : dims.size() - 1;
    length_ = op_.form == TensorOp::Form::list ? trial.program->terms : dims[side];
    inner_ = size_of(std::span(dims).subspan(side + 1));
  }

  // `noise` is from -1 to 1.
  [[nodiscard]] double at(size_t index, uint64_t key, double noise) const {
    const Format& format = *node_.format;
    const bool list = op_.form == TensorOp::Form::list;
    const bool aimed = list || number_ == (op_.linear ? 0 : op_.operands - 1);
    const size_t term = list ? number_ : index / inner_ % length_;
    const double plain = logits_ ? 8 * noise : noise;
    switch (trial_.family) {
      case TrialFamily::wide: return noise * two_to(static_cast<int>(mix(key + index) % 10) - 6);
      case TrialFamily::positive: return std::abs(plain);
      case TrialFamily::constant:
        return aimed ? std::array{0.1, op_.linear ? 1.5 : 1234.0}[trial_.number] : op_.linear ? 1 : plain;
      case TrialFamily::long_rows: return aimed || op_.linear ? 1 : plain;
      case TrialFamily::cancelling: {
        // Each large term meets its negative half a row later, among small ones.
        const size_t half = std::max<size_t>(length_ / 2, 1);
        const uint64_t pair = mix(trial_.mode.seed, (list ? index * length_ : index - term * inner_) +
                                                        term % half * (list ? 1 : inner_));
        const double large = static_cast<double>(pair % 255 + 1) * (term < half ? 1 : -1);
        return !aimed ? 1 : pair % 8 != 0 && term < 2 * half ? large : std::round(128 * noise) / 1024;
      }
      case TrialFamily::offset:
        return aimed ? two_to(op_.linear ? 3 : std::min(format.precision - 4, 13)) + noise : plain;
      case TrialFamily::huge:
        if (logits_) return std::array{100.0, -100.0, 1e4}[trial_.number] + plain;
        return !aimed ? 1
               : term >= length_ / 2 * 2
                   ? 0
                   : (term < length_ / 2 ? 1 : -1) * two_to(std::min(format.emax(), 900));
      default: return plain;
    }
  }

  // At the ends of the tensor and of its first rows, where a loop that runs on will meet it.
  void place_nan(std::vector<double>& values) const {
    const size_t place = trial_.number % nan_places;
    const size_t row = node_.dims.back();
    if (trial_.family != TrialFamily::nan ||
        number_ != (place < 4 ? 0 : trial_.program->graph.nodes.size() - 2))
      return;
    const std::array<size_t, nan_places> places{
        0,       row - 1,
        row,     values.size() - 1,
        row + 1, below(values.size(), mix(trial_.mode.seed, trial_.number))};
    values[std::min(places[place], values.size() - 1)] = std::numeric_limits<double>::quiet_NaN();
  }

 private:
  const TensorTrial& trial_;
  const Node& node_;
  const TensorOp& op_;
  size_t number_;
  bool logits_;
  size_t length_;
  size_t inner_;
};

}  // namespace

size_t summed_side(const TensorOp& op, const Dims& shape, int axis) {
  if (op.form == TensorOp::Form::product) return shape.size() - 2;
  if (op.form != TensorOp::Form::along_axis) return op.form == TensorOp::Form::list ? 0 : 3;
  const size_t own = axis_in(shape, axis);
  return !op.name.starts_with("batch_norm") ? own : own == 0 ? shape.size() - 1 : 0;
}

// A list keeps its length, and a filter its side.
Dims resized(const TensorOp& op, const TensorMode& mode, size_t length, size_t others) {
  Dims dims = dims_of(mode);
  const size_t summed = summed_side(op, dims, mode.axis);
  for (size_t side = op.form == TensorOp::Form::list ? 1 : 0; side < std::min<size_t>(dims.size(), 5);
       ++side) {
    const bool near_rows = side + 2 >= dims.size() || op.form == TensorOp::Form::product;
    const size_t wanted = side == summed ? length : near_rows ? others : std::min<size_t>(others, 3);
    dims[side] =
        side == summed || near_rows ? (wanted + mode.multiple - 1) / mode.multiple * mode.multiple : wanted;
  }
  return dims;
}

BitRange TensorTrial::indices() const {
  const Bits first = index_format.binade_start(static_cast<uint32_t>(family)) | number << trial_shift;
  return {first, first + size_of(program->steps[program->result].dims) - 1};
}

std::string TensorTrial::shapes() const {
  std::string text;
  for (const Node& node : program->graph.nodes) {
    if (node.op.empty())
      text += (text.empty() ? "" : " and ") + (node.dims.empty() ? "a scalar" : dims_text(node.dims));
  }
  return text;
}

std::vector<double> TensorTrial::values(size_t node) const {
  const Node& input = program->graph.nodes[node];
  const Format& format = *input.format;
  std::vector<double> values(size_of(input.dims));
  if (input.values == "identity") {
    const size_t side = input.dims.empty() ? 1 : input.dims.back();
    for (size_t row = 0; row < values.size() / side; ++row) values[row * side + row % side] = 1;
    return values;
  }
  const bool own_range = input.values.contains(':');
  if (!input.values.empty() && !own_range)
    return std::vector(values.size(), format.to_double(parse_value(format, input.values)));

  const ValueRange range = own_range ? ValueRange::parse(format, input.values)
                                     : ValueRange{round_to(format, mode.low), round_to(format, mode.high)};
  const bool ranged = own_range || mode.ranged;
  const double largest = format.to_double(format.largest());
  const double low = ranged ? std::max(format.to_double(range.low), -largest) : -largest;
  const double high = ranged ? std::min(format.to_double(range.high), largest) : largest;
  const bool spread = ranged && (family == TrialFamily::uniform || family == TrialFamily::edge) &&
                      high / 2 - low / 2 < largest / 4;
  const auto filler = own_range ? nullptr : std::make_unique<Filler>(*this, node);
  const uint64_t key = mix(mix(mode.seed, indices().first), node);
  for (size_t i = 0; i < values.size(); ++i) {
    const double noise = static_cast<double>(static_cast<int64_t>(mix(key - i)) >> 11) * 0x1p-52;
    const double value =
        spread || own_range ? (low / 2 + high / 2) + noise * (high / 2 - low / 2) : filler->at(i, key, noise);
    values[i] = std::clamp(cut(format, value), low, high);
  }
  if (filler) filler->place_nan(values);
  return values;
}

std::vector<TensorTrial> trials_of(std::string_view name, Signature formats, const TensorMode& mode) {
  const TensorOp* op = find_tensor_op(name);
  const Dims shape = dims_of(mode);
  const auto program_for = [&](const Dims& dims) {
    return std::make_shared<const Program>(op != nullptr ? Graph::of_op(*op, formats, dims, mode)
                                                         : Graph::parse(name));
  };
  std::vector<TensorTrial> trials;
  const auto add = [&](TrialFamily family, uint64_t count, const std::shared_ptr<const Program>& program) {
    for (uint64_t i = 0; i < count; ++i)
      trials.push_back({family,
                        !trials.empty() && trials.back().family == family ? trials.back().number + 1 : 0,
                        program, mode});
  };
  const std::shared_ptr<const Program> own = program_for(shape);
  // Enough for some thousands of outputs, if their terms are few.
  const size_t outputs = size_of(own->steps[own->result].dims);
  add(TrialFamily::uniform,
      op == nullptr ? 1
                    : std::clamp<size_t>(std::min(4096 / outputs, (1 << 17) / outputs / own->terms), 1, 64),
      own);
  if (op == nullptr || mode.only_uniform) return trials;

  const auto sized = [&](size_t length, size_t others) {
    return program_for(resized(*op, mode, length, others));
  };
  add(TrialFamily::wide, 1, own);
  add(TrialFamily::positive, 1, own);
  add(TrialFamily::constant, 2, own);
  add(TrialFamily::long_rows, 1, sized(long_length, 2));
  add(TrialFamily::cancelling, 1, own);
  add(TrialFamily::offset, 1, own);
  if (!op->normalises()) add(TrialFamily::huge, op->name.ends_with("softmax") ? 3 : 1, own);
  for (size_t i = 0; i < edge_sides.size(); ++i)
    add(TrialFamily::edge, 1, sized(edge_sides[i], edge_sides[(i + 3) % 5]));
  if (mode.ranged) return trials;
  for (const auto& program : {own, sized(33, 3), sized(7, 5)}) add(TrialFamily::nan, nan_places, program);
  return trials;
}

Bits bits_of(const Format& format, double value) {
  if (std::isnan(value)) return format.quiet_nan();
  const Bits sign = std::signbit(value) ? format.sign_bit() : 0;
  const double size = std::abs(value);
  const double smallest_normal = two_to(format.emin());
  const auto fields = [&](double normal) {
    return (std::bit_cast<Bits>(normal) - (static_cast<Bits>(1023 - format.bias) << 52)) >>
           (52 - format.fraction_bits());
  };
  if (std::isinf(size)) return sign | format.infinity();
  return sign |
         (size >= smallest_normal ? fields(size) : fields(size + smallest_normal) - format.min_normal());
}

}  // namespace lastbit
