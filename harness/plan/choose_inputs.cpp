#include "harness/plan/choose_inputs.h"

#include "oracles/inputs/input_file.h"

namespace lastbit {
namespace {

// Null if a file has none for this format.
std::shared_ptr<const InputSpec> spec_for(const InputChoice& choice, const std::optional<std::string>& file,
                                          const Format& format) {
  InputSpec spec{.generator =
                     file ? std::string(InputSpec::list) : *InputSpec::find_generator(choice.inputs)};
  // Other sets take none, so that their probes agree between any two runs.
  if (spec.generator == InputSpec::quick) spec.seed = choice.seed;
  if (!choice.range.empty()) spec.range = ValueRange::parse(format, choice.range);
  if (file) {
    try {
      spec.listed = read_inputs(*file, format);
    } catch (const Error& error) {
      throw Error("{}: {}", choice.inputs, error.what());
    }
    std::erase_if(spec.listed,
                  [ranges = spec.bit_ranges(format)](Bits input) { return !any_holds(ranges, input); });
    if (spec.listed.empty()) return nullptr;
  }
  spec.check(format);
  return std::make_shared<const InputSpec>(std::move(spec));
}

}  // namespace

void choose_inputs(const InputChoice& choice, std::vector<Entry>& entries) {
  std::optional<std::string> file;
  if (!InputSpec::find_generator(choice.inputs)) {
    if (!std::filesystem::exists(choice.inputs))
      throw unknown_name("input set or file", choice.inputs, {"quick", "exhaustive"});
    file = read_file(choice.inputs);
  }
  std::map<const Format*, std::shared_ptr<const InputSpec>> specs;
  for (Entry& entry : entries) {
    const Format* format = Signature::parse(entry.info.format).in;
    if (!specs.contains(format)) specs[format] = spec_for(choice, file, *format);
    entry.inputs = specs[format];
  }
  std::erase_if(entries, [](const Entry& entry) { return !entry.inputs; });
  if (entries.empty())
    throw Error("{} has no inputs for these cases' formats{}", choice.inputs,
                choice.range.empty() ? "" : " and range");
}

void repeat_inputs(const Report& report, std::vector<Entry>& entries) {
  std::map<std::string, std::shared_ptr<const InputSpec>> by_digest;
  std::map<std::string, std::shared_ptr<const InputSpec>> by_case;
  for (const Result& result : report.results) {
    if (result.status == Status::skipped) continue;
    auto& spec = by_digest[result.input_set.digest + std::string(result.formats.in->name)];
    if (!spec) spec = std::make_shared<const InputSpec>(spec_of(result, report));
    spec->check(*result.formats.in);
    by_case[result.name] = spec;
  }
  for (Entry& entry : entries) entry.inputs = by_case[entry.name];
  const std::string first = entries.front().name;
  std::erase_if(entries, [](const Entry& entry) { return !entry.inputs; });
  if (entries.empty())
    throw Error("{} has none of these cases, such as {}; --name gives a kernel its old name", report.path,
                first);
}

}  // namespace lastbit
