// The fast path against --oracle mpfr, on every instruction set of the judge.
#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <cstring>
#include <list>
#include <memory>

#include "oracles/inputs/window.h"
#include "oracles/support/simd.h"
#include "tests/unit/catch.h"
#include "tests/unit/planted.h"

using namespace lastbit;
using namespace lastbit::testing;

namespace {

// The slow lane gives an op all of several variants. The quick tests give it one, so that they stay quick.
bool has_turn(std::string_view op, uint64_t variant, uint64_t variants) {
  return thorough_seed() || digest_of(std::string(op)).low % variants == variant;
}

// Peaks from an earlier input that just fail, or just suffice, to cover the block's: the shortcuts must miss
// no record in the first case, and get their chance in the second.
Tally with_earlier_peaks(const Tally& truth, bool just_below) {
  Tally earlier;
  for (const auto& [key, peak] : truth.peaks) {
    earlier.peaks[key] = {just_below && peak.error != Ulps() ? peak.error.previous() : peak.error, {}};
  }
  return earlier;
}

// Records that no error reaches, also in strata where the block has none: the shortcuts must miss no finding.
Tally with_high_peaks(const Tally& truth, const Format& in, Bits input) {
  Tally earlier;
  for (const Stratum stratum : {Stratum::normal, Stratum::subnormal})
    earlier.peaks[{stratum, truth.focus.cell_of(in, input)}] = {Ulps::cap(), {}};
  return earlier;
}

// Now and then a cut inside the block, or a tolerance that some results meet and some do not.
Focus focus_for(const InputBlock& inputs, size_t kernel) {
  const uint64_t random = mix(inputs.x().first + inputs.columns[1].first, kernel);
  if (random % 16 == 0 && inputs.is_run()) return {{inputs.x().first + (1 | (random >> 8) % block_size)}, {}};
  if (random % 16 > 2) return {};
  return {{},
          {{{0, UINT64_MAX},
            std::ldexp(1, -static_cast<int>(random >> 8 & 63)),
            std::ldexp(1.5, -static_cast<int>(random >> 16 & 31)),
            (random >> 24 & 1) != 0 ? 1.25 : -1}}};
}

// `some` takes fewer binades and one target, unless the slow lane runs it. `bulk` is for the most inputs in a
// given time.
enum Depth { all, some, bulk };

template <class Word>
class Comparison {
 public:
  // Only the slow lane takes every kernel for every op.
  Comparison(const Exact& exact, uint64_t set_size, Depth depth)
      : kernels_(planted_kernels(exact)),
        answers_(exact, Oracle::fast),
        slow_(exact, Oracle::mpfr, set_size) {
    const uint64_t random = digest_of(exact.op().name + exact.formats().name() + exact.mode().suffix()).low +
                            thorough_seed().value_or(0);
    if (depth == bulk || (depth == some && !thorough_seed()))
      targets_ = {targets_[random % 2 == 0 ? 0 : random / 2 % targets_.size()]};
    if (depth == bulk) kernels_ = {kernels_[0], kernels_[1 + mix(random) % (kernels_.size() - 1)]};
    for (size_t k = kernels_.size(); !thorough_seed() && k-- > 2;) {
      if (mix(random, k) % 4 != 0) kernels_.erase(kernels_.begin() + static_cast<ptrdiff_t>(k));
    }
    for (const std::string& target : targets_) {
      use_simd_target(target);
      fast_.emplace_back(exact, Oracle::fast, set_size);
    }
  }

