#include "oracles/lanes/lane_model.h"

#include <numbers>

#include "oracles/models/periodic.h"
#include "oracles/models/taylor.h"

namespace lastbit {
namespace {

using Kind = Expr::Kind;

bool is_known(const Balls& balls, uint32_t i) {
  return balls.radius[i] < unbounded || std::isnan(balls.high[i]);
}

void set(Balls& balls, uint32_t i, double high, double low, double radius) {
  std::tie(balls.high[i], balls.low[i], balls.radius[i]) = std::tuple(high, low, radius);
}

void copy_lane(const Balls& from, Balls& to, uint32_t i) {
  set(to, i, from.high[i], from.low[i], from.radius[i]);
}

Expr size_of(const Expr& a) { return by_sign(a, -a, a); }

bool needs_table(const Expr::Node& node) {
  const Family family = node.primitive.family;
  return node.kind == Kind::call && family <= Family::angle && family != Family::square_root &&
         node.primitive.name != "rsqrt";
}

}  // namespace

LaneModel::LaneModel(const Exact& exact, bool of_blocks)
    : exact_(exact), accuracy_(exact.formats().out->width > 32 ? for_double_doubles : for_doubles) {
  const Expr& expr = exact.expr();
  const bool periodic = expr.has([](const Expr::Node& node) { return is_periodic(node.primitive.family); });
  if (of_blocks && exact.op().arity == 1 && expr.has(needs_table))
    whole_ = &tables_.emplace_back(expr, accuracy_, exact.formats().out);
  if (periodic) whole_reach_ = AngleReduction::least_reduced;
  signs_zero_sums_ = whole_ == nullptr && exact.op().written && exact.zero_sums_are_negative();
  if (whole_ == nullptr || periodic || exact.op().written)
    result_ = &compile(signs_zero_sums_ ? -(-expr[0] - expr[1]) : expr, of_blocks);
}

uint64_t LaneModel::fits() const {
  uint64_t count = 0;
  for (const Table& table : tables_) count += table.fits();
  return count;
}

template <class Function, class... Operands>
const Balls& LaneModel::step(Function function, const Operands&... operands) {
  Balls& out = buffers_.emplace_back();
  steps_.emplace_back([this, function, &out, &operands...]() mutable { function(operands..., out, count_); });
  return out;
}

const Balls& LaneModel::look_up(std::string_view primitive, const Balls& argument) {
  Table& table = tables_.emplace_back(call(primitive, Expr::variable(0)), accuracy_);
  return step([&table](const Balls& in, Balls& out, uint32_t count) { table.evaluate(in, out, count); },
              argument);
}

const Balls& LaneModel::compile(const Expr& expr, bool last) {
  const auto known =
      std::ranges::find(compiled_, expr, [](const auto& entry) -> const Expr& { return entry.first; });
  if (known != compiled_.end()) return *known->second;
  const Balls& result = compile_anew(expr, last);
  compiled_.emplace_back(expr, &result);
  return result;
}

const Balls& LaneModel::compile_anew(const Expr& expr, bool last) {
  if (expr->kind == Kind::variable) return arguments_[expr->variable];
  if (expr.is_constant()) return compile_constant(expr);
  if (expr->kind == Kind::call) return compile_call(expr, last);
  const Balls& a = compile(expr[0]);
  if (expr == size_of(expr[0])) return step(arithmetic_.magnitude, a);
  if (expr->kind == Kind::multiply && expr[1] == -1.0) return step(arithmetic_.negate, a);
  const Balls& b = compile(expr[1]);
  if (expr->kind == Kind::by_sign) return step(arithmetic_.by_sign, a, b, compile(expr[2]));
  return step(expr->kind == Kind::add        ? arithmetic_.add
              : expr->kind == Kind::multiply ? arithmetic_.multiply
                                             : arithmetic_.divide,
              a, b);
}

const Balls& LaneModel::compile_constant(const Expr& expr) {
  const Interval value = lastbit::enclose(expr, {}, 256);
  const double high = mpfr_get_d(value.low.value, MPFR_RNDN);
  const Interval rest = subtract(value, Interval::point(high), 256);
  const double low = mpfr_get_d(rest.low.value, MPFR_RNDN);
  const Interval error = subtract(rest, Interval::point(low), 256);
  const double radius =
      std::max(-mpfr_get_d(error.low.value, MPFR_RNDD), mpfr_get_d(error.high.value, MPFR_RNDU));
  const bool known = error.known && std::abs(high) <= most_modelled &&
                     (std::abs(high) >= least_modelled || radius + std::abs(high) == 0);
  Balls& out = buffers_.emplace_back();
  for (uint32_t i = 0; i < chunk_size; ++i)
    known ? set(out, i, high, low, std::abs(radius)) : set(out, i, 1, 0, unbounded);
  return out;
}

const Balls& LaneModel::compile_call(const Expr& expr, bool last) {
  const Family family = expr->primitive.family;
  const auto with_family = [family](auto function) {
    return [family, function](auto&&... arguments) { function(family, arguments...); };
  };
  if (is_periodic(family)) return compile_periodic(expr);
  if (rounds_to_integer(family)) return step(with_family(arithmetic_.whole), compile(expr[0]));
  if (family == Family::square_root) return step(arithmetic_.square_root, compile(expr[0]));
  if (expr.calls("rsqrt")) return compile(1.0 / call("sqrt", expr[0]));
  if (!takes_two(family)) return look_up(expr->primitive.name, compile(expr[0]));

  const Expr& a = expr[0];
  const Expr& b = expr[1];
  if (family == Family::power) return compile_power(a, b, last);
  if (family == Family::hypotenuse) return compile_hypotenuse(a, b);

  if (family == Family::fdim) return compile(by_sign(a - b, 0.0, a - b));
  if (family == Family::angle) {
    const Expr acute = call("atan", size_of(a) / size_of(b));
    return compile(call(*find_primitive("copysign"), {by_sign(b, Expr::pi() - acute, acute), a}));
  }
  const Balls& left = compile(a);
  const Balls& right = compile(b);
  if (family == Family::fmod || family == Family::remainder)
    return step(with_family(reduce_modulo), left, right);
  if (family != Family::copysign || b->kind == Kind::variable)
    return step(with_family(arithmetic_.choose), left, right);
  // A computed NaN has no sign that we know.
  return step(
      [this](const Balls& x, const Balls& y, Balls& out, uint32_t count) {
        arithmetic_.choose(Family::copysign, x, y, out, count);
        for (uint32_t i = 0; i < count; ++i) {
          if (std::isnan(y.high[i]) && !std::isnan(x.high[i])) set(out, i, 1, 0, unbounded);
        }
      },
      left, right);
}

const Balls& LaneModel::compile_periodic(const Expr& expr) {
  const Primitive primitive = expr->primitive;
  const Balls& angles = compile(expr[0]);
  Balls& small = buffers_.emplace_back();
  Balls& reduced = buffers_.emplace_back();
  Balls& spare = buffers_.emplace_back();
  Table& direct = tables_.emplace_back(call(primitive, {Expr::variable(0)}), accuracy_);
  Table& turned = tables_.emplace_back(
      call(std::string(primitive.name.substr(0, 3)) + "pi", Expr::variable(0)), accuracy_);
  const Format& format = *exact_.formats().in;
  // A ball cannot hold the poles of tanpi.
  const bool may_rotate =
      has_periodic_model(expr) && !expr.calls("tanpi") && format.width == 32 && accuracy_ == for_doubles;

  return step(
      [&, this, expr, may_rotate, reduction = AngleReduction(primitive.half_turns),
       model = std::shared_ptr<Model>(),
       binade = UINT32_MAX](const Balls& in, Balls& out, uint32_t count) mutable {
        // A run within a binade has a quicker model of its own.
        const Bits start = inputs_->x()[first_];
        const bool rotates = may_rotate && inputs_->is_run() &&
                             format.binade(start) == format.binade(start + chunk_size - 1) &&
                             format.is_finite(start) && std::abs(in.high[0]) >= 1;
        if (rotates && std::exchange(binade, format.binade(start)) != format.binade(start))
          model = make_periodic_model(expr, Grid::of_binade(format, binade));
        if (rotates && model) {
          model->enclose(static_cast<uint32_t>(format.fraction(start)), count,
                         {out.high.data(), out.low.data(), out.radius.data()});
          out.low.fill(0);
          return;
        }
        reduction.reduce(in, small, reduced, count);
        direct.evaluate(small, out, count);
        turned.evaluate(reduced, spare, count);
        for (uint32_t i = 0; i < count; ++i) {
          if (!std::isnan(reduced.high[i])) copy_lane(spare, out, i);
        }
      },
      angles);
}

// exp(y log |x|), with C's rules for a negative base. Zeros and infinities are left to MPFR.
const Balls& LaneModel::compile_power(const Expr& base, const Expr& exponent, bool last) {
  const Format& format = *exact_.formats().out;
  const double most = last ? (format.emax() + 2) * std::numbers::ln2 : unbounded;
  const int vanishing = format.emin() - format.precision - 42;
  const double least = last ? (vanishing - 1) * std::numbers::ln2 : -unbounded;
  const double vanished = std::ldexp(1.0, std::max(vanishing, -1000));

  const Balls& logarithm = compile(exponent * call("log", size_of(base)));
  const Balls& in_range = step(
      [=](const Balls& in, Balls& out, uint32_t count) {
        out = in;
        for (uint32_t i = 0; i < count; ++i)
          out.high[i] = in.high[i] > least && in.high[i] < most ? in.high[i] : no_number;
      },
      logarithm);
  const Balls& size = look_up("exp", in_range);
  const Balls& x = compile(base);
  const Balls& y = compile(exponent);
  return step([=, &x, &y, &logarithm, &size](Balls& out, uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) {
      const double power = y.high[i];
      const bool negative = x.high[i] < 0;
      // Adding 2^52 rounds to a whole number, and from 2^53 on all are even.
      const auto is_whole = [](double number) {
        return number >= 0x1p52 || number + 0x1p52 - 0x1p52 == number;
      };
      const double sign = negative && !is_whole(std::abs(power) / 2) ? -1 : 1;
      const bool points = y.low[i] == 0 && y.radius[i] == 0;
      const double t = logarithm.high[i];
      if (std::isnan(x.high[i]) || std::isnan(power)) {
        const bool outweighed = std::isnan(power)
                                    ? !std::isnan(x.high[i]) && !(std::abs(x.high[i] - 1) > 2 * x.radius[i])
                                    : !(std::abs(power) > 2 * y.radius[i]);
        set(out, i, outweighed ? 1 : no_number, 0, unbounded);
      } else if (negative && points && 4 * x.radius[i] < -x.high[i] && !is_whole(std::abs(power))) {
        set(out, i, no_number, 0, 0);
      } else if (!(logarithm.radius[i] < 0x1p-20 * std::abs(t)) || (negative && !points)) {
        set(out, i, 1, 0, unbounded);
      } else if (t >= most || t <= least) {
        t > 0 ? set(out, i, sign * overflowed, 0, 0) : set(out, i, sign * 0.0, sign * vanished, one_sided);
      } else {
        set(out, i, sign * size.high[i], sign * size.low[i], size.radius[i]);
      }
    }
  });
}

