// Expression trees over primitives. They are taken exactly, with no intermediate rounding.
#pragma once

#include <memory>
#include <vector>

#include "oracles/ops/primitive.h"

namespace lastbit {

class Expr {
 public:
  enum class Kind { variable, constant, pi, add, multiply, divide, by_sign, call };

  struct Node {
    Kind kind;
    std::vector<Expr> operands{};
    double constant = 0;
    size_t variable = 0;
    Primitive primitive{};
  };

  explicit Expr(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}
  // Implicit, so that formulas read as they are written.
  Expr(double constant) : Expr(Node{.kind = Kind::constant, .constant = constant}) {}

  static Expr variable(size_t index) { return Expr(Node{.kind = Kind::variable, .variable = index}); }
  static Expr pi() { return Expr(Node{.kind = Kind::pi}); }

  const Node* operator->() const { return node_.get(); }
  const Expr& operator[](size_t operand) const { return node_->operands[operand]; }

 private:
  std::shared_ptr<const Node> node_;
};

inline Expr operator+(const Expr& a, const Expr& b) { return Expr({Expr::Kind::add, {a, b}}); }
inline Expr operator*(const Expr& a, const Expr& b) { return Expr({Expr::Kind::multiply, {a, b}}); }
inline Expr operator/(const Expr& a, const Expr& b) { return Expr({Expr::Kind::divide, {a, b}}); }
inline Expr operator-(const Expr& a) { return a * -1.0; }
inline Expr operator-(const Expr& a, const Expr& b) { return a + -b; }

// Chooses by the sign bit of `test`; NaN gives NaN.
inline Expr by_sign(const Expr& test, const Expr& if_negative, const Expr& if_positive) {
  return Expr({Expr::Kind::by_sign, {test, if_negative, if_positive}});
}

inline Expr call(const Primitive& primitive, const Expr& argument) {
  return Expr({.kind = Expr::Kind::call, .operands = {argument}, .primitive = primitive});
}

// Applies the primitive of that name.
Expr call(std::string_view primitive, const Expr& argument);

}  // namespace lastbit
