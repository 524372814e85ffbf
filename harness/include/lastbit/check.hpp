// Measures a callable from any unit test. It is C++17, and needs the lastbit program but no library.
//
//   const lastbit::Verdict verdict = lastbit::measure("exp", my_exp).within_ulp(1);
//   if (!verdict) std::puts(verdict.text.c_str());
#pragma once

#include <filesystem>
#include <iomanip>
#include <lastbit/connection.hpp>

namespace lastbit {

struct Verdict {
  bool passed;
  std::string text;  // After a failure, with the worst input.

  explicit operator bool() const { return passed; }
};

class Measurement {
 public:
  Measurement(const std::string& op, const Callable& function, const std::vector<std::string>& options) {
    std::string folder = (std::filesystem::temp_directory_path() / "lastbit-XXXXXX").string();
    detail::require(mkdtemp(folder.data()) != nullptr, "make " + folder);
    report_.reset(new std::filesystem::path(folder + "/report.json"), [](const std::filesystem::path* path) {
      std::error_code ignored;
      std::filesystem::remove_all(path->parent_path(), ignored);
      delete path;
    });
    std::vector<std::string> words{"run", "--served", "--op=" + op, "-o", report_->string()};
    bool has_format = false;
    for (const std::string& option : options)
      has_format |= words.emplace_back(option).rfind("--format", 0) == 0;
    if (!has_format) words.push_back("--format=" + function.format);
    summary_ = detail::run_program(words, &function).output;
    summary_.erase(summary_.rfind("\nReport: "));
  }

  [[nodiscard]] Verdict within_ulp(double most) const {
    std::ostringstream limit;
    limit.imbue(std::locale::classic());
    limit << std::setprecision(15) << most;
    return gate("--max-ulp=" + limit.str());
  }
  [[nodiscard]] Verdict within_budgets(const std::string& file) const { return gate("--budgets=" + file); }

  [[nodiscard]] const std::string& summary() const { return summary_; }
  // The JSON report, which lasts as long as this does.
  [[nodiscard]] const std::filesystem::path& report() const { return *report_; }

  friend std::ostream& operator<<(std::ostream& stream, const Measurement& measurement) {
    return stream << measurement.summary_;
  }

 private:
  [[nodiscard]] Verdict gate(const std::string& budget) const {
    const detail::Ending ending = detail::run_program({"gate", report_->string(), budget});
    return {ending.passed, ending.output.substr(ending.output.find('\n') + 1)};
  }

  std::shared_ptr<const std::filesystem::path> report_;
  std::string summary_;
};

// The function is as callable() takes it, and is called on this thread. Bad usage throws std::runtime_error.
// The options are those of `lastbit run`, such as {"--inputs=exhaustive", "--range=0:9"}.
template <class Function>
[[nodiscard]] Measurement measure(const std::string& op, Function function,
                                  std::initializer_list<std::string> options = {}) {
  return {op, callable(std::move(function)), options};
}

}  // namespace lastbit
