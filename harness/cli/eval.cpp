#include "harness/cli/commands.h"
#include "harness/cli/options.h"
#include "harness/workers/requests_json.h"
#include "oracles/formats/text.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

using Rows = std::vector<std::vector<std::string>>;

// As far as MPFR's range reaches; beyond it, a bound.
std::string exact_digits(const Exact& exact, const Input& input) {
  const Interval value = exact.value(input, 256);
  if (!value.known) return value.undefined ? "undefined" : "unknown";
  const bool high_is_limit = mpfr_regular_p(value.high.value) == 0;
  const bool out_of_range = value.low.open && (high_is_limit || mpfr_regular_p(value.low.value) == 0);
  const int digits = out_of_range ? 2 : exact.formats().out->precision / 3 + 12;
  std::array<char, 96> text{};
  mpfr_snprintf(
      text.data(), text.size(), "%.*Rg", digits,
      static_cast<mpfr_srcptr>(high_is_limit || !out_of_range ? value.low.value : value.high.value));
  return (out_of_range ? (high_is_limit ? "above " : "below ") : "") + std::string(text.data());
}

// Returns whether the kernel lived.
bool add_kernel_rows(const Entry& entry, const Exact& exact, const Input& input, Worker& worker, Rows& rows) {
  const std::string label = fmt::format("{} {}", entry.name, entry.target());
  if (!entry.skipped.empty()) {
    rows.push_back({label, "skipped: " + entry.skipped});
    return true;
  }
  std::optional<Bits> body;
  for (const uint32_t length : {block_size, entry.info.contract.length_multiple}) {
    const std::string where = body ? fmt::format("  at length {}", length) : label;
    const Outcome outcome = worker.ask(Call{entry.kernel,
                                            {exact.mode().rounding, exact.mode().ftz},
                                            {static_cast<uint16_t>(length)},
                                            static_cast<uint32_t>(exact.op().arity),
                                            {input}});
    if (const auto* death = std::get_if<Death>(&outcome)) {
      rows.push_back({where, fmt::format("{}: {}", info(death->kind).name, death->reason)});
      return false;
    }
    const Bits got = std::get<Message>(outcome).body.get<Returned>().results.at(0);
    if (body == got) break;
    body = got;
    const Answer answer = exact.answer(input);
    const bool right = exact.formats().out->same(got, answer.want) || exact.also_right(input, got);
    const std::optional<Ulps> error = exact.error(input, got);
    rows.push_back(
        {where, with_bits(*exact.formats().out, got),
         (error ? describe(*error) + " ulp, " : "") + (answer.standing != Standing::judged ? "unjudged"
                                                       : right ? "correctly rounded"
                                                               : "misrounded")});
  }
  return true;
}

int evaluate(KernelOptions& kernels, const std::vector<std::string>& values) {
  const Selection& options = kernels.selection;
  const bool with_kernels = !options.libraries.empty() || options.is_one_kernel() ||
                            !kernels.request.filter.cases.empty() || !kernels.request.filter.targets.empty();
  kernels.prepare();
  Worker worker(kernels.workers);  // Starting one takes longer than all the rest.
  const std::vector<Entry> entries =
      with_kernels ? catalog(kernels.request, worker).entries : std::vector<Entry>();
  if (!with_kernels && (options.op.empty() || options.format.empty()))
    throw Error("eval needs --op and --format, or a kernel");
  if (find_op(with_kernels ? entries[0].info.op : options.op).of_tensors)
    throw Error("eval takes elementwise ops; `lastbit run` measures tensor ops and graphs");
  const Exact exact(find_op(with_kernels ? entries[0].info.op : options.op),
                    Signature::parse(with_kernels ? entries[0].info.format : options.format),
                    with_kernels ? entries[0].mode : options.mode);
  const auto [in, out] = exact.formats();
  for (const Entry& entry : entries) {
    if (entry.info.op != exact.op().name || entry.info.format != exact.formats().name() ||
        entry.mode != exact.mode()) {
      throw Error("eval takes one op and format, but both {} and {} are selected", entries[0].name,
                  entry.name);
    }
  }
  if (values.empty()) throw Error("eval needs a value, such as 1.5, -0x1p-3, inf, or the bits 0x3fc00000");
  const size_t arity = exact.op().arity;
  std::vector<Input> inputs;
  size_t count = 0;
  for (const std::string& value : values) {
    // With one argument, a comma could only be a decimal one.
    for (const std::string_view part : split(value, arity > 1 ? ", " : " ")) {
      if (count % arity == 0) inputs.emplace_back();
      inputs.back()[count++ % arity] = parse_value(*in, part);
    }
  }
  if (count == 0 || count % arity != 0)
    throw Error("{} takes {}, and there are {}", exact.op().name, counted(arity, "argument"),
                counted(count, "value"));

  bool lived = true;
  for (const Input& input : inputs) {
    const Answer answer = exact.answer(input);
    Rows rows{{"input", with_bits(*in, input, arity)},
              {"exact", exact_digits(exact, input)},
              {"want", answer.standing == Standing::judged     ? with_bits(*out, answer.want)
                       : answer.standing == Standing::unjudged ? "anything: no standard defines it"
                                                               : "undecided"}};
    for (const Entry& entry : entries) lived &= add_kernel_rows(entry, exact, input, worker, rows);
    fmt::print("{}{}({}) in {}{}\n{}", exact.op().name, exact.op().written ? " at " : "",
               to_decimal(*in, input, arity), exact.formats().name(), exact.mode().suffix(),
               columns(rows, "  "));
  }
  return lived ? exit_ok : exit_faulty;
}

}  // namespace

void add_eval_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<KernelOptions>();
  CLI::App& command = *app.add_subcommand(
      "eval", "Print the right answer for the values that follow; with --lib or --filter, the kernels' too");
  options->add_to(command);
  // Not a positional option, for which -inf and -.5 would look like flags.
  command.allow_extras()->footer(
      "Values are decimal or hex floats, inf, nan, or bit patterns such as 0x3fc00000.");
  command.callback([options, &command, &status] {
    std::vector<std::string> values = command.remaining();
    std::erase(values, "--");
    status = evaluate(*options, values);
  });
}

}  // namespace lastbit
