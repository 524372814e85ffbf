#include "reports/report/evidence.h"

#include <deque>

#include "oracles/formats/text.h"

namespace lastbit {
namespace {

template <class Value, class Make>
std::shared_ptr<const Value> remembered(const std::string& key, const Report& report, Make make) {
  thread_local std::deque<std::pair<std::string, std::shared_ptr<const Value>>> latest;
  for (const auto& [known, value] : latest) {
    if (known == key) return value;
  }
  if (latest.size() == 4) latest.pop_back();
  try {
    return latest.emplace_front(key, std::make_shared<const Value>(make())).second;
  } catch (const Json::exception& error) {
    throw Error("{}: {}", report.path, explain(error));
  } catch (const Error& error) {
    throw Error("{}: {}", report.path, error.what());
  }
}

// The hash shows damage. This shows a detail that is whole, but is not of such a result.
bool fits(const Detail& detail, const Result& result) {
  const Format& in = *result.formats.in;
  const std::vector<Bits>& cuts = detail.focus.cuts;
  if (std::ranges::adjacent_find(cuts, std::greater_equal()) != cuts.end() ||
      std::ranges::any_of(cuts, [&](Bits cut) { return cut > in.all_bits() || in.fraction(cut) == 0; }))
    return false;
  const std::vector<BitRange> cells = detail.focus.cells(in);
  const auto in_its_cell = [&](const Detail::CellFinding& finding) {
    return finding.cell < cells.size() && finding.inputs.first <= finding.inputs.last &&
           cells[finding.cell].holds(finding.inputs);
  };
  const uint64_t size = result.input_set.size;
  const bool complete = result.status == Status::complete;
  const bool stored =
      !detail.residues.empty() || (complete && keeps_outputs(result.arity() * in.stored_width(), size));
  return std::ranges::all_of(detail.peaks,
                             [&](const Detail::CellPeak& peak) { return peak.cell < cells.size(); }) &&
         std::ranges::all_of(detail.findings, in_its_cell) && detail.slices.size() == slice_count(size) &&
         detail.residues.size() == (stored ? size : 0) && detail.nan_bits.size() == detail.residues.size();
}

void add_option(std::string& command, std::string_view name, std::string_view value) {
  if (!value.empty())
    command += fmt::format(" --{}{}{}", name, value.starts_with('-') ? '=' : ' ', shell_word(value));
}

void add_launcher(std::string& command, const Launch& launch) {
  add_option(command, "launcher", launch.launcher);
  add_option(command, "worker", launch.worker);
  for (const std::string& variable : launch.environment) add_option(command, "env", variable);
}

}  // namespace

std::shared_ptr<const Detail> Evidence::detail() const {
  const std::string key = fmt::format("{} {} {} {} {}", result->detail, result->formats.in->name, result->op,
                                      result->input_set.size, result->status == Status::complete);
  return remembered<Detail>(key, *report, [&] {
    Detail detail = read_detail(report->details.at(result->detail));
    if (detail_key(detail) != result->detail || !fits(detail, *result))
      throw Error("the detail of {} is damaged", result->name);
    return detail;
  });
}

std::shared_ptr<const InputSet> Evidence::inputs() const {
  return remembered<InputSet>(
      fmt::format("{} {} {} {}", result->input_set.digest, result->formats.in->name, result->arity(),
                  result->input_set.size),
      *report, [&] {
        InputSet inputs(spec_of(*result, *report), exact());
        if (inputs.digest().hex() != result->input_set.digest || inputs.size() != result->input_set.size)
          throw Error("the inputs of {} do not match their digest", result->name);
        return inputs;
      });
}

void Evidence::check_figures() const {
  const std::shared_ptr<const Detail> stored = detail();
  std::optional<Ulps> worst;
  std::optional<Ulps> normal;
  uint64_t steps = 0;
  for (const Detail::CellPeak& peak : stored->peaks) {
    worst = std::max(worst.value_or(Ulps()), peak.error);
    if (peak.stratum == Stratum::normal) normal = worst;
    steps = std::max(steps, peak.steps);
  }
  std::map<Finding, uint64_t> in_detail;
  std::map<Finding, uint64_t> listed;
  for (const Detail::CellFinding& finding : stored->findings) in_detail[finding.kind] += finding.count;
  for (const FindingReport& finding : result->findings) {
    if (!finding.fatal() || result->status == Status::complete) listed[finding.kind] += finding.count;
  }
  uint64_t misrounded = 0;
  for (const Detail::SlicePrint& slice : stored->slices) misrounded += slice.misrounded;
  const auto figure = [](const std::optional<Worst>& shown) {
    return shown ? std::optional(shown->error) : std::nullopt;
  };
  if (worst != figure(result->worst) || normal != figure(result->worst_normal) ||
      steps != result->max_steps || misrounded != result->misrounded || in_detail != listed) {
    throw Error("{}: the figures of {} on {} do not match its detail; was the report edited?", report->path,
                result->name, result->target);
  }
}

Input Evidence::input_of(const Witness& witness) const {
  if (witness.ordinal < result->input_set.size) return (*inputs())[witness.ordinal];
  const std::shared_ptr<const Detail> stored = detail();
  if (witness.ordinal - result->input_set.size >= stored->strays.size())
    throw Error("{}: a witness of {} has no input", report->path, result->name);
  return stored->strays[witness.ordinal - result->input_set.size];
}

Example Evidence::example(const Witness& witness) const {
  const Input input = input_of(witness);
  // An input that was undecided may no longer be so.
  const FindingReport* undecided = result->finding(Finding::undecided);
  const Bits want = undecided != nullptr && undecided->example.input == input ? undecided->example.want
                                                                              : exact().answer(input).want;
  return {input, (want + witness.residue) & result->formats.out->all_bits(), want, witness.layout,
          witness.index};
}

std::string Evidence::replay_command(std::optional<Input> input) const {
  std::string command = "lastbit replay " + shell_word(report->path);
  add_option(command, "case", result->name);
  add_option(command, "target", result->target);
  if (input) add_option(command, "input", to_hex(*result->formats.in, *input, result->arity()));
  add_launcher(command, report->run.request.launch);
  return command;
}

std::string Evidence::run_command() const {
  std::string command = "lastbit run";
  add_option(command, "like", report->path);
  add_option(command, "filter", result->name);
  add_option(command, "target", result->target);
  add_launcher(command, report->run.request.launch);
  return command;
}

std::vector<Evidence> results_of(const Report& report) {
  std::vector<Evidence> all;
  for (const Result& result : report.results) all.push_back({&report, &result});
  return all;
}

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("+,-./:=@_").contains(static_cast<char>(letter));
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

}  // namespace lastbit