// An infinity, which is unknown here, outweighs a NaN.
const Balls& LaneModel::compile_hypotenuse(const Expr& a, const Expr& b) {
  const Balls& root = compile(call("sqrt", a * a + b * b));
  const Balls& x = compile(a);
  const Balls& y = compile(b);
  return step(
      [&x, &y](const Balls& in, Balls& out, uint32_t count) {
        out = in;
        for (uint32_t i = 0; i < count; ++i) {
          if (std::isnan(in.high[i]) && !(is_known(x, i) && is_known(y, i))) set(out, i, 1, 0, unbounded);
        }
      },
      root);
}

void LaneModel::run_steps() {
  for (const std::function<void()>& run : steps_) run();
}

const Balls& LaneModel::evaluate(uint32_t count) {
  count_ = count;
  run_steps();
  return *result_;
}

void LaneModel::enclose(const InputBlock& inputs, Enclosures out) {
  inputs_ = &inputs;
  for (first_ = 0; first_ < inputs.count; first_ += chunk_size) {
    count_ = std::min(chunk_size, inputs.count - first_);
    for (size_t i = 0; i < inputs.arity; ++i) {
      if (first_ == 0 || !inputs.columns[i].is_constant())
        arithmetic_.decode(*exact_.formats().in, inputs.columns[i], first_, arguments_[i], count_);
    }
    const Balls& x = arguments_[0];
    if (whole_ == nullptr ||
        (std::abs(x.high[0]) >= whole_reach_ && std::abs(x.high[count_ - 1]) >= whole_reach_)) {
      run_steps();
      arithmetic_.enclose(*result_, out + first_, count_);
      continue;
    }
    whole_->evaluate(x, from_whole_, count_);
    bool ran = false;
    for (uint32_t i = 0; result_ != nullptr && i < count_; ++i) {
      if (is_known(from_whole_, i) && !(std::isnan(x.high[i]) && exact_.op().written)) continue;
      if (!std::exchange(ran, true)) run_steps();
      copy_lane(*result_, from_whole_, i);
    }
    arithmetic_.enclose(from_whole_, out + first_, count_);
  }
}

}  // namespace lastbit
