#include "reports/report/detail.h"

#include <bit>
#include <numeric>

#include "reports/report/packing.h"

namespace lastbit {
namespace {

using Numbers = std::vector<uint64_t>;

// Tables are stored column by column, which compresses best, and some columns as differences.
template <size_t width>
using Row = std::array<uint64_t, width>;

template <size_t width>
struct Table {
  std::array<bool, width> as_differences{};

  template <class Items, class ToRow>
  [[nodiscard]] Numbers write(const Items& items, ToRow to_row) const {
    Numbers numbers(items.size() * width);
    Row<width> before{};
    for (size_t i = 0; const auto& item : items) {
      const Row<width> row = to_row(item);
      for (size_t column = 0; column < width; ++column) {
        numbers[column * items.size() + i] = row[column] - (as_differences[column] ? before[column] : 0);
      }
      before = row;
      ++i;
    }
    return numbers;
  }

  [[nodiscard]] std::vector<Row<width>> read(const Numbers& numbers) const {
    if (numbers.size() % width != 0) throw Error("a packed table has a partial row");
    std::vector<Row<width>> rows(numbers.size() / width);
    for (size_t i = 0; i < rows.size(); ++i) {
      for (size_t column = 0; column < width; ++column) {
        rows[i][column] =
            numbers[column * rows.size() + i] + (as_differences[column] && i > 0 ? rows[i - 1][column] : 0);
      }
    }
    return rows;
  }
};

// Those with a witness start with its four columns.
constexpr Table<5> peak_table{{true}};
constexpr Table<9> cell_finding_table{{true, false, false, false, false, true, false, true}};
constexpr Table<1> difference_table{{true}};
constexpr Table<6> slice_table{{false, false, false, false, true, true}};

// The index is stored as its distance from where the ordinal would put it.
uint64_t usual_index(uint64_t ordinal, const Layout& layout) { return ordinal % block_size % layout.length; }

template <class... Rest>
Row<4 + sizeof...(Rest)> row_with(const Witness& witness, Rest... rest) {
  return {witness.ordinal, witness.residue, witness.layout.code(),
          witness.index - usual_index(witness.ordinal, witness.layout), static_cast<uint64_t>(rest)...};
}

Witness witness_in(std::span<const uint64_t> row) {
  const Layout layout = Layout::of_code(row[2]);
  return {row[0], row[1], layout,
          static_cast<uint32_t>(row[3] + usual_index(row[0], layout)) % layout.length};
}

// Sum by sum, so that numbers of one size stand together.
template <class Levels, class Visitor>
void each_sum(Levels& levels, Visitor visit) {
  for (size_t sum = 0; sum < Checksums::sum_count; ++sum) {
    for (auto& level : levels) {
      for (auto& group : level) {
        for (auto& cell : group[sum]) visit(cell);
      }
    }
  }
}

Row<5> row_of(const Detail::CellPeak& peak) { return row_with(peak.witness, peak.steps); }

Row<9> row_of(const Detail::CellFinding& finding) {
  return row_with(finding.first, finding.kind, finding.cell, finding.count, finding.inputs.first,
                  finding.inputs.last - finding.inputs.first);
}

Row<6> row_of(const Detail::SlicePrint& slice) {
  return {slice.hash,    slice.nan_hash,          slice.misrounded,
          slice.excused, slice.first_nan_ordinal, slice.first_nan};
}

Row<most_arguments> row_of(const Input& input) { return input.arguments; }

Row<5> row_of(const Tolerance& tolerance) {
  return {tolerance.inputs.first, tolerance.inputs.last, std::bit_cast<uint64_t>(tolerance.atol),
          std::bit_cast<uint64_t>(tolerance.rtol), std::bit_cast<uint64_t>(tolerance.max_ulp)};
}

Row<5> row_of(const std::pair<const size_t, Witness>& beyond) {
  return row_with(beyond.second, beyond.first);
}

std::vector<std::pair<const char*, Numbers>> tables_of(const Detail& detail) {
  Numbers sums;
  each_sum(detail.checksums.levels, [&](uint64_t cell) { sums.push_back(cell); });
  const auto to_row = [](const auto& item) { return row_of(item); };
  return {{"witnesses", peak_table.write(detail.peaks, to_row)},
          {"findings", cell_finding_table.write(detail.findings, to_row)},
          {"slices", slice_table.write(detail.slices, to_row)},
          {"checksums", sums},
          {"outputs", detail.residues},
          {"nan_outputs", difference_table.write(detail.nan_bits, [](Bits bits) { return Row<1>{bits}; })},
          {"cuts", detail.focus.cuts},
          {"tolerances", Table<5>().write(detail.focus.tolerances, to_row)},
          {"beyond_tolerance", Table<5>().write(detail.beyond_tolerance, to_row)},
          {"strays", Table<most_arguments>().write(detail.strays, to_row)}};
}

// For each stratum, runs of consecutive cells.
Json write_errors(const std::vector<Detail::CellPeak>& peaks) {
  Json strata = Json::object();
  const Detail::CellPeak* before = nullptr;
  for (const Detail::CellPeak& peak : peaks) {
    Json& runs = strata[std::string(stratum_names[static_cast<size_t>(peak.stratum)])];
    if (runs.is_null() || before->cell + 1 != peak.cell)
      runs.push_back({{"first", peak.cell}, {"max_ulp", Json::array()}});
    runs.back()["max_ulp"].push_back(peak.error.value());
    before = &peak;
  }
  return strata;
}

std::vector<Detail::CellPeak> read_peaks(const Json& strata, const std::vector<Row<5>>& witnesses) {
  std::vector<Detail::CellPeak> peaks;
  for (size_t stratum = 0; stratum < stratum_names.size(); ++stratum) {
    for (const Json& run : strata.value(std::string(stratum_names[stratum]), Json::array())) {
      auto cell = static_cast<uint32_t>(read_count(run, "first"));
      for (const Json& error : run.at("max_ulp")) {
        if (peaks.size() == witnesses.size()) throw Error("a binade has no witness");
        const Row<5>& row = witnesses[peaks.size()];
        peaks.push_back({static_cast<Stratum>(stratum), cell++, Ulps::nearest(error.get<double>()), row[4],
                         witness_in(row)});
      }
    }
  }
  return peaks;
}

}  // namespace

Json write_detail(const Detail& detail) {
  Json json{{"binades", write_errors(detail.peaks)}};
  for (const auto& [name, numbers] : tables_of(detail)) {
    if (!numbers.empty()) json[name] = pack_numbers(numbers);
  }
  return json;
}

Detail read_detail(const Json& json) {
  const auto numbers = [&](const char* name) {
    return json.contains(name) ? unpack_numbers(json.at(name).get<std::string>()) : Numbers();
  };
  Detail detail;
  detail.peaks = read_peaks(json.at("binades"), peak_table.read(numbers("witnesses")));
  for (const Row<9>& row : cell_finding_table.read(numbers("findings"))) {
    if (row[4] >= finding_table.size()) throw Error("a packed finding is of an unknown kind");
    detail.findings.push_back({static_cast<Finding>(row[4]),
                               static_cast<uint32_t>(row[5]),
                               row[6],
                               {row[7], row[7] + row[8]},
                               witness_in(row)});
  }
  for (const Row<6>& row : slice_table.read(numbers("slices")))
    detail.slices.push_back({row[0], row[1], row[2], row[3], row[4], row[5]});
  const Numbers sums = numbers("checksums");
  detail.checksums.levels.resize(sums.size() * sizeof(uint64_t) / sizeof(Checksums::Level));
  auto next = sums.begin();
  each_sum(detail.checksums.levels, [&](uint64_t& cell) { cell = *next++; });
  detail.residues = numbers("outputs");
  for (const Row<1>& row : difference_table.read(numbers("nan_outputs"))) detail.nan_bits.push_back(row[0]);

  detail.focus.cuts = numbers("cuts");
  for (const Row<5>& row : Table<5>().read(numbers("tolerances"))) {
    detail.focus.tolerances.push_back({{row[0], row[1]},
                                       std::bit_cast<double>(row[2]),
                                       std::bit_cast<double>(row[3]),
                                       std::bit_cast<double>(row[4])});
  }
  for (const Row<5>& row : Table<5>().read(numbers("beyond_tolerance")))
    detail.beyond_tolerance[row[4]] = witness_in(row);
  for (const auto& row : Table<most_arguments>().read(numbers("strays")))
    detail.strays.emplace_back().arguments = row;
  return detail;
}

std::string detail_key(const Detail& detail) {
  Numbers errors;
  for (const Detail::CellPeak& peak : detail.peaks) {
    errors.insert(errors.end(), {static_cast<uint64_t>(peak.stratum), peak.cell,
                                 std::bit_cast<uint64_t>(peak.error.value())});
  }
  std::vector<Digest> parts{digest_of(errors)};
  for (const auto& [name, numbers] : tables_of(detail)) parts.push_back(digest_of(numbers));
  return digest_of(parts).hex();
}

}  // namespace lastbit
