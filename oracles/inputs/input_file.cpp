#include "oracles/inputs/input_file.h"

#include <algorithm>

#include "oracles/formats/text.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

constexpr size_t longest_value = 2000;
constexpr std::string_view padding = " \t\",;";

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(padding);
  return first == std::string_view::npos ? ""
                                         : text.substr(first, text.find_last_not_of(padding) + 1 - first);
}

Bits read_value(const Format& format, std::string_view text) {
  if (text.size() > longest_value) throw Error("a value has at most {} characters", longest_value);
  const std::optional<Bits> bits = parse_bits(format, lower_case(text));
  if (bits && text.size() != to_hex(format, 0).size()) {
    throw Error("'{}' is not as wide as an {} bit pattern; pad it, or put a line such as [f16] before it",
                text, format.name);
  }
  return parse_value(format, text);
}

}  // namespace

std::vector<Input> read_inputs(std::string_view text, const Format& format, size_t arity) {
  if (text.find('\0') != std::string_view::npos) throw Error("it is not UTF-8 text");
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::vector<Input> inputs;
  bool wanted = true;
  size_t columns = 0;  // Of the lines so far under this heading.
  for (size_t number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = trimmed(text.substr(0, std::min(end, text.substr(0, end).find('#'))));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    try {
      if (line.starts_with('[') && line.ends_with(']')) {
        wanted = &find_format(trimmed(line.substr(1, line.size() - 2))) == &format;
        columns = 0;
      } else if (wanted && !line.empty()) {
        const std::vector<std::string_view> values = split(line, padding);
        if (values.size() > most_arguments)
          throw Error("'{:.40}' has more than {} values", line, most_arguments);
        if (columns == 0) columns = values.size();
        if (values.size() != columns)
          throw Error("'{:.40}' has {} values, and the lines before it have {}; a decimal point is '.'", line,
                      values.size(), columns);
        Input input;
        for (size_t i = 0; i < columns; ++i) input[i] = read_value(format, values[i]);
        if (columns == arity) inputs.push_back(input);
      }
    } catch (const Error& error) {
      throw Error("line {}: {}", number, error.what());
    }
    if (inputs.size() > most_listed_inputs) throw Error("it has more than {} inputs", most_listed_inputs);
  }
  std::ranges::sort(inputs);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs;
}

std::string write_inputs(const InputLists& inputs) {
  std::string text = "# For lastbit run --inputs\n";
  for (const auto& [key, list] : inputs) {
    const auto [format, arity] = key;
    text += fmt::format("[{}]\n", format->name);
    for (const Input& input : list)
      text += fmt::format("{}  # {}\n", to_hex(*format, input, arity), to_decimal(*format, input, arity));
  }
  return text;
}

}  // namespace lastbit