  void check(const InputBlock& inputs) {
    answers_.load(inputs);
    answers_.add_answers();
    slow_.load(inputs);
    std::vector<Lanes<Word>> results;
    std::vector<Tally> truths(kernels_.size());
    for (size_t k = 0; k < kernels_.size(); ++k) {
      results.push_back(results_of(kernels_[k], inputs, answers_.block().want));
      truths[k].focus = focus_for(inputs, k);
      slow_.sweep({&inputs, results[k].data()}, truths[k]);
    }
    const auto [fast, slow] = std::mismatch(results[0].begin(), results[0].begin() + inputs.count - 1,
                                            slow_.reference().block().want.begin());
    CAPTURE(inputs[static_cast<uint32_t>(fast - results[0].begin())].arguments, *fast, *slow);
    REQUIRE(truths[0].slices.begin()->second.misrounded == 0);

    auto judge = fast_.begin();
    for (const std::string& target : targets_) {
      use_simd_target(target);
      for (size_t k = 0; k < kernels_.size(); ++k) {
        CAPTURE(target, kernels_[k].name, inputs.x().first, inputs.columns[1].first);
        check_kernel(*judge, {&inputs, results[k].data()}, truths[k], k == 0);
      }
      ++judge;
    }
  }

 private:
  static void check_kernel(Judge<Word>& judge, const Outputs<Word>& outputs, const Tally& truth, bool first) {
    const bool one_binade = truth.peaks.size() <= 2;
    std::vector<Tally> starts(1);
    const Format& in = *judge.reference().exact().formats().in;
    if (one_binade)
      starts = {with_high_peaks(truth, in, outputs.inputs->x().first),
                with_earlier_peaks(truth, false),
                with_earlier_peaks(truth, true),
                {}};
    // Anew where the shortcuts apply, so that they see the reference before its later stages.
    if (first || one_binade) judge.load(*outputs.inputs);
    for (Tally& tally : starts) {
      tally.focus = truth.focus;
      Tally expected = tally;
      expected.merge(truth);
      judge.sweep(outputs, tally);
      const std::string mismatch = difference(tally, expected);
      if (!mismatch.empty()) FAIL(mismatch);
    }
  }

