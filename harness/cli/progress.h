// Progress on standard error: a bar on a terminal, a plain line now and then in a log.
#pragma once

#include <chrono>
#include <string_view>

namespace lastbit {

class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void update(double fraction, std::string_view activity);

 private:
  bool terminal_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_update_;
};

}  // namespace lastbit
