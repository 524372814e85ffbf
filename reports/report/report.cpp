#include "reports/report/report.h"

#include <numeric>

#include "reports/report/packing.h"

namespace lastbit {

// Listed inputs are packed an argument at a time, as differences.
InputSetRecord record_inputs(const InputSpec& spec, const InputSet& inputs, Report& report) {
  InputSetRecord record{spec, inputs.size(), inputs.digest().hex()};
  record.spec.listed.clear();
  std::vector<Bits> numbers;
  for (size_t argument = 0; argument < inputs.domain().size(); ++argument) {
    for (const Input& input : spec.listed) numbers.push_back(input[argument]);
  }
  std::adjacent_difference(numbers.begin(), numbers.end(), numbers.begin());
  if (!numbers.empty() && !inputs.exhaustive()) report.input_lists[record.digest] = pack_numbers(numbers);
  return record;
}

InputSpec spec_of(const Result& result, const Report& report) {
  InputSpec spec = result.input_set.spec;
  const auto list = report.input_lists.find(result.input_set.digest);
  if (list == report.input_lists.end()) return spec;
  std::vector<Bits> numbers = unpack_numbers(list->second);
  std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  spec.listed.resize(numbers.size() / result.arity());
  for (size_t i = 0; i < spec.listed.size() * result.arity(); ++i)
    spec.listed[i % spec.listed.size()][i / spec.listed.size()] = numbers[i];
  return spec;
}

}  // namespace lastbit