  std::vector<std::string> targets_ = simd_targets();
  std::vector<Planted> kernels_;
  Reference<Word> answers_;
  Judge<Word> slow_;
  std::list<Judge<Word>> fast_;
};

std::vector<InputBlock> blocks_for(const Exact& exact, const InputSet& set, Depth depth) {
  const Format& in = *exact.formats().in;
  const size_t arity = exact.op().arity;
  const uint64_t seed =
      mix(digest_of(exact.op().name + exact.mode().suffix()).low, thorough_seed().value_or(0));
  Random random(seed);
  std::vector<InputBlock> blocks;
  if (arity == 1 && in.width == 32) {
    for (uint32_t binade = 0; binade < in.binade_count(); ++binade) {
      const uint32_t field = binade % 256;
      const bool eventful = field <= 1 || field >= 253 || (field >= 124 && field <= 134);
      // Far out, MPFR needs seconds for a block of some expressions.
      if ((thorough_seed() && (!exact.op().written || random.below(24) == 0)) || in.is_integer() ||
          (eventful && (depth == all || random.below(3) == 0)) || random.below(depth == all ? 12 : 40) == 0)
        blocks.push_back(seeded_run(in, binade, seed));
    }
    return blocks;
  }
  const uint64_t count = (depth == some ? 6 : 32) * (thorough_seed() ? 8 : 1);
  // A quick set is the same for every seed.
  for (uint64_t i = 0; i < std::min(count, set.block_count()) && (depth != bulk || set.exhaustive()); ++i)
    blocks.push_back(set.block(set.block_count() <= count ? i : random.below(set.block_count())));
  // Special values of x, against y that cancels it, y near zero, and y near infinity.
  for (const Bits size :
       {Bits{0}, Bits{1}, in.min_normal(), in.power_of_two(0), in.largest(), in.infinity(), in.quiet_nan()}) {
    if (arity != 2 || in.width != 16 || depth != all) break;
    const Bits x = size | random.below(2) * in.sign_bit();
    for (const Bits y : {x ^ in.sign_bit(), random.below(2) * in.sign_bit(), in.infinity()})
      blocks.push_back(set.block(set.ordinal_of({x, y}) / block_size));
  }
  // Dense windows, as a search has them, are where polynomials pay.
  for (uint64_t i = 0; i < count && !set.exhaustive() && !in.is_integer(); ++i) {
    Window window{.seed = random.bits()};
    const Input centre = set[random.below(set.size())];
    for (size_t k = 0; k < arity; ++k) {
      const Bits reach = Bits{1} << std::max(in.fraction_bits() - random.from(9, 20), 0);
      window.sides[k] = {centre[k] - std::min(reach, centre[k]),
                         centre[k] + std::min(reach, in.all_bits() - centre[k])};
    }
    blocks.push_back(window.block(0, arity));
  }
  return blocks;
}

template <class Word>
uint64_t compare_as(const Exact& exact, Depth depth) {
  CAPTURE(exact.op().name, exact.formats().name(), exact.mode().suffix());
  const InputSet set({std::string(exact.input_bits() <= 32 ? InputSpec::exhaustive : InputSpec::quick)},
                     exact);
  const bool stored = exact.input_bits() <= 16;  // Then one block's outputs at a time are enough.
  const auto comparison = std::make_unique<Comparison<Word>>(exact, stored ? block_size : set.size(), depth);
  uint64_t count = 0;
  for (InputBlock& block : blocks_for(exact, set, depth)) {
    if (stored) block.index = 0;
    comparison->check(block);
    count += block.count;
  }
  return count;
}

// Returns the number of inputs.
uint64_t compare(std::string_view op, std::string_view format, Depth depth = all, Mode mode = {}) {
  const Exact exact(find_op(op), Signature::parse(format), mode);
  return exact.formats().out->width == 64 ? compare_as<uint64_t>(exact, depth)
                                          : compare_as<uint32_t>(exact, depth);
}

// In a hundred blocks of f32.
uint64_t settled_for_right_results(const Exact& exact, Bits first) {
  const auto answers = std::make_unique<Reference<uint32_t>>(exact, Oracle::fast);
  const auto judge = std::make_unique<Judge<uint32_t>>(exact, Oracle::fast, uint64_t{1} << 32);
  Tally tally;
  for (uint64_t index = 0; index < 100; ++index) {
    const InputBlock block = InputBlock::run(index, first + index * block_size);
    answers->load(block);
    answers->add_answers();
    judge->load(block);
    judge->sweep({&block, answers->block().want.data()}, tally);
  }
  return judge->reference().settled();
}

template <class Visitor>
void each_op(size_t least_arity, size_t most_arity, Visitor visit) {
  for (const Op& op : all_ops()) {
    if (op.arity >= least_arity && op.arity <= most_arity) visit(op.name);
  }
}

}  // namespace

TEST_CASE("the fast path equals MPFR on all 16-bit inputs", "[fast-16]") {
  each_op(1, 1, [](const std::string& op) {
    compare(op, "f16", has_turn(op, 0, 2) ? all : some);
    compare(op, "bf16", has_turn(op, 1, 2) ? all : some);
  });
}

TEST_CASE("the fast path equals MPFR on runs of f32", "[fast-32]") {
  each_op(1, 1, [](const std::string& op) { compare(op, "f32"); });
}

TEST_CASE("the fast path equals MPFR from one format to another", "[fast-mixed]") {
  for (const char* in : {"f32", "f16", "bf16"}) {
    for (const char* out : {"f64", "f32", "f16", "bf16"}) compare("cast", fmt::format("{}:{}", in, out));
  }
  for (const char* op : {"exp", "sin", "tan", "tanh", "softplus", "round"}) {
    for (const char* format : {"f32:f16", "f32:bf16", "f16:f32", "bf16:f32"}) compare(op, format);
  }
  compare("floor", "f32:f64");
  for (const char* format : {"f32:f64", "f64:f32", "f64:f16", "f32:e4m3fn", "f16:e5m2fnuz", "e2m3"}) {
    for (const char* op : {"exp", "sin", "lgamma"}) compare(op, format, some);
  }
}

