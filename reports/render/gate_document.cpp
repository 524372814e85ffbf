#include <fmt/ranges.h>

#include "reports/render/document.h"
#include "reports/render/words.h"
#include "reports/report/report_file.h"

namespace lastbit {
namespace {

// What to run next: the one that shows the failure again, or the one that would decide it.
std::string command_for(const Ruling& ruling, const Failure& failure, const Verdict& verdict) {
  if (!ruling.evidence ||
      !std::ranges::all_of(ruling.evidence->report->run.request.selections, &Selection::can_be_found_again))
    return "";
  if (failure.example) return ruling.evidence->replay_command(failure.example->input);
  if ((*ruling.evidence)->status == Status::incomplete) return ruling.evidence->replay_command(std::nullopt);
  if (!failure.undecided) return "";
  std::string command = ruling.evidence->run_command();
  for (const std::string& file : verdict.budget_files) command += " --budgets " + shell_word(file);
  return command + " -o decided.json";
}

size_t count_sampled(const Verdict& verdict) {
  return static_cast<size_t>(std::ranges::count_if(verdict.rulings, [](const Ruling& ruling) {
    return ruling.failures.empty() && !(*ruling.evidence)->exhaustive;
  }));
}

std::string summary_of(const Ruling& ruling) {
  if (!ruling.evidence) return "";
  const Result& result = *ruling.evidence->result;
  const std::string budget = ruling.budget.empty() ? "" : ", budget " + ruling.budget;
  if (ruling.change.empty()) return describe_accuracy(result) + budget;
  return fmt::format("{}{}{}", ruling.change, budget, result.exhaustive ? "" : ", sampled");
}

Check check_of(const Ruling& ruling, const Verdict& verdict, std::span<const Report> reports) {
  Check check{ruling.name, ruling.evidence ? label_of(*ruling.evidence, reports) : ruling.target,
              Check::Outcome::passes, summary_of(ruling)};
  if (!ruling.change.empty()) check.outcome = Check::Outcome::note;
  if (ruling.evidence) check.results = {*ruling.evidence};
  std::vector<std::string_view> messages;
  for (const Failure& failure : ruling.failures) {
    check.outcome = Check::Outcome::fails;
    messages.push_back(failure.message);
    check.details.push_back(failure.message);
    if (failure.example)
      check.details.push_back("  " + describe_in_full(*ruling.evidence->result, *failure.example));
    if (const std::string command = command_for(ruling, failure, verdict); !command.empty())
      check.details.push_back("  " + command);
  }
  const Result* result = ruling.evidence ? ruling.evidence->result : nullptr;
  if (result != nullptr && !ruling.failures.empty()) {
    for (const Explanation& cause : result->causes) check.details.push_back("it " + describe(cause));
  }
  check.cells = {ruling.evidence ? ruling.evidence->report->path : "",
                 ruling.name,
                 ruling.target,
                 ruling.failures.empty() ? "pass" : "fail",
                 result != nullptr ? Json(!result->exhaustive) : Json(),
                 result != nullptr && result->worst ? Json(result->worst->error.value()) : Json(),
                 ruling.budget,
                 ruling.change,
                 fmt::format("{}", fmt::join(messages, "; "))};
  return check;
}

}  // namespace

Document gate_document(std::span<const Report> reports, const Verdict& verdict) {
  Document document = begin_document("lastbit gate", reports);
  document.columns = {"report",  "case",   "target", "verdict", "sampled",
                      "max_ulp", "budget", "change", "failures"};
  document.notes = verdict.notes;
  for (const Ruling& ruling : verdict.rulings) document.checks.push_back(check_of(ruling, verdict, reports));
  const size_t failed = document.count(Check::Outcome::fails);
  const size_t passed = document.checks.size() - failed;
  const size_t sampled = count_sampled(verdict);
  document.headline = fmt::format("{}: {} failed, {} passed ({} exhaustive, {} sampled)",
                                  failed > 0    ? "FAIL"
                                  : sampled > 0 ? "PASS, sampled"
                                                : "PASS",
                                  with_commas(failed), with_commas(passed), with_commas(passed - sampled),
                                  with_commas(sampled));
  return document;
}

Json gate_json(const Verdict& verdict) {
  Json results = Json::array();
  for (const Ruling& ruling : verdict.rulings) {
    Json& result = results.emplace_back(
        Json{{"case", ruling.name}, {"target", ruling.target}, {"pass", ruling.failures.empty()}});
    if (const std::optional<Evidence>& evidence = ruling.evidence) {
      result.update({{"report", evidence->report->path},
                     {"sampled", !(*evidence)->exhaustive},
                     {"max_ulp", (*evidence)->worst ? Json((*evidence)->worst->error.value()) : Json()},
                     {"budget", ruling.budget},
                     {"change", ruling.change}});
    }
    result["failures"] = Json::array();
    for (const Failure& failure : ruling.failures) {
      Json& entry = result["failures"].emplace_back(
          Json{{"message", failure.message}, {"undecided", failure.undecided}});
      if (failure.example) entry["example"] = write_example(*failure.example, *ruling.evidence->result);
      if (const std::string command = command_for(ruling, failure, verdict); !command.empty())
        entry["command"] = command;
    }
  }
  return {{"schema", "lastbit-gate/1"},
          {"pass", verdict.passes()},
          {"sampled", count_sampled(verdict) > 0},
          {"results", results},
          {"notes", verdict.notes}};
}

}  // namespace lastbit
