#include "reports/render/words.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "oracles/formats/text.h"

namespace lastbit {

std::string printable(std::string_view text) {
  // By way of JSON, which replaces what is not UTF-8.
  const bool ascii = std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
  std::string clean = ascii ? std::string(text) : Json::parse(to_text(text)).get<std::string>();
  for (const char* noncharacter : {"\uFFFE", "\uFFFF"}) {
    for (size_t at = 0; (at = clean.find(noncharacter, at)) != std::string::npos;)
      clean.replace(at, 3, 1, '?');
  }
  std::ranges::replace_if(
      clean, [](unsigned char letter) { return letter < 0x20 || letter == 0x7f; }, '?');
  return clean;
}

std::string with_commas(uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string describe(Ulps error) {
  return fmt::format(fmt::runtime(error.value() < 1e9 ? "{}" : "{:.7g}"), error.value());
}

std::string describe(const std::optional<Worst>& worst) { return worst ? describe(worst->error) : "-"; }

std::string describe(const Host& host) {
  return printable(
      fmt::format("{} ({} {}{})", host.cpu, host.arch, host.os, host.emulated ? ", emulated" : ""));
}

std::string with_bits(const Format& format, Bits bits) {
  return fmt::format("{} ({})", to_decimal(format, bits), to_hex(format, bits));
}

std::string describe_range(const Format& format, Bits first, Bits last) {
  if (first == last) return to_decimal(format, first);
  if (format.is_negative(first) && format.is_negative(last)) std::swap(first, last);
  return fmt::format("{} to {}", to_decimal(format, first), to_decimal(format, last));
}

std::string describe(const Result& result, const Example& example) {
  const auto [in, out] = result.formats;
  const std::string call =
      fmt::format("{}({}) = {}", result.op, to_decimal(*in, example.input), to_decimal(*out, example.got));
  return out->same(example.got, example.want)
             ? call
             : fmt::format("{}, not {}", call, to_decimal(*out, example.want));
}

std::string describe(const Result& result, const FindingReport& finding) {
  const auto [in, out] = result.formats;
  const Example& example = finding.example;
  const std::string input = to_decimal(*in, example.input);
  if (finding.fatal()) return fmt::format("{}({}): {}", result.op, input, finding.reason);
  if (finding.kind != Finding::position) return describe(result, example);
  return fmt::format("{}({}) = {} in the body, {} at length {}", result.op, input,
                     to_decimal(*out, finding.body), to_decimal(*out, example.got), example.length);
}

std::string describe_coverage(const Result& result) {
  const std::optional<ValueRange>& range = result.input_set.spec.range;
  const std::string within = range ? fmt::format(" from {} to {}", to_decimal(*result.formats.in, range->low),
                                                 to_decimal(*result.formats.in, range->high))
                                   : "";
  if (result.status == Status::incomplete) {
    return fmt::format("incomplete: {} of {}{}", with_commas(result.inputs),
                       counted(result.input_set.size, "input"), within);
  }
  return fmt::format("{}{}, {}", counted(result.inputs, "input"), within,
                     result.exhaustive ? "exhaustive" : "sampled");
}

std::string describe_in_full(Signature formats, const Example& example) {
  return fmt::format("input {}, got {}, want {}{}", with_bits(*formats.in, example.input),
                     with_bits(*formats.out, example.got), with_bits(*formats.out, example.want),
                     example.length == block_size ? "" : fmt::format(", at length {}", example.length));
}

std::string describe_accuracy(const Result& result) {
  const bool hidden = result.worst_normal && describe(result.worst_normal) != describe(result.worst);
  return fmt::format("{} ulp{}{}{}", describe(result.worst),
                     hidden ? ", normal " + describe(result.worst_normal) : "",
                     result.findings.empty() ? "" : fmt::format(" ({})", finding_names(result)),
                     result.exhaustive ? "" : ", sampled");
}

std::string finding_names(const Result& result) {
  std::vector<std::string_view> names;
  for (const FindingReport& finding : result.findings) names.push_back(info(finding.kind).name);
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string columns(const std::vector<std::vector<std::string>>& rows, std::string_view indent) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i) line += fmt::format("{:{}}", printable(row[i]), widths[i] + 2);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace lastbit
