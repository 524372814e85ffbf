// The exception for bad usage, bad input and tool failures, and help with wording it.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lastbit {

// Its message is one line that names the cause. The program prints it and exits with status 2.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}

  // The same error, with where it arose put first.
  [[nodiscard]] Error in(std::string_view place) const {
    Error placed("{}: {}", place, what());
    placed.traceback = traceback;
    return place.empty() ? *this : placed;
  }

  std::vector<std::string> traceback;  // A kernel's own, which is printed before the message.
};

// "unknown op 'sigmod'; did you mean 'sigmoid'?", or the choices when none is close.
Error unknown_name(std::string_view what, std::string_view name, const std::vector<std::string>& choices);

std::string lower_case(std::string_view text);

// The parts between any of these letters, without the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

}  // namespace lastbit
