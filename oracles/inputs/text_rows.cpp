#include "oracles/inputs/text_rows.h"

#include <charconv>

#include "oracles/formats/text.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

constexpr size_t longest_line = 10'000;
constexpr std::string_view padding = " \t\",;";

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(padding);
  return first == std::string_view::npos ? ""
                                         : text.substr(first, text.find_last_not_of(padding) + 1 - first);
}

bool next_line(std::streambuf& text, std::string& line) {
  line.clear();
  int letter = 0;
  while ((letter = text.sbumpc()) != EOF && letter != '\n' && letter != '\r') {
    if (letter == 0) throw Error("it is not UTF-8 text; a raw dump's name ends in .raw or .bin");
    line += static_cast<char>(letter);
    if (line.size() > longest_line)
      throw Error("it has more than {} characters; put each input on a line of its own", longest_line);
  }
  if (letter == '\r' && text.sgetc() == '\n') text.sbumpc();
  return letter != EOF || !line.empty();
}

Bits read_value(const Format& format, std::string_view text) {
  if (parse_bits(format, lower_case(text)) && text.size() != to_hex(format, 0).size()) {
    throw Error("'{}' is not as wide as an {} bit pattern; pad it, or put a line such as [f16] before it",
                text, format.name);
  }
  return parse_value(format, text);
}

bool is_heading(std::string_view line) {
  const std::string first = lower_case(split(line, padding)[0]);
  if (first == "inf" || first == "infinity" || first == "nan" || first.starts_with("nan(")) return false;
  // A first row with a value missing must not pass for one.
  if (first == "n/a" || first == "na" || first == "null" || first == "none") return false;
  const size_t separator = line.find_last_of("\t,;");
  const std::string last(separator == std::string_view::npos ? "" : trimmed(line.substr(separator)));
  if (!last.empty() && last.find_first_not_of("0123456789.+-e") == std::string::npos && last != "e")
    return false;
  return std::isalpha(static_cast<unsigned char>(first[0])) != 0 || first[0] == '_';
}

// Unlike split(), it keeps empty cells in their places.
std::vector<std::string_view> cells_of(std::string_view line) {
  const size_t found = std::min({line.find('\t'), line.find(';')});
  const char separator = found != std::string_view::npos ? line[found] : ',';
  if (!line.contains(separator)) return split(line, padding);
  std::vector<std::string_view> cells;
  for (size_t start = 0, end = 0; start <= line.size(); start = end + 1) {
    end = std::min(line.find(separator, start), line.size());
    cells.push_back(trimmed(line.substr(start, end - start)));
  }
  return cells;
}

size_t find_column(const std::string& column, std::string_view header) {
  std::vector<std::string> names;
  for (const std::string_view cell : cells_of(header)) names.push_back(lower_case(cell));
  const auto named = std::ranges::find(names, lower_case(column));
  if (named != names.end()) return static_cast<size_t>(named - names.begin());
  size_t number = 0;
  const char* end = column.data() + column.size();
  if (std::from_chars(column.data(), end, number).ptr == end && number > 0) return number - 1;
  if (header.empty()) throw Error("there is no header to name the column '{}'; give its number", column);
  throw unknown_name("column", column, names);
}

class RowReader {
 public:
  RowReader(const Format& format, const std::string& column) : format_(format), column_(column) {}

  // Empty if the line has no values for this format.
  std::span<const Bits> read(std::string_view whole) {
    if (whole.starts_with("\xef\xbb\xbf")) whole.remove_prefix(3);
    whole = whole.substr(0, whole.find('#'));
    const std::string_view line = trimmed(whole);
    if (line.starts_with('[') && line.ends_with(']')) {
      wanted_ = &find_format(trimmed(line.substr(1, line.size() - 2))) == &format_;
      width_ = 0;
      return {};
    }
    if (whole == "\"\"") throw Error("it has an empty cell; write a NaN as nan");
    if (!wanted_ || line.empty()) return {};
    if (width_ == 0 && is_heading(line)) {
      header_ = whole;
      return {};
    }
    const std::vector<std::string_view> cells = column_.empty() ? split(line, padding) : cells_of(whole);
    if (width_ == 0 && !column_.empty()) chosen_ = find_column(column_, header_);
    if (width_ == 0) width_ = cells.size();
    if (cells.size() != width_)
      throw Error("'{:.40}' has {} values, and the lines before it have {}; a decimal point is '.'", line,
                  cells.size(), width_);
    if (chosen_ >= width_) throw Error("'{:.40}' has no column {}", line, column_);
    row_.clear();
    for (const std::string_view cell : std::span(cells).subspan(chosen_, column_.empty() ? width_ : 1))
      row_.push_back(read_value(format_, cell));
    return row_;
  }

 private:
  const Format& format_;
  const std::string& column_;
  std::string header_;
  bool wanted_ = true;
  size_t width_ = 0;  // Of the rows so far in this section.
  size_t chosen_ = 0;
  std::vector<Bits> row_;
};

}  // namespace

void read_rows(std::streambuf& text, const Format& format, const std::string& column,
               const std::function<void(std::span<const Bits>)>& on_row) {
  RowReader reader(format, column);
  std::string line;
  for (size_t number = 1;; ++number) {
    try {
      if (!next_line(text, line)) return;
      if (const std::span<const Bits> row = reader.read(line); !row.empty()) on_row(row);
    } catch (const Error& error) {
      throw error.in(fmt::format("line {}", number));
    }
  }
}

}  // namespace lastbit
