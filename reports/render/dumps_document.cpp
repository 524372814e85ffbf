#include "oracles/formats/text.h"
#include "reports/render/document.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

uint64_t steps_apart(const DumpDifference& found) {
  return found.farthest ? found.format->steps_between(found.farthest->values[0], found.farthest->values[1])
                        : 0;
}

}  // namespace

Document dumps_document(const DumpDifference& found) {
  const auto describe_at = [&](const DumpDifference::At& at) {
    return fmt::format("index {}: {} against {}", at.index, with_bits(*found.format, at.values[0]),
                       with_bits(*found.format, at.values[1]));
  };
  Document document{.title = "lastbit diff", .columns = {"a", "b", "values", "differing", "steps_apart"}};
  document.headline = found.differing == 0 ? fmt::format("All {} are the same", counted(found.size, "value"))
                                           : fmt::format("{} of {} differ", with_commas(found.differing),
                                                         counted(found.size, "value"));
  Check& check = document.checks.emplace_back(
      Check{found.names[0], "against " + found.names[1],
            found.differing > 0 ? Check::Outcome::fails : Check::Outcome::passes});
  check.cells = {found.names[0], found.names[1], found.size, found.differing, steps_apart(found)};
  if (found.farthest)
    check.details.push_back(fmt::format("up to {} apart, at {}", counted(steps_apart(found), "step"),
                                        describe_at(*found.farthest)));
  if (found.one_nan > 0)
    check.details.push_back(fmt::format("NaN on one side only at {}", with_commas(found.one_nan)));
  for (const DumpDifference::At& at : found.first) check.details.push_back("  " + describe_at(at));
  if (found.only_nan_bits > 0)
    document.notes.push_back(
        fmt::format("NaN signs or payloads differ at {}", with_commas(found.only_nan_bits)));
  return document;
}

Json dumps_json(const DumpDifference& found) {
  Json examples = Json::array();
  for (const auto& [index, values] : found.first)
    examples.push_back(
        {{"index", index},
         {"got", Json::array({to_hex(*found.format, values[0]), to_hex(*found.format, values[1])})}});
  const Json result{{"case", found.format->name}, {"same", found.differing == 0},
                    {"sides", found.names},       {"values", found.size},
                    {"count", found.differing},   {"steps_apart", steps_apart(found)},
                    {"one_nan", found.one_nan},   {"only_nan_bits", found.only_nan_bits},
                    {"examples", examples}};
  return {{"schema", "lastbit-dump-diff/1"}, {"results", Json::array({result})}};
}

}  // namespace lastbit
