// The nights of each machine, for the HTML page.
#pragma once

#include "reports/report/report.h"

namespace lastbit {

class History {
 public:
  // It keeps only figures and digests, so a year of reports fits.
  void add(const Report& report);

  // For a result of the machine's latest report: the nights in order, and the first on which its bits
  // changed. Null unless there are several.
  [[nodiscard]] Json of(const Report& report, const Result& result) const;

 private:
  struct Night {
    std::optional<double> error;
    std::string inputs;
    std::string bits;
  };
  // By machine, case and target; and then by when the run started, with the number of its file.
  std::map<std::array<std::string, 3>, std::multimap<std::string, std::pair<size_t, Night>>> nights_;
  std::vector<std::string> paths_;
};

// Reads them all into the history, and returns for each machine those of its latest day.
std::vector<Report> read_nights(const std::vector<std::string>& files, History& history);

}  // namespace lastbit
