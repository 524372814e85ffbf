#include "reports/report/report.h"

#include <numeric>

#include "reports/report/packing.h"

namespace lastbit {

bool Selection::selects(const std::string& case_name, const std::string& target, const std::string& its_op,
                        const std::string& its_format) const {
  return filter.selects(case_name, target) && (op.empty() || lower_case(op) == its_op) &&
         (format.empty() || Signature::parse(format).name() == its_format);
}

InputSetRecord record_inputs(const InputSpec& spec, const InputSet& inputs, Report& report) {
  InputSetRecord record{{spec.generator, spec.seed, spec.range}, inputs.size(), inputs.digest().hex()};
  if (spec.generator == InputSpec::list) {
    std::vector<Bits> gaps(spec.listed.size());
    std::adjacent_difference(spec.listed.begin(), spec.listed.end(), gaps.begin());
    report.input_lists[record.digest] = pack_numbers(gaps);
  }
  return record;
}

InputSpec spec_of(const Result& result, const Report& report) {
  InputSpec spec = result.input_set.spec;
  const auto list = report.input_lists.find(result.input_set.digest);
  if (spec.generator == InputSpec::list && list != report.input_lists.end()) {
    spec.listed = unpack_numbers(list->second);
    std::partial_sum(spec.listed.begin(), spec.listed.end(), spec.listed.begin());
  }
  return spec;
}

}  // namespace lastbit
