// A stored result with all that can be recovered about it: its detail, its inputs, and its examples.
#pragma once

#include <memory>

#include "reports/report/detail.h"
#include "reports/report/report.h"

namespace lastbit {

struct Evidence {
  const Report* report;
  const Result* result;

  const Result* operator->() const { return result; }
  [[nodiscard]] bool measured() const { return result->status != Status::skipped; }
  [[nodiscard]] bool has_inputs() const { return result->input_set.spec.generator != InputSpec::unkept; }
  [[nodiscard]] Exact exact() const { return {find_op(result->op), result->formats, result->mode}; }

  // Both are checked against their hashes, and each thread keeps the latest few.
  [[nodiscard]] std::shared_ptr<const Detail> detail() const;
  [[nodiscard]] std::shared_ptr<const InputSet> inputs() const;

  // Throws if the figures that people read are not those of the detail, on which verdicts rest.
  void check_figures() const;

  [[nodiscard]] Input input_of(const Witness& witness) const;
  [[nodiscard]] Example example(const Witness& witness) const;

  // The commands that show an input again, and that measure the result anew.
  [[nodiscard]] std::string replay_command(std::optional<Input> input) const;
  [[nodiscard]] std::string run_command() const;
};

std::vector<Evidence> results_of(const Report& report);

// As one word of a POSIX shell.
std::string shell_word(std::string_view text);

}  // namespace lastbit
