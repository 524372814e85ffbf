#include "harness/plan/context.h"

#include "harness/probes/schedule.h"
#include "harness/workers/requests.h"
#include "oracles/formats/text.h"

namespace lastbit {
namespace {

std::vector<Replayable> headline_examples(const Result& result) {
  std::vector<Replayable> examples;
  if (result.worst) examples.push_back({"max ulp", result.worst->example});
  if (result.worst && result.worst_normal && result.worst_normal->example != result.worst->example)
    examples.push_back({"normal", result.worst_normal->example});
  if (result.tensor && result.tensor->roundoffs)
    examples.push_back(
        {"roundoffs",
         {result.tensor->roundoffs->input, result.tensor->roundoffs->got, result.tensor->roundoffs->want}});
  for (const FindingReport& finding : result.findings)
    examples.push_back({std::string(info(finding.kind).name), finding.example,
                        finding.fatal() ? Replayable::died : Replayable::returned, finding.kind});
  return examples;
}

// Empty unless the input can stand at that index there.
std::vector<Input> array_in(const InputSet& inputs, const Format& format, const Example& example) {
  const uint64_t ordinal = inputs.ordinal_of(example.input);
  const auto lane = static_cast<uint32_t>(ordinal % block_size);
  if (!inputs.holds(example.input) || lane < example.index ||
      (example.layout.length == block_size && lane != example.index))
    return {};
  InputBlock block = inputs.block(ordinal / block_size);
  if (example.layout.neighbours != Neighbours::own)
    block = among(example.layout.neighbours, lane % 2, format, inputs, block);
  std::vector<Input> array;
  for (uint32_t i = lane - example.index; array.size() < example.layout.length; ++i)
    array.push_back(block[std::min(i, block.count - 1)]);
  return array;
}

}  // namespace

std::vector<Replayable> examples_of(Evidence result, std::optional<Input> input) {
  std::vector<Replayable> examples = headline_examples(*result.result);
  if (!input) return examples;
  std::erase_if(examples, [&](const Replayable& other) { return other.example.input != *input; });
  const auto add = [&](std::string_view label, const Example& example, std::optional<Finding> finding = {}) {
    if (!std::ranges::contains(examples, example, &Replayable::example))
      examples.push_back({std::string(label), example, Replayable::returned, finding});
  };
  const std::shared_ptr<const Detail> detail = result.detail();
  for (const Detail::CellPeak& peak : detail->peaks) {
    if (result.input_of(peak.witness) == *input) add("worst of its binade", result.example(peak.witness));
  }
  for (const Detail::CellFinding& finding : detail->findings) {
    if (result.input_of(finding.first) == *input)
      add(info(finding.kind).name, result.example(finding.first), finding.kind);
  }
  for (const auto& [tolerance, witness] : detail->beyond_tolerance) {
    if (result.input_of(witness) == *input) add("beyond tolerance", result.example(witness));
  }
  if (!examples.empty()) return examples;

  const std::shared_ptr<const InputSet> inputs = result.inputs();
  if (!inputs->holds(*input))
    throw Error("{} is not among the inputs of {}; `lastbit eval` takes any",
                to_hex(*result->formats.in, *input, result->arity()), result->name);
  const uint64_t ordinal = inputs->ordinal_of(*input);
  const bool stored = !detail->residues.empty() && result->status == Status::complete;
  return {{"input", result.example(Witness::in_sweep(ordinal, stored ? detail->residues.at(ordinal) : 0)),
           stored ? Replayable::returned : Replayable::unrecorded}};
}

std::vector<Input> array_of(Evidence result, const Example& example) {
  if (result->of_tensors()) return {example.input};
  std::vector<Input> array(example.layout.length, example.input);
  if (example.layout.neighbours == Neighbours::copies) return array;
  // A large sweep was probed on the quick set, in the sweep's layout as well as in others.
  const Format& in = *result->formats.in;
  const bool probed_apart = result->probed != result->inputs && result->probed > 0;
  array = example.layout == Layout() || !probed_apart ? array_in(*result.inputs(), in, example)
                                                      : std::vector<Input>();
  if (probed_apart && array.empty())
    array = array_in(InputSet(Subject{"", "", {}, result->input_set.spec}.probe_inputs(), result.exact()), in,
                     example);
  if (array.empty())
    throw Error("{}: an example of {} is not where its input set has it", result.report->path, result->name);
  return array;
}

}  // namespace lastbit