TEST_CASE("the fast path equals MPFR on casts between any two formats, under each policy", "[fast-casts]") {
  for (uint64_t i = 0; const Format& out : all_formats()) {
    for (const Format& in : all_formats()) {
      for (Mode mode : every_rounding()) {
        for (const bool saturate : {false, true}) {
          mode.saturate = saturate;
          if (mix(++i, thorough_seed().value_or(0)) % (in.name == "f32" ? 2 : 8) == 0 ||
              (thorough_seed() && in.name == "f32"))
            compare("cast", fmt::format("{}:{}", in.name, out.name), some, mode);
        }
      }
    }
  }
}

TEST_CASE("the fast path equals MPFR on integers of every size and sign", "[fast-casts]") {
  for (const char* formats : {"i32:f32", "u32:f32", "i32:f64", "i32:bf16", "i32:f16", "i32:e4m3fn"}) {
    for (const Mode& mode : every_rounding()) {
      const Exact exact(find_op("cast"), Signature::parse(formats), mode);
      const auto check_as = [&]<class Word>(Word) {
        const auto comparison = std::make_unique<Comparison<Word>>(exact, uint64_t{1} << 32, some);
        Random random(digest_of(formats + mode.suffix()).low + thorough_seed().value_or(0));
        for (int bits = 12; bits < 31; ++bits) {
          // Up to a power of two, from it, or anywhere above it.
          const uint32_t power = 1U << bits;
          const std::array sizes{power - block_size, power,
                                 power + static_cast<uint32_t>(random.below(power))};
          for (const uint32_t first : {sizes[random.below(3)], 0 - sizes[random.below(3)] - block_size}) {
            CAPTURE(formats, mode.suffix());
            comparison->check(InputBlock::run(0, first));
          }
        }
      };
      exact.formats().out->width == 64 ? check_as(uint64_t{}) : check_as(uint32_t{});
    }
  }
}

TEST_CASE("the fast path equals MPFR in the directed modes and with flush-to-zero", "[fast-modes]") {
  each_op(1, 1, [](const std::string& op) {
    for (const Rounding rounding : {Rounding::zero, Rounding::up, Rounding::down}) {
      if (has_turn(op, std::to_underlying(rounding) - 1, 3))
        compare(op, "f32", some, {rounding, rounding == Rounding::zero});
      compare(op, rounding == Rounding::up ? "f16" : "bf16", some,
              {rounding, false, rounding == Rounding::down});
    }
  });
}

TEST_CASE("zero for an underflow that rounds up is misrounded, unless results may flush", "[fast-modes]") {
  const Format& f32 = find_format("f32");
  const InputBlock inputs = seeded_run(f32, f32.binade(std::bit_cast<uint32_t>(-1000.0F)), 1);
  const Lanes<uint32_t> zeros{};
  for (const bool ftz : {false, true}) {
    const auto judged = [&](Oracle oracle) {
      Judge<uint32_t> judge({find_op("exp"), {&f32, &f32}, {Rounding::up, ftz}}, oracle, uint64_t{1} << 32);
      Tally tally;  // With a record, so that the shortcuts apply.
      tally.peaks[{Stratum::subnormal, tally.focus.cell_of(f32, inputs.x().first)}] = {Ulps::one(), {}};
      judge.load(inputs);
      judge.sweep({&inputs, zeros.data()}, tally);
      return tally;
    };
    const Tally fast = judged(Oracle::fast);
    CHECK(fast.slices.begin()->second.misrounded == (ftz ? 0 : block_size));
    CHECK(difference(fast, judged(Oracle::mpfr)).empty());
  }
}

TEST_CASE("the fast path equals MPFR in f64", "[fast-64]") {
  each_op(1, 1, [](const std::string& op) {
    compare(op, "f64", some);
    compare(op, "f64", some, every_rounding()[1 + op.size() % 3]);
  });
}

