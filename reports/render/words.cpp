#include "reports/render/words.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "oracles/formats/text.h"
#include "oracles/tensors/graph.h"
#include "reports/render/tensor_words.h"

namespace lastbit {

std::string printable(std::string_view text) {
  // By way of JSON, which replaces what is not UTF-8.
  const bool ascii = std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
  std::string clean = ascii ? std::string(text) : parse_json(to_text(text)).get<std::string>();
  for (const char* noncharacter : {"\uFFFE", "\uFFFF"}) {
    for (size_t at = 0; (at = clean.find(noncharacter, at)) != std::string::npos;)
      clean.replace(at, 3, 1, '?');
  }
  std::ranges::replace_if(clean, [](unsigned char letter) { return letter < 0x20 || letter == 0x7f; }, '?');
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

std::string with_bits(const Format& format, const Input& input, size_t arity) {
  return fmt::format("{} ({})", to_decimal(format, input, arity), to_hex(format, input, arity));
}

std::string describe_range(const Format& format, Bits first, Bits last) {
  if (first == last) return to_decimal(format, first);
  if (format.is_negative(first) && format.is_negative(last) && !format.is_integer()) std::swap(first, last);
  return fmt::format("{} to {}", to_decimal(format, first), to_decimal(format, last));
}

std::string describe(const Layout& layout) {
  constexpr std::array neighbours{"",
                                  " beside huge values",
                                  " beside infinities",
                                  " beside NaNs",
                                  " beside tiny values",
                                  " beside shuffled inputs",
                                  ""};
  constexpr std::array placements{"",
                                  " over other old output",
                                  " ending at a guard page",
                                  " starting at a guard page",
                                  " in place",
                                  " with a stride",
                                  " on loading"};
  return fmt::format(
      "{}{}{}{}", layout.length == block_size ? "" : fmt::format(" at length {}", layout.length),
      layout.offset == 0 ? "" : fmt::format(" and offset {}", layout.offset),
      neighbours[static_cast<size_t>(layout.neighbours)], placements[static_cast<size_t>(layout.placement)]);
}

std::string describe(const Explanation& cause) {
  const std::string words = fmt::format(fmt::runtime(info(cause.kind).words), cause.bits);
  if (cause.inputs == 0) return words + ", as an experiment shows";
  return fmt::format("{}: this model explains every wrong result, {} among {}", words,
                     with_commas(cause.explained), with_commas(cause.inputs));
}

static std::string describe_call(const Result& result, const Input& input) {
  const Op& op = find_op(result.op);
  const std::string name =
      op.name.starts_with(Graph::prefix) ? Graph::parse(op.name).measured().name : op.name;
  return fmt::format("{}({})", op.written ? "f" : name, to_decimal(*result.formats.in, input, op.arity));
}

std::string describe(const Result& result, const Example& example) {
  const Format& out = *result.formats.out;
  const std::string call =
      fmt::format("{} = {}", describe_call(result, example.input), to_decimal(out, example.got));
  return out.same(example.got, example.want) ? call
                                             : fmt::format("{}, not {}", call, to_decimal(out, example.want));
}

std::string describe(const Result& result, const FindingReport& finding) {
  const Example& example = finding.example;
  const std::string call = describe_call(result, example.input);
  const std::string where = describe(example.layout);
  const auto value = [&](Bits bits) { return to_decimal(*result.formats.out, bits); };
  if (finding.fatal())
    return fmt::format(
        "{}{}: {}", call,
        example.layout.offset == 0 && example.layout.placement == Placement::usual ? "" : where,
        finding.reason);
  if (example.layout.placement == Placement::on_loading) return "its library does so on loading";
  if (finding.kind == Finding::non_monotonic)
    return fmt::format("{} = {}, after {} for the input before", call, value(example.got),
                       value(finding.other));
  if (info(finding.kind).compares)
    return fmt::format("{} = {} in the body, {}{}", call, value(finding.other), value(example.got), where);
  if (finding.kind == Finding::flags) {
    const auto names = [](std::string_view verb, Bits flags) {
      return flags % 256 == 0 ? "" : fmt::format(" {} {}", verb, fmt::join(flag::names_of(flags), " and "));
    };
    return call + names("raises", finding.other & finding.other >> 8) +
           names("misses", ~finding.other & finding.other >> 8);
  }
  return (finding.kind <= Finding::out_of_range || finding.kind == Finding::partial_overflow
              ? describe(result, example)
              : call) +
         where;
}

std::string describe_missing_shards(const Report& report) {
  if (!report.shards) return "";
  const uint64_t count = report.shards->count - report.shards->present.size();
  std::vector<uint64_t> missing;
  for (uint64_t shard = 1; missing.size() < std::min<uint64_t>(count, 16); ++shard) {
    if (!report.shards->present.contains(shard)) missing.push_back(shard);
  }
  return fmt::format("shard{} {}{} of {} {} missing", count == 1 ? "" : "s", fmt::join(missing, ", "),
                     count > missing.size() ? " and more" : "", report.shards->count,
                     count == 1 ? "is" : "are");
}

std::string describe_coverage(const Result& result) {
  if (result.input_set.size == 0) return "incomplete: it is in another shard";
  std::vector<std::string> ranges;
  for (const ValueRange& range : result.input_set.spec.ranges)
    ranges.push_back(fmt::format(" from {} to {}{}", to_decimal(*result.formats.in, range.low),
                                 to_decimal(*result.formats.in, range.high), range.nan ? " or NaN" : ""));
  const std::string within = fmt::format("{}", fmt::join(ranges, " and"));
  if (result.status == Status::incomplete)
    return fmt::format("incomplete: {} of {}{}", with_commas(result.inputs),
                       counted(result.input_set.size, "input"), within);
  return fmt::format(
      "{}{}, {}{}{}", counted(result.inputs, result.of_tensors() ? "output" : "input"), within,
      result.exhaustive ? "exhaustive" : "sampled",
      result.unjudged > 0 ? fmt::format("; {} unjudged", with_commas(result.unjudged)) : "",
      result.searched > 0 ? fmt::format("; {} more searched", with_commas(result.searched)) : "");
}

std::string describe_in_full(const Result& result, const Example& example) {
  const auto [in, out] = result.formats;
  const std::string where = describe(example.layout);
  return fmt::format("input {}, got {}, want {}{}{}", with_bits(*in, example.input, result.arity()),
                     with_bits(*out, example.got), with_bits(*out, example.want), where.empty() ? "" : ",",
                     where);
}

std::string describe_accuracy(const Result& result) {
  const bool hidden = result.worst_normal && describe(result.worst_normal) != describe(result.worst);
  return fmt::format("{}{} ulp{}{}{}", result.tensor ? describe_roundoffs(result) + " roundoffs, " : "",
                     describe(result.worst),
                     hidden && !result.tensor ? ", normal " + describe(result.worst_normal) : "",
                     finding_names(result).empty() ? "" : fmt::format(" ({})", finding_names(result)),
                     result.exhaustive ? "" : ", sampled");
}

std::string finding_names(const Result& result) {
  std::vector<std::string_view> names;
  for (const FindingReport& finding : result.findings) names.push_back(info(finding.kind).name);
  for (const Explanation& cause : result.causes) names.push_back(info(cause.kind).name);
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
