// What judging one f32 result costs a plain scalar loop, in ns of CPU time with the kernel left out: first
// with the double libm as its reference (D), then with MPFR (M). The outputs are correctly rounded, which is
// such a loop's cheapest case, and the blocks are spread evenly over all 2^32 inputs.
#include <mpfr.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <string_view>

namespace {

struct Op {
  std::string_view name;
  double (*wide)(double);
  int (*exact)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
};

constexpr size_t block = 1024;
volatile double sink;

double cpu_ns() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

template <class Reference>
double ns_per_input(const Op& op, uint64_t blocks, Reference reference) {
  std::array<float, block> in{};
  std::array<float, block> out{};
  double worst = 0;
  double spent = 0;
  for (uint64_t b = 0; b < blocks; ++b) {
    for (size_t i = 0; i < block; ++i) {
      in[i] = std::bit_cast<float>(static_cast<uint32_t>((b << 32) / blocks + i));
      out[i] = static_cast<float>(op.wide(in[i]));
    }
    const double start = cpu_ns();
    for (size_t i = 0; i < block; ++i) {
      const double exact = reference(in[i]);
      if (out[i] != static_cast<float>(exact) && !std::isnan(exact))
        worst = std::fmax(worst, std::fabs(out[i] - exact));
    }
    spent += cpu_ns() - start;
  }
  sink = worst;
  return spent / static_cast<double>(blocks * block);
}

}  // namespace

int main() {
  const std::array<Op, 5> ops{{{"exp", exp, mpfr_exp},
                               {"log", log, mpfr_log},
                               {"tanh", tanh, mpfr_tanh},
                               {"erf", erf, mpfr_erf},
                               {"sin", sin, mpfr_sin}}};
  mpfr_t value;
  mpfr_init2(value, 53);
  for (const Op& op : ops) {
    const double wide = ns_per_input(op, 1 << 16, op.wide);
    const double exact = ns_per_input(op, 1 << 10, [&](float x) {
      mpfr_set_flt(value, x, MPFR_RNDN);
      op.exact(value, value, MPFR_RNDN);
      return mpfr_get_d(value, MPFR_RNDN);
    });
    std::printf("%s %.3f %.1f\n", op.name.data(), wide, exact);
  }
  mpfr_clear(value);
}
