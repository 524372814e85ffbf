// Looks for cases that fall off the fast path: times the judge on stretches from all over the inputs of every
// op, format and mode, and scales that up to the whole set. scripts/bench --survey starts it.
#include <ctime>
#include <deque>

#include "reports/report/case_filter.h"

#include "oracles/support/error.h"
#include "tests/unit/planted.h"

namespace {

using namespace lastbit;
using namespace lastbit::testing;

// Among the planted ones: right, one step out, and always NaN.
constexpr std::array kernel_numbers{0, 3, 8};

// Formulas as users write them, awkward ones among them.
constexpr std::string_view expressions = R"(
x*0.1 x*y-z x*x*(3-2*x) x-floor(x) x/(1+abs(x)) x/sqrt(1+x*x)/5 sqrt(x*x+1)-1 (x+sqrt(x*x+4))/2
sin(x)/x (1-cos(x))/(x*x) x-sin(x) sin(exp(-x*x)) x+sin(x)^2 0.3*atan(x) atan(x)*180/pi x*pi/180 1/tan(x)
sin(30*x+0.1) sin(x*pi/180) cos(2*pi*x) sin(x*x) round(x/0.1)*0.1 rint(x*255)/255 floor(x)*0.1 floor(x+0.5) trunc(x-0.75) ceil(x/3) sqrt(x)/5
exp(-x*x/2)/sqrt(2*pi) erfc(-x/sqrt(2))/2 exp(x*x)*erfc(x) 0.3*expm1(x) x/expm1(x) 1-exp(-x) x*exp(-x) exp(-exp(-x))
tanh(x)/5 1.7159*tanh(2*x/3) x-tanh(x) 1-tanh(x)^2 30*tanh(x/30) 1/cosh(x) log(cosh(x)) x*tanh(x)
1-sigmoid(x) 0.1+0.8*sigmoid(x) 2*sigmoid(x)-1 sigmoid(x)*(1-sigmoid(x)) x*sigmoid(1.702*x) exp(x)/(1+exp(x))^2
0.2*x+0.8*softplus(x) 1.0507*elu(x) relu(x)^2 fmin(fmax(x/6+0.5,0),1) log(x/(1-x)) -x*log(x) 20*log10(abs(x)) 10^(x/20)
log(1-exp(-x)) log(exp(x)-1) log(x+sqrt(x*x+1)) x^2.2 ((x+0.055)/1.055)^2.4 sqrt(1-x*x)
)";

double now() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

struct Figures {
  double seconds = 0;
  double settled = 0;
};

template <class Word>
class Stretches {
 public:
  Stretches(const Exact& exact, const InputSet& set)
      : set_(set), kernels_(planted_kernels(exact)), answers_(exact, Oracle::fast) {
    for (size_t k = 0; k < kernel_numbers.size(); ++k) judges_.emplace_back(exact, Oracle::fast, set.size());
  }

  // A large set gets 128 stretches, whose two ends build the models and set the records, as in a real run. A
  // slow case gets only a quarter of them.
  void run(uint64_t stride) {
    const bool large = set_.block_count() >= 4096;
    const uint64_t part = large ? set_.block_count() / 128 : 1;
    const double started = now();
    uint64_t rounds = 0;
    for (; rounds < 4 && now() < started + 0.3; ++rounds) {
      for (uint64_t start = rounds * part; start < set_.block_count(); start += 4 * part) {
        const uint64_t first = large ? start + below(part - 5 * stride, mix(start)) : start;
        judge(first, 1);
        if (large) judge(first + 4 * stride, 1);
        for (uint64_t i = 1; large && i < 4; ++i) judge(first + i * stride, static_cast<double>(part) / 3);
      }
    }
    const double scale = 4 / static_cast<double>(rounds);
    for (Figures& kernel : figures) kernel = {kernel.seconds * scale, kernel.settled * scale};
  }

  std::array<Figures, kernel_numbers.size()> figures{};

 private:
  void judge(uint64_t index, double weight) {
    const InputBlock block = set_.block(index);
    answers_.load(block);
    answers_.add_answers();
    for (size_t k = 0; k < kernel_numbers.size(); ++k) {
      const Lanes<Word> got = results_of(kernels_[kernel_numbers[k]], block, answers_.block().want);
      Judge<Word>& judge = judges_[k];
      const uint64_t settled = judge.reference().settled();
      const double start = now();
      judge.load(block);
      judge.sweep({&block, got.data()}, tallies_[k]);
      figures[k].seconds += weight * (now() - start);
      figures[k].settled += weight * static_cast<double>(judge.reference().settled() - settled);
    }
  }

  const InputSet& set_;
  std::vector<Planted> kernels_;
  Reference<Word> answers_;
  std::deque<Judge<Word>> judges_;
  std::array<Tally, kernel_numbers.size()> tallies_;
};

void survey(const std::string& op, std::string_view format, Rounding rounding, bool whole,
            const std::vector<std::string>& globs) {
  const Exact exact(find_op(op), Signature::parse(format), {rounding});
  const std::string name =
      fmt::format("{}/{}{}{}", op, format, exact.mode().suffix(), whole ? "/exhaustive" : "");
  if ((whole && exact.input_bits() != 32) || !any_matches(globs, name)) return;
  const InputSet set({std::string(whole ? InputSpec::exhaustive : InputSpec::quick)}, exact);
  const auto figures_as = [&]<class Word>(Word) {
    const auto survey = std::make_unique<Stretches<Word>>(exact, set);
    survey->run(exact.op().arity == 2 ? (1 << 16) / block_size : 1);
    return survey->figures;
  };
  try {
    const auto [right, off, nan] =
        exact.formats().out->width > 32 ? figures_as(uint64_t{}) : figures_as(uint32_t{});
    const double most = std::max({right.settled, off.settled, nan.settled}) / static_cast<double>(set.size());
    fmt::print("{:48}{:12}{:10.3f}{:10.3f}{:10.3f}{:10.3f}\n", name, set.size(), right.seconds, off.seconds,
               nan.seconds, 100 * most);
  } catch (const Error& error) {
    fmt::print("{:48} {}\n", name, error.what());
  }
  std::fflush(stdout);
}

}  // namespace

int main(int count, char** arguments) {
  const std::vector<std::string> globs(arguments + 1, arguments + count);
  std::vector<std::string> ops;
  for (const std::string_view expression : split(expressions, " \n")) ops.emplace_back(expression);
  for (const Op& op : all_ops()) ops.push_back(op.name);
  fmt::print("{:48}{:>12}{:>10}{:>10}{:>10}{:>10}\n", "seconds of judging, for a kernel that is", "inputs",
             "right", "a step off", "NaN", "MPFR %");
  for (const std::string& op : ops) {
    for (const Format& format : all_formats()) {
      if (format.is_integer() && op != "cast") continue;
      for (const Rounding rounding : {Rounding::nearest, Rounding::zero, Rounding::up, Rounding::down}) {
        for (const bool whole : {false, true})
          survey(op, fmt::format("{}{}", op == "cast" ? "f32:" : "", format.name), rounding, whole, globs);
      }
    }
  }
}