TEST_CASE("the fast path equals MPFR with several arguments", "[fast-tuples]") {
  each_op(2, 4, [](const std::string& op) {
    for (const char* format : {"f16", "bf16", "f32", "f64", "e4m3fn", "e5m2fnuz", "e2m1", "bf16:f32"}) {
      compare(op, format, some);
      compare(op, format, some, every_rounding()[1 + (op.size() + format[1]) % 3]);
    }
  });
  for (const std::string_view op : pair_op_names) {
    for (const char* format : {"f16", "bf16"}) {
      compare(op, format);
      compare(op, format, all, {every_rounding()[1 + op.size() % 3].rounding, op == "mul", op == "div"});
    }
  }
}

TEST_CASE("errors that are decimals or whole need little MPFR", "[fast-written]") {
  constexpr Bits tiny = 0x10100000;
  constexpr Bits forty = 0x42200000;
  constexpr Bits huge = 0x50100000;
  struct Run {
    const char* op;
    Bits start;
    uint64_t most_settled = 200;
  };
  // A staircase may take the answers or the errors of its first block to see that the lane model suits it.
  const std::vector<Run> runs{
      {"mish", tiny},
      {"x*0.1", tiny},
      {"-0.3*x", tiny},
      {"fmax(x,x/100)", tiny},
      {"tanh(x)/5", tiny},
      {"0.3*expm1(x)", tiny},
      {"tanh(x)/5", forty},
      {"1.7159*tanh(2*x/3)", forty},
      {"0.1+0.8*sigmoid(x)", huge},
      {"0.2*x+0.8*softplus(x)", huge},
      {"x-tanh(x)", forty},
      {"log(cosh(x))", huge},
      {"1-sigmoid(x)", huge},
      {"cos(2*pi*x)", huge},
      {"sin(-pi/180*x)", huge},
      {"floor(x)*0.1", forty},
      {"floor(x+0.5)", 0x59800000, block_size},  // From 2^52 on, a double lacks the half.
      {"rint(x+1.5)", 0x5a000000, block_size},
      {"round(x-0.5)", 0x59900000, block_size},
      {"trunc(x-0.75)", 0x70000000, 2 * block_size},
      {"ceil(x/3)", 0x70000000, block_size},
      {"x-floor(x)", forty, block_size},
      {"x-floor(x)", huge, block_size}};
  for (const auto& [op, start, most_settled] : runs) {
    for (const Mode& mode : every_rounding()) {
      const Exact exact(find_op(op), Signature::parse("f32"), mode);
      const auto comparison = std::make_unique<Comparison<uint32_t>>(exact, uint64_t{1} << 32, all);
      for (const Bits first : {start, start | 0x80000000}) {
        CAPTURE(exact.op().name, first, mode.suffix());
        comparison->check(InputBlock::run(0, first));
        CHECK(settled_for_right_results(exact, first) <= most_settled);
      }
    }
  }
}

TEST_CASE("a zero keeps the sign, the pole and the NaN of what it is combined with", "[fast-written]") {
  for (const char* op : {"trunc(x-0.75)", "round(0.75-x)", "rint(x-0.7)*3", "floor(x)*(x-0.75)", "0*sin(4*x)",
                         "relu(-x)/(x-0.7)", "fdim(0,x)*log(x+0.25)", "atan2(0*(x-0.75),-1)",
                         "1/trunc(x-0.75)", "fmod(0*(x-0.7),1)", "sqrt(0*(x-0.7))", "0.3+0/(x-0.75)",
                         "0.3+0/sqrt(x-0.7)", "copysign(1,0*(x-0.7))"}) {
    const Exact exact(find_op(op), Signature::parse("f32"));
    const auto comparison = std::make_unique<Comparison<uint32_t>>(exact, uint64_t{1} << 32, some);
    for (const float x : {0.6F, 0.7F, 0.75F, 0.9F}) {
      CAPTURE(op);
      comparison->check(InputBlock::run(0, std::bit_cast<uint32_t>(x) - block_size / 2));
    }
    compare(op, "f16", some);
  }
}

