#include "oracles/ops/parser.h"

#include <bit>
#include <charconv>

#include "oracles/ops/rewrite.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

constexpr size_t longest_text = 1000;
constexpr int deepest_nesting = 40;
constexpr size_t largest_tree = 1000;
constexpr int largest_exponent = 1100;
constexpr std::string_view variables = "xyzw";

class Parser {
 public:
  Parser(std::string_view text, const std::function<Parsed(std::string_view)>& function)
      : text_(text), function_(function) {}

  Parsed parse() {
    const Expr expr = sum();
    if (peek() != '\0' || place_ < text_.size()) throw fault("an operator such as *");
    if (used_ == 0) throw Error("the expression '{}' has no x", text_);
    if (!std::has_single_bit(used_ + 1)) {
      throw Error("the expression '{}' leaves out {}; its variables are x, y, z and w, in that order", text_,
                  variables[static_cast<size_t>(std::countr_one(used_))]);
    }
    return {expr, static_cast<size_t>(std::countr_one(used_))};
  }

 private:
  Error fault(std::string_view expected) const {
    return Error("the expression '{}' needs {} {}", text_, expected,
                 place_ < text_.size() ? fmt::format("before '{}'", text_.substr(place_, 20)) : "at its end");
  }

  [[nodiscard]] char next() const { return place_ < text_.size() ? text_[place_] : '\0'; }
  char peek() {
    while (std::isspace(static_cast<unsigned char>(next())) != 0) ++place_;
    return next();
  }
  bool take(std::string_view token) {
    peek();
    return take_here(token);
  }
  bool take_here(std::string_view token) {
    const bool found = text_.substr(place_).starts_with(token);
    if (found) place_ += token.size();
    return found;
  }
  std::string_view take_any(std::string_view letters) {
    const size_t end = std::min(text_.find_first_not_of(letters, place_), text_.size());
    const size_t start = std::exchange(place_, end);
    return text_.substr(start, end - start);
  }

  static Expr finished(const Expr& expr) {
    Expr result = rewritten(expr);
    if (result->size > largest_tree)
      throw Error("an expression has at most {} parts, with its powers and functions written out",
                  largest_tree);
    return result;
  }

  Expr sum() {
    for (Expr left = product();;) {
      if (peek() != '+' && peek() != '-') return left;
      const bool minus = text_[place_++] == '-';
      left = finished(minus ? left - product() : left + product());
    }
  }

  Expr product() {
    for (Expr left = factor();;) {
      if (peek() != '*' && peek() != '/') return left;
      const bool over = text_[place_++] == '/';
      left = finished(over ? left / factor() : left * factor());
    }
  }

  // A power binds more tightly than a sign, and from the right.
  Expr factor() {
    if (++depth_ > deepest_nesting) throw Error("an expression nests at most {} deep", deepest_nesting);
    Expr result = take("-") ? -factor() : take("+") ? factor() : atom();
    if (take("^") || take("**")) result = finished(call(*find_primitive("pow"), {result, factor()}));
    --depth_;
    return result;
  }

  Expr atom() {
    if (take("(")) {
      Expr inner = sum();
      if (!take(")")) throw fault("')'");
      return inner;
    }
    if (std::isdigit(static_cast<unsigned char>(peek())) != 0 || peek() == '.') return number();
    const std::string_view name = take_any("abcdefghijklmnopqrstuvwxyz0123456789_");
    if (name.empty()) throw fault("a number, a variable or a function");
    if (name == "pi") return Expr::pi();
    if (name == "e") return call("exp", 1.0);
    if (const size_t index = variables.find(name); name.size() == 1 && index != std::string_view::npos) {
      used_ |= 1U << index;
      return Expr::variable(index);
    }
    if (!take("("))
      throw Error("the expression '{}' has '{}', which is none of x, y, z, w, pi and e", text_, name);
    return application(name);
  }

  Expr application(std::string_view name) {
    const Parsed function = function_(name);
    std::vector<Expr> arguments{sum()};
    while (take(",")) arguments.push_back(sum());
    if (!take(")")) throw fault("')'");
    if (arguments.size() != function.arity)
      throw Error("{} takes {} argument{}, not {}", name, function.arity, function.arity == 1 ? "" : "s",
                  arguments.size());
    return finished(rebuilt(function.expr, [&](const Expr& node) {
      return node->kind == Expr::Kind::variable ? arguments[node->variable] : node;
    }));
  }

  // Decimal or hexadecimal, and exact: 0.1 is a tenth.
  Expr number() {
    const bool hex = take_here("0x");
    const std::string_view alphabet = std::string_view("0123456789abcdef").substr(0, hex ? 16 : 10);
    std::string digits(take_any(alphabet));
    const std::string_view fraction = take_here(".") ? take_any(alphabet) : "";
    digits += fraction;
    if (digits.empty()) throw fault("a digit");
    int exponent = 0;
    if (take_here(hex ? "p" : "e")) {
      const bool negative = !take_here("+") && take_here("-");
      const std::string_view written = take_any("0123456789");
      if (std::from_chars(written.data(), written.data() + written.size(), exponent).ec != std::errc() ||
          exponent > largest_exponent)
        throw fault(fmt::format("an exponent of at most {}", largest_exponent));
      if (negative) exponent = -exponent;
    }
    exponent -= static_cast<int>(fraction.size()) * (hex ? 4 : 1);
    mpz_class scale;
    mpz_ui_pow_ui(scale.get_mpz_t(), hex ? 2 : 10, static_cast<unsigned>(std::abs(exponent)));
    const mpq_class whole(mpz_class(digits, hex ? 16 : 10));
    return Expr::exactly(exponent < 0 ? mpq_class(whole / scale) : mpq_class(whole * scale));
  }

  std::string_view text_;
  const std::function<Parsed(std::string_view)>& function_;
  size_t place_ = 0;
  int depth_ = 0;
  unsigned used_ = 0;  // A bit for each variable.
};

}  // namespace

Parsed parse_expression(std::string_view text, const std::function<Parsed(std::string_view)>& function) {
  if (text.size() > longest_text) throw Error("an expression has at most {} characters", longest_text);
  return Parser(text, function).parse();
}

}  // namespace lastbit
