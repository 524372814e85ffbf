#include "harness/cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace lastbit {
namespace {

constexpr double bar_interval = 0.1;
constexpr double first_line_after = 2;
constexpr const char* clear_line = "\r\033[K";

}  // namespace

Progress::Progress()
    : terminal_(isatty(STDERR_FILENO) != 0), next_update_(terminal_ ? 0 : first_line_after) {}

Progress::~Progress() {
  if (drawn_) std::fputs(clear_line, stderr);
}

void Progress::update(double fraction, std::string_view activity) {
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (seconds < next_update_) return;
  const std::string status = fmt::format("{:3.0f}% after {:.0f} s, at {}", 100 * fraction, seconds, activity);
  if (terminal_) {
    fmt::print(stderr, "{}[{:30}] {:.46}", clear_line, std::string(static_cast<size_t>(30 * fraction), '#'),
               status);
    drawn_ = true;
    next_update_ = seconds + bar_interval;
  } else {
    fmt::print(stderr, "{}\n", status);
    // Rarer as the run grows long, so that a night's log stays short.
    next_update_ = seconds + std::clamp(seconds / 4, 5.0, 60.0);
  }
}

}  // namespace lastbit
