#include "oracles/inputs/input_file.h"

#include <algorithm>

#include <sstream>

#include "oracles/formats/text.h"
#include "oracles/inputs/text_rows.h"
#include "oracles/inputs/value_file.h"
#include "oracles/support/error.h"

namespace lastbit {

std::vector<Input> read_inputs(const std::string& name, const std::string& text, const Format& format,
                               size_t arity) {
  std::vector<Input> inputs;
  const auto add = [&](std::span<const Bits> row) {
    if (row.size() > most_arguments) throw Error("it has more than {} values", most_arguments);
    if (row.size() == arity) std::ranges::copy(row, inputs.emplace_back().arguments.begin());
    if (inputs.size() > most_listed_inputs)
      throw Error("the file has more than {} inputs", most_listed_inputs);
  };
  const ColumnName parts(name);
  const std::optional<ValueFile> binary =
      kind_of(parts.path) != FileKind::text ? std::optional(ValueFile(name, format, arity)) : std::nullopt;
  try {
    const std::vector<Bits> values =
        binary ? binary->read(0, std::min(binary->rows(), uint64_t{most_listed_inputs + 1}))
               : std::vector<Bits>();
    for (size_t i = 0; i < values.size(); i += arity) add(std::span(values).subspan(i, arity));
    std::stringbuf lines(text);
    read_rows(lines, format, parts.column, add);
  } catch (const Error& error) {
    throw error.in(name);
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
