// What judging one result costs a plain scalar loop, in ns of CPU time with the kernel left out: with the
// double libm as its reference (D), or with MPFR (M). The outputs are correctly rounded, which is such a
// loop's cheapest case. Usage: yardstick double|mpfr OP FORMAT
#include <mpfr.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <map>
#include <string_view>
#include <vector>

namespace {

struct Op {
  double (*wide)(double) = nullptr;
  int (*one)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = nullptr;
  int (*two)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = nullptr;
};

constexpr size_t block = 1024;
volatile double sink;

double cpu_ns() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

double half(uint32_t bits) {
  const uint32_t field = bits >> 10 & 31;
  const double size = field == 31 ? (bits % 1024 == 0 ? INFINITY : NAN)
                                  : std::ldexp(bits % 1024 + (field > 0 ? 1024 : 0),
                                               static_cast<int>(field > 0 ? field : 1) - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

// The input at this place among 2^32. Those of f64 lie from 2^-16 to 2^16, where a search spends its time.
std::array<double, 2> input_at(std::string_view format, uint32_t place) {
  if (format == "f16") return {half(place >> 16), half(place & 0xffff)};
  if (format == "bf16") return {std::bit_cast<float>(place >> 16 << 16), std::bit_cast<float>(place << 16)};
  if (format == "f32") return {std::bit_cast<float>(place)};
  return {std::exp2(place * 0x1p-27 - 16)};
}

// The blocks are spread evenly over all inputs.
template <class Stored, class Reference>
double ns_per_input(std::string_view format, uint64_t blocks, Reference reference) {
  std::array<Stored, block> x{};
  std::array<Stored, block> y{};
  std::array<float, block> out{};
  double worst = 0;
  double spent = 0;
  for (uint64_t b = 0; b < blocks; ++b) {
    for (size_t i = 0; i < block; ++i) {
      // Pairs move on by a block, or they would all have the same second arguments.
      const uint64_t stride = (uint64_t{1} << 32) / blocks + (format.ends_with("16") ? block : 0);
      const auto [first, second] = input_at(format, static_cast<uint32_t>(b * stride + i));
      x[i] = static_cast<Stored>(first);
      y[i] = static_cast<Stored>(second);
      out[i] = static_cast<float>(reference(x[i], y[i]));
    }
    const double start = cpu_ns();
    for (size_t i = 0; i < block; ++i) {
      const double exact = reference(x[i], y[i]);
      if (out[i] != static_cast<float>(exact) && !std::isnan(exact))
        worst = std::fmax(worst, std::fabs(out[i] - exact));
    }
    spent += cpu_ns() - start;
  }
  sink = worst;
  return spent / static_cast<double>(blocks * block);
}

// One output of a product of f32 matrices with this side, correctly rounded.
double ns_per_dot_product(size_t side) {
  std::vector<__mpfr_struct> numbers(2 * side + 1);
  std::vector<mpfr_ptr> operands;
  for (__mpfr_struct& number : numbers) {
    mpfr_init2(&number, 24);
    mpfr_set_d(&number, std::sin(static_cast<double>(operands.size() * operands.size())), MPFR_RNDN);
    operands.push_back(&number);
  }
  constexpr int repeats = 10'000;
  const double start = cpu_ns();
  for (int i = 0; i < repeats; ++i)
    mpfr_dot(operands.back(), operands.data(), &operands[side], side, MPFR_RNDN);
  const double spent = cpu_ns() - start;
  for (mpfr_ptr number : operands) mpfr_clear(number);
  return spent / repeats;
}

}  // namespace

int main(int count, char** arguments) {
  if (count == 2 && std::string_view(arguments[1]) == "dot")
    return std::printf("%.3f\n", ns_per_dot_product(512)) > 0 ? 0 : 1;
  const std::map<std::string_view, Op> ops{
      {"exp", {exp, mpfr_exp}},       {"log", {log, mpfr_log}},       {"tanh", {tanh, mpfr_tanh}},
      {"erf", {erf, mpfr_erf}},       {"sin", {sin, mpfr_sin}},       {"cbrt", {cbrt, mpfr_cbrt}},
      {"acosh", {acosh, mpfr_acosh}}, {"expm1", {expm1, mpfr_expm1}}, {"add", {.two = mpfr_add}},
      {"mul", {.two = mpfr_mul}},     {"div", {.two = mpfr_div}},     {"pow", {.two = mpfr_pow}},
      {"fmax", {.two = mpfr_max}}};
  if (count != 4 || !ops.contains(arguments[2])) return 2;
  const Op op = ops.find(arguments[2])->second;
  const std::string_view format = arguments[3];
  mpfr_t x;
  mpfr_t y;
  mpfr_t value;
  mpfr_inits2(53, x, y, static_cast<mpfr_ptr>(nullptr));
  mpfr_init2(value, format == "f64" ? 80 : 53);
  const auto exact = [&](double first, double second) {
    mpfr_set_d(x, first, MPFR_RNDN);
    if (op.two != nullptr) mpfr_set_d(y, second, MPFR_RNDN);
    op.two != nullptr ? op.two(value, x, y, MPFR_RNDN) : op.one(value, x, MPFR_RNDN);
    return mpfr_get_d(value, MPFR_RNDN);
  };
  std::printf("%.3f\n", std::string_view(arguments[1]) == "mpfr"
                            ? ns_per_input<double>(format, 1 << 9, exact)
                            : ns_per_input<float>(format, 1 << 16,
                                                  [&](double first, double) { return op.wide(first); }));
  mpfr_clears(x, y, value, static_cast<mpfr_ptr>(nullptr));
}
