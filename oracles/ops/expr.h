// Expression trees over primitives. They are taken exactly, with no intermediate rounding.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "oracles/ops/primitive.h"

namespace lastbit {

class Expr {
 public:
  enum class Kind { variable, constant, fraction, pi, add, multiply, divide, by_sign, call };

  struct Node {
    Kind kind;
    std::vector<Expr> operands{};
    double constant = 0;
    size_t variable = 0;
    Primitive primitive{};
    mpq_class fraction{};  // One that no double holds.
    size_t size = 1;       // Of the whole tree, in which a shared part counts each time.
  };

  explicit Expr(Node node) {
    for (const Expr& operand : node.operands) node.size += operand->size;
    node_ = std::make_shared<const Node>(std::move(node));
  }
  // Implicit, so that formulas read as they are written.
  Expr(double constant) : Expr(Node{.kind = Kind::constant, .constant = constant}) {}

  static Expr variable(size_t index) { return Expr(Node{.kind = Kind::variable, .variable = index}); }
  static Expr pi() { return Expr(Node{.kind = Kind::pi}); }
  static Expr exactly(const mpq_class& number);

  const Node* operator->() const { return node_.get(); }
  const Expr& operator[](size_t operand) const { return node_->operands[operand]; }
  bool operator==(const Expr& other) const;

  // Whether any of its nodes passes the test.
  template <class Test>
  [[nodiscard]] bool has(Test test) const {
    return test(*node_) ||
           std::ranges::any_of(node_->operands, [&](const Expr& part) { return part.has(test); });
  }
  [[nodiscard]] bool is_constant() const {
    return !has([](const Node& node) { return node.kind == Kind::variable; });
  }
  [[nodiscard]] bool calls(std::string_view primitive) const { return node_->primitive.name == primitive; }

 private:
  std::shared_ptr<const Node> node_;
};

inline Expr operator+(const Expr& a, const Expr& b) { return Expr({Expr::Kind::add, {a, b}}); }
inline Expr operator*(const Expr& a, const Expr& b) { return Expr({Expr::Kind::multiply, {a, b}}); }
inline Expr operator/(const Expr& a, const Expr& b) { return Expr({Expr::Kind::divide, {a, b}}); }
inline Expr operator-(const Expr& a) {
  return a->kind == Expr::Kind::constant ? Expr(-a->constant) : a * -1.0;
}
inline Expr operator-(const Expr& a, const Expr& b) { return a + -b; }

// Chooses by the sign bit of `test`; NaN gives NaN.
inline Expr by_sign(const Expr& test, const Expr& if_negative, const Expr& if_positive) {
  return Expr({Expr::Kind::by_sign, {test, if_negative, if_positive}});
}

inline Expr call(const Primitive& primitive, std::vector<Expr> arguments) {
  return Expr({.kind = Expr::Kind::call, .operands = std::move(arguments), .primitive = primitive});
}

// Applies the primitive of that name.
inline Expr call(std::string_view primitive, const Expr& argument) {
  return call(*find_primitive(primitive), {argument});
}

// A copy in which `change` has had its say on every node, from the leaves up.
template <class Change>
Expr rebuilt(const Expr& expr, Change change) {
  Expr::Node node = *expr.operator->();
  node.size = 1;
  for (Expr& operand : node.operands) operand = rebuilt(operand, change);
  return change(Expr(std::move(node)));
}

// Exact, where the expression is made of the four operations and the values are rational.
std::optional<mpq_class> rational_value(const Expr& expr, std::span<const mpq_class> arguments);

}  // namespace lastbit
