#include "harness/plan/context.h"

#include "harness/workers/requests.h"
#include "oracles/formats/text.h"

namespace lastbit {
namespace {

std::vector<Replayable> headline_examples(const Result& result) {
  std::vector<Replayable> examples;
  if (result.worst) examples.push_back({"max ulp", result.worst->example});
  if (result.worst && result.worst_normal && result.worst_normal->example != result.worst->example)
    examples.push_back({"normal", result.worst_normal->example});
  for (const FindingReport& finding : result.findings) {
    // A death that no input causes alone is replayed in its block.
    Example example = finding.example;
    if (finding.fatal() && finding.ranges.at(0).first == finding.ranges.at(0).last)
      example.index = UINT32_MAX;
    examples.push_back({std::string(info(finding.kind).name), example,
                        finding.fatal() ? Replayable::died : Replayable::returned});
  }
  return examples;
}

// Empty unless the input stands at that index there.
std::vector<Bits> array_in(const InputSet& inputs, const Example& example) {
  const uint64_t ordinal = inputs.ordinal_of(example.input);
  if (ordinal >= inputs.size() || inputs[ordinal] != example.input ||
      ordinal % block_size % example.length != example.index)
    return {};
  const InputBlock block = inputs.block(ordinal / block_size);
  std::vector<Bits> array;
  for (uint32_t lane = ordinal % block_size - example.index; array.size() < example.length; ++lane)
    array.push_back(block[std::min(lane, block.count - 1)]);
  return array;
}

}  // namespace

std::vector<Replayable> examples_of(Evidence result, std::optional<Bits> input) {
  std::vector<Replayable> examples = headline_examples(*result.result);
  if (!input) return examples;
  std::erase_if(examples, [&](const Replayable& other) { return other.example.input != *input; });
  const auto add = [&](std::string_view label, const Example& example) {
    if (std::ranges::find(examples, example, &Replayable::example) == examples.end())
      examples.push_back({std::string(label), example});
  };

  const std::shared_ptr<const InputSet> inputs = result.inputs();
  const uint64_t ordinal = inputs->ordinal_of(*input);
  if (ordinal >= inputs->size() || (*inputs)[ordinal] != *input) {
    throw Error("{} is not among the inputs of {}; `lastbit eval` takes any",
                to_hex(*result->formats.in, *input), result->name);
  }
  const std::shared_ptr<const Detail> detail = result.detail();
  for (const Detail::CellPeak& peak : detail->peaks) {
    if (peak.witness.ordinal == ordinal) add("worst of its binade", result.example(peak.witness));
  }
  for (const Detail::CellFinding& finding : detail->findings) {
    if (finding.inputs.first == *input) add(info(finding.kind).name, result.example(finding));
  }
  for (const auto& [tolerance, example] : detail->beyond_tolerance) {
    if (example.input == *input) add("beyond tolerance", example);
  }
  if (examples.empty()) {
    const bool stored = !detail->residues.empty() && result->status == Status::complete;
    const Witness in_sweep{ordinal, stored ? detail->residues.at(ordinal) : 0, block_size,
                           static_cast<uint32_t>(ordinal % block_size)};
    examples.push_back(
        {"input", result.example(in_sweep), stored ? Replayable::returned : Replayable::unrecorded});
  }
  return examples;
}

std::vector<Bits> array_of(Evidence result, const Replayable& replayable) {
  const Example& example = replayable.example;
  std::vector<Bits> array(example.length, example.input);
  if (example.index == UINT32_MAX) return array;
  // A large sweep was probed on the quick set, in full blocks as well as short arrays.
  const bool probed_apart = result->probed != result->inputs && result->probed > 0;
  if (example.length == block_size || !probed_apart) array = array_in(*result.inputs(), example);
  if (probed_apart && (example.length != block_size || array.empty())) {
    array =
        array_in(InputSet(Subject{"", "", result->input_set.spec}.probe_inputs(), result.exact()), example);
  }
  if (array.empty())
    throw Error("{}: an example of {} is not where its input set has it", result.report->path, result->name);
  return array;
}

}  // namespace lastbit