TEST_CASE("the fast path equals MPFR on expressions", "[fast-written]") {
  for (const char* op : {"x*erfc(-x/sqrt(2))/2",
                         "0.5*x*(1+erf(x/sqrt(2)))",
                         "0.5*x*(1+tanh(0.7978845608*(x+0.044715*x^3)))",
                         "log(1+exp(x))",
                         "sin(x)/x",
                         "(exp(x)-1)/x",
                         "log1p(x)/x/(1+tanh(x)/x)",
                         "x+1",
                         "3*x",
                         "x*0.1",
                         "0.2*x+0.5",
                         "fmax(x,x/100)",
                         "sin(x)/5",
                         "sin(30*x+0.1)",
                         "(1-cos(x))/(x*x)",
                         "tan((1-x)/3)",
                         "x*x",
                         "x*fmin(fmax(x+3,0),6)/6",
                         "cos(2*pi*x)",
                         "sin(x*pi/180)",
                         "sin(exp(-x*x))",
                         "2^x-1",
                         "x-floor(x)",
                         "x-tanh(x)",
                         "log(x+sqrt(x*x+1))",
                         "x/sqrt(1+x*x)/5",
                         "log(cosh(x))",
                         "log(exp(x)-1)",
                         "log(1-exp(-x))",
                         "1-tanh(x)^2",
                         "exp(x)/(1+exp(x))^2",
                         "0.1+0.8*sigmoid(x)",
                         "0.2*x+0.8*softplus(x)",
                         "exp(-1/x)",
                         "pow(x,1.5)",
                         "round(x/0.1)*0.1",
                         "fmod(x,3)",
                         "atan2(1,x)",
                         "x*y-z*w",
                         "silu(x)*y",
                         "hypot(x,y)/z",
                         "tan(x+y)",
                         "copysign(x,log(y))"}) {
    compare(op, "f32", some);
    if (has_turn(op, 0, 3)) compare(op, "f16", some);
    if (has_turn(op, 1, 3)) compare(op, "f64", some);
    if (has_turn(op, 2, 3)) compare(op, "f32", some, every_rounding()[1 + std::strlen(op) % 3]);
  }
  // Rounding down gives their zeros other signs.
  for (const char* op : {"x-floor(x)", "abs(x)+x", "x*y-y*x", "x+y*z"}) {
    for (const char* format : {"f32", "bf16", "f64"}) compare(op, format, some, {Rounding::down});
  }
}

// Every op gets about the same time, in turns with a fresh seed, format and mode. ci/oracle-lane runs it
// twice at once.
TEST_CASE("the fast path equals MPFR on half a billion inputs", "[.bulk]") {
  REQUIRE(thorough_seed());
  std::vector<std::tuple<double, uint64_t, std::string>> seconds_inputs_op;
  for (const Op& op : all_ops()) seconds_inputs_op.emplace_back(0, 0, op.name);
  uint64_t total = 0;
  for (Random random(*thorough_seed()); total < 500'000'000;) {
    auto& [seconds, inputs, op] = *std::ranges::min_element(seconds_inputs_op);
    thorough_seed() = random.bits();
    const std::array formats = find_op(op).arity == 2 ? std::array{"f32", "f64", "f16", "bf16"}
                                                      : std::array{"f32", "f32", "f32", "f64"};
    const char* format = formats[random.below(4)];
    const Mode mode = every_rounding()[std::max(random.from(-2, 3), 0)];
    const auto start = std::chrono::steady_clock::now();
    const uint64_t count = compare(op, format, bulk, mode);
    seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    inputs += count;
    total += count;
  }
  const auto [seconds, fewest, op] =
      std::ranges::min(seconds_inputs_op, {}, [](const auto& row) { return std::get<1>(row); });
  fmt::print("{} inputs agree. The op with the fewest is {}, with {}.\n", total, op, fewest);
}
