// The model for any inputs: it works an expression out lane by lane, in double-doubles with proved radii. It
// serves f64, ops of several arguments, and whatever a binade's polynomials cannot follow.
#pragma once

#include <deque>
#include <functional>

#include "oracles/lanes/reductions.h"
#include "oracles/lanes/table.h"

namespace lastbit {

class LaneModel {
 public:
  // Unless `of_blocks`, it is for evaluate() alone.
  explicit LaneModel(const Exact& exact, bool of_blocks = true);
  LaneModel(const LaneModel&) = delete;
  LaneModel& operator=(const LaneModel&) = delete;

  void enclose(const InputBlock& inputs, Enclosures out);

  // For arguments that have radii of their own, which the caller writes first.
  Balls& argument(size_t which) { return arguments_[which]; }
  const Balls& evaluate(uint32_t count);
  // Whether a sum that is zero has the sign that rounding down gives it. Negating thrice does that.
  [[nodiscard]] bool signs_zero_sums() const { return signs_zero_sums_; }
  // How many polynomials were tried.
  [[nodiscard]] uint64_t fits() const;

 private:
  // Each adds the steps that it needs, and returns where the result will be.
  const Balls& compile(const Expr& expr, bool last = false);
  const Balls& compile_anew(const Expr& expr, bool last);
  const Balls& compile_call(const Expr& expr, bool last);
  const Balls& compile_constant(const Expr& expr);
  const Balls& compile_periodic(const Expr& expr);
  const Balls& compile_power(const Expr& base, const Expr& exponent, bool last);
  const Balls& compile_hypotenuse(const Expr& a, const Expr& b);
  template <class Function, class... Operands>
  const Balls& step(Function function, const Operands&... operands);
  const Balls& look_up(std::string_view primitive, const Balls& argument);

  void run_steps();

  Exact exact_;
  double accuracy_;
  BallArithmetic arithmetic_ = ball_arithmetic();

  std::deque<Balls> buffers_;
  std::deque<Table> tables_;
  std::vector<std::pair<Expr, const Balls*>> compiled_;
  std::vector<std::function<void()>> steps_;
  std::array<Balls, most_arguments> arguments_{};
  const Balls* result_ = nullptr;
  bool signs_zero_sums_ = false;
  // For an op of one argument, polynomials of the whole come first. They serve up to this magnitude.
  Table* whole_ = nullptr;
  double whole_reach_ = std::numeric_limits<double>::infinity();
  Balls from_whole_{};

  // The chunk in hand.
  const InputBlock* inputs_ = nullptr;
  uint32_t first_ = 0;
  uint32_t count_ = 0;
};

}  // namespace lastbit
