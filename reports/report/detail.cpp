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
  std::array<bool, width> as_differences;

  template <class Item, class ToRow>
  Numbers write(const std::vector<Item>& items, ToRow to_row) const {
    Numbers numbers(items.size() * width);
    Row<width> before{};
    for (size_t i = 0; i < items.size(); ++i) {
      const Row<width> row = to_row(items[i]);
      for (size_t column = 0; column < width; ++column) {
        numbers[column * items.size() + i] = row[column] - (as_differences[column] ? before[column] : 0);
      }
      before = row;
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

constexpr Table<5> peak_table{{true, false, false, false, false}};
constexpr Table<8> finding_table_layout{{true, false, false, false, false, true, false, false}};
constexpr Table<5> slice_table{{false, false, false, true, true}};

// The index is stored as its distance from where the ordinal would put it.
uint64_t usual_index(uint64_t ordinal, uint64_t length) {
  return ordinal % block_size % std::max<uint64_t>(length, 1);
}
uint64_t shifted_index(const Witness& witness) {
  return witness.index - usual_index(witness.ordinal, witness.length);
}

template <size_t width>
Witness witness_of(const Row<width>& row) {
  return {row[0], row[1], static_cast<uint32_t>(row[2]),
          static_cast<uint32_t>(row[3] + usual_index(row[0], row[2]))};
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

std::vector<std::pair<const char*, Numbers>> tables_of(const Detail& detail) {
  Numbers sums;
  each_sum(detail.checksums.levels, [&](uint64_t cell) { sums.push_back(cell); });
  return {{"witnesses", peak_table.write(detail.peaks,
                                         [](const Detail::BinadePeak& peak) {
                                           return Row<5>{peak.witness.ordinal, peak.witness.residue,
                                                         peak.witness.length, shifted_index(peak.witness),
                                                         peak.steps};
                                         })},
          {"findings", finding_table_layout.write(detail.findings,
                                                  [](const Detail::BinadeFinding& finding) {
                                                    const Witness& first = finding.first;
                                                    return Row<8>{first.ordinal,
                                                                  first.residue,
                                                                  first.length,
                                                                  shifted_index(first),
                                                                  static_cast<uint64_t>(finding.kind),
                                                                  finding.binade,
                                                                  finding.count,
                                                                  finding.last_ordinal - first.ordinal};
                                                  })},
          {"slices", slice_table.write(detail.slices,
                                       [](const Detail::SlicePrint& slice) {
                                         return Row<5>{slice.hash, slice.nan_hash, slice.misrounded,
                                                       slice.first_nan_ordinal, slice.first_nan};
                                       })},
          {"checksums", sums},
          {"outputs", detail.residues}};
}

// For each stratum, runs of consecutive binades.
Json write_errors(const std::vector<Detail::BinadePeak>& peaks) {
  Json strata = Json::object();
  const Detail::BinadePeak* before = nullptr;
  for (const Detail::BinadePeak& peak : peaks) {
    Json& runs = strata[std::string(stratum_names[static_cast<size_t>(peak.stratum)])];
    if (runs.is_null() || before->binade + 1 != peak.binade)
      runs.push_back({{"first", peak.binade}, {"max_ulp", Json::array()}});
    runs.back()["max_ulp"].push_back(peak.error.value());
    before = &peak;
  }
  return strata;
}

std::vector<Detail::BinadePeak> read_peaks(const Json& strata, const std::vector<Row<5>>& witnesses) {
  std::vector<Detail::BinadePeak> peaks;
  for (size_t stratum = 0; stratum < stratum_names.size(); ++stratum) {
    for (const Json& run : strata.value(std::string(stratum_names[stratum]), Json::array())) {
      auto binade = static_cast<uint32_t>(read_count(run, "first"));
      for (const Json& error : run.at("max_ulp")) {
        if (peaks.size() == witnesses.size()) throw Error("a binade has no witness");
        const Row<5>& row = witnesses[peaks.size()];
        peaks.push_back({static_cast<Stratum>(stratum), binade++, Ulps::nearest(error.get<double>()), row[4],
                         witness_of(row)});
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
  for (const Row<8>& row : finding_table_layout.read(numbers("findings"))) {
    if (row[4] >= finding_table.size()) throw Error("a packed finding is of an unknown kind");
    detail.findings.push_back({static_cast<Finding>(row[4]), static_cast<uint32_t>(row[5]), row[6],
                               witness_of(row), row[0] + row[7]});
  }
  for (const Row<5>& row : slice_table.read(numbers("slices")))
    detail.slices.push_back({row[0], row[1], row[2], row[3], row[4]});

  const Numbers sums = numbers("checksums");
  detail.checksums.levels.resize(sums.size() * sizeof(uint64_t) / sizeof(Checksums::Level));
  auto next = sums.begin();
  each_sum(detail.checksums.levels, [&](uint64_t& cell) { cell = *next++; });
  detail.residues = numbers("outputs");
  return detail;
}

std::string detail_key(const Detail& detail) {
  Numbers errors;
  for (const Detail::BinadePeak& peak : detail.peaks) {
    errors.insert(errors.end(), {static_cast<uint64_t>(peak.stratum), peak.binade,
                                 std::bit_cast<uint64_t>(peak.error.value())});
  }
  std::vector<Digest> parts{digest_of(errors)};
  for (const auto& [name, numbers] : tables_of(detail)) parts.push_back(digest_of(numbers));
  return digest_of(parts).hex();
}

}  // namespace lastbit
