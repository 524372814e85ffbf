#include <memory>

#include "reports/report/conclude.h"
#include "reports/report/detail.h"
#include "reports/report/packing.h"
#include "reports/report/report_file.h"
#include "tests/unit/catch.h"
#include "tests/unit/planted.h"

using namespace lastbit;
using namespace lastbit::testing;

namespace {

struct Measured {
  Exact exact;
  InputSet inputs;
  std::vector<Tally> blocks{};

  Measured(const char* format, const char* range, size_t planted)
      : exact(find_op("exp"), Signature::parse(format)),
        inputs({.ranges = {ValueRange::parse(*exact.formats().in, range)}}, exact) {
    const auto reference = std::make_unique<Reference<uint32_t>>(exact, Oracle::fast);
    const auto judge = std::make_unique<Judge<uint32_t>>(exact, Oracle::fast, inputs.size());
    for (uint64_t index = 0; index < inputs.block_count(); ++index) {
      const InputBlock block = inputs.block(index);
      reference->load(block);
      reference->add_answers();
      judge->load(block);
      const auto got = results_of(planted_kernels(exact).at(planted), block, reference->block().want);
      judge->sweep({&block, got.data()}, blocks.emplace_back());
    }
  }

  [[nodiscard]] Tally whole() const {
    Tally tally;
    for (const Tally& block : blocks) tally.merge(block);
    return tally;
  }
};

constexpr size_t random_bits = 10;

}  // namespace

TEST_CASE("tallies merge to the same in any order and grouping, and survive packing", "[reports]") {
  for (const char* format : {"f16", "f32"}) {
    for (const size_t planted : {size_t{3}, random_bits}) {
      const Measured measured(format, "-200:200", planted);
      std::array<Tally, 3> parts;
      for (size_t i = measured.blocks.size(); i-- > 0;) parts[mix(i) % 3].merge(measured.blocks[i]);
      parts[2].merge(parts[0]);
      std::vector<uint8_t> bytes;
      pack(parts[2], bytes);
      std::span<const uint8_t> packed = bytes;
      parts[1].merge(unpack_tally(packed));
      CHECK(difference(parts[1], measured.whole()).empty());
      CHECK(!difference(parts[2], measured.whole()).empty());
    }
  }
}

TEST_CASE("a report survives a round trip", "[reports]") {
  for (const char* format : {"bf16", "f32"}) {
    const Measured measured(format, "-inf:inf", random_bits);
    Report report{.host = {"x86_64", "a \"CPU\"", "linux"},
                  .builds = {{"0", {"0", "k.so", "GNU", "-O2", {"Eigen"}}}}};
    Result result{
        .name = "k/exp", .target = "native", .op = "exp", .formats = measured.exact.formats(), .build = "0"};
    conclude(measured.whole(), measured.inputs, result, report);
    report.results = {result, {"k/exp", "sve", "exp", result.formats, Status::skipped, "this CPU lacks sve"}};
    REQUIRE(result.findings.size() >= 2);

    const std::string text = write_report(report);
    const Report read = read_report(parse_json(text));
    CHECK(write_report(read) == text);
    const Detail detail = read_detail(read.details.at(result.detail));
    CHECK(detail_key(detail) == result.detail);
    CHECK(detail.checksums.levels == measured.whole().checksums.levels);
    const Tally tally = measured.whole();
    for (const Detail::CellPeak& peak : detail.peaks) {
      const Example& example = tally.peaks.at({peak.stratum, peak.cell}).example;
      REQUIRE(peak.witness == Witness{measured.inputs.ordinal_of(example.input), example.got - example.want,
                                      example.layout, example.index});
    }
  }
}

TEST_CASE("packed numbers read back, and damage is refused", "[reports]") {
  std::vector<uint64_t> numbers;
  for (uint64_t i = 0; i < 200; ++i) {
    REQUIRE(unpack_numbers(pack_numbers(numbers)) == numbers);
    numbers.push_back((i % 2 == 0 ? mix(i) : ~uint64_t{0}) << (i % 64));
  }
  CHECK_THROWS_AS(unpack_numbers(pack_numbers(numbers).substr(0, 50)), Error);
  CHECK_THROWS_AS(unpack_numbers("not base64!"), Error);
}

TEST_CASE("the JSON loader refuses duplicate keys and deep nesting", "[reports]") {
  CHECK(parse_json("\xef\xbb\xbf{\"a\": {\"a\": 1}} // A comment.\r\n")["a"]["a"] == 1);
  CHECK_THROWS_AS(parse_json(R"({"a": 1, "a": 2})"), Error);
  CHECK_THROWS_AS(parse_json(std::string(100'000, '[')), Error);
}
