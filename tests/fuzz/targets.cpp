// Feeds each parser, and what works on its output. Only an Error may stop them. ci/fuzz-lane starts this in a
// scratch folder, with the target's name in LASTBIT_FUZZ.
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "harness/graphs/policy.h"
#include "harness/kernels/channel.h"
#include "harness/plan/context.h"
#include "harness/plan/pieces.h"
#include "harness/workers/requests_json.h"
#include "oracles/formats/text.h"
#include "oracles/inputs/input_file.h"
#include "oracles/inputs/value_file.h"
#include "oracles/inputs/window.h"
#include "oracles/tensors/program.h"
#include "reports/gate/accept.h"
#include "reports/gate/apart.h"
#include "reports/render/document.h"
#include "reports/render/text.h"
#include "reports/report/report_file.h"

namespace {

using namespace lastbit;

template <class Work>
void attempt(Work work) {
  try {
    work();
  } catch (const Error&) {
    return;
  }
}

std::string as_file(const std::string& text, std::string_view ending) {
  std::string path = fmt::format("input-{}.{}", getpid(), ending);
  std::ofstream(path, std::ios::binary) << text;
  return path;
}

// Whatever parses must also get the same answers on the fast path as from MPFR.
void fuzz_expression(const std::string& text) {
  Random random(digest_of(text).low);
  const Format& format = find_format(std::array{"f64", "f32", "f16", "e4m3fn"}[random.below(4)]);
  const Exact exact(find_op(text), {&format, &format}, {static_cast<Rounding>(random.below(4))});
  Window window{.seed = random.bits()};
  const BitRanges values = all_values(format);
  for (BitRange& side : window.sides) {
    const Bits size = format.power_of_two(random.from(-5, 5)) + format.fraction(random.bits());
    side.first = nearest_in(values, (random.below(2) == 0 ? size : random.bits()) & format.all_bits());
    side.last = nearest_in(values, side.first + (format.is_translated() ? 0 : format.min_normal() >> 5));
    side.last = std::max(side.first, side.last);
  }
  InputBlock block = window.block(0, exact.op().arity);
  block.count = 64;
  const auto compare = [&]<class Word>(Word) {
    const auto fast = std::make_unique<Reference<Word>>(exact, Oracle::fast);
    fast->load(block);
    fast->add_answers();
    for (uint32_t lane = 0; lane < block.count; lane += 9) {
      const Answer answer = exact.answer(block[lane]);
      if (answer.standing == Standing::undecided || (answer.standing == fast->block().standing_of(lane) &&
                                                     format.same(answer.want, fast->block().want[lane])))
        continue;
      throw std::logic_error(fmt::format("the oracles differ at {} in {}{}",
                                         to_hex(format, block[lane], block.arity), format.name,
                                         exact.mode().suffix()));
    }
  };
  format.width > 32 ? compare(uint64_t{}) : compare(uint32_t{});
}

void fuzz_values(const std::string& text) {
  const std::string path = as_file(text, text.starts_with("\x93") ? "npy" : "txt");
  for (const char* name : {"f32", "bf16", "e4m3fn", "i64"}) {
    const Format& format = find_format(name);
    attempt([&] { ValueRange::parse_each(format, text, 2); });
    for (const size_t columns : {1U, 2U}) {
      attempt([&] {
        read_inputs(path + (columns == 1 ? "" : ":x"), path.ends_with("txt") ? text : "", format, 1);
      });
      attempt([&] {
        const ValueFile file(path, format, columns);
        std::ignore = file.read(0, file.rows());
      });
    }
  }
}

template <class... Types>
void decode_as_each(const nlohmann::json& body) {
  const auto decode = [&]<class Type>(Type*) {
    try {
      std::ignore = body.get<Type>();
    } catch (const nlohmann::json::exception&) {
      return;
    }
  };
  (decode(static_cast<Types*>(nullptr)), ...);
}

// JSON stands for a message with that body, so that the mutator can work on it.
void fuzz_message(const std::string& text) {
  const std::shared_ptr<std::FILE> file(std::fopen(as_file(text, "bin").c_str(), "rb"), std::fclose);
  const std::optional<Message> message =
      text.starts_with('{') ? Message{parse_json(text)} : receive_message(fileno(file.get()));
  if (!message) return;
  for (const nlohmann::json& body : message->body)
    decode_as_each<Setup, Describe, Measure, Call, Source, Batch, TensorCall, Description, MachineInfo,
                   Returned>(body);
  std::span<const uint8_t> packed = message->attachment;
  Tally().merge(unpack_tally(packed));
}

void render(const Document& document, std::span<const Report> reports, const Budgets& budgets) {
  render_plain(document, true), render_markdown(document), render_junit(document), render_csv(document);
  render_html(document, reports, &budgets);
}

void gate_and_diff(std::span<const Report> reports, const Budgets& budgets) {
  attempt([&] {
    const GateOptions options{budgets, {}, 0, {}};
    const Verdict verdict = gate(reports, options);
    render(gate_document(reports, verdict), reports, budgets), gate_json(verdict);
  });
  attempt([&] {
    std::vector<Judged> judged;
    for (const Comparison& comparison : compare(reports, {}, true))
      judged.push_back({comparison, true, why_unexpected(comparison, budgets, 0)});
    render(diff_document(reports, judged, 3), reports, budgets), diff_json(reports, judged, 3);
  });
}

// Each detail gets the hash of its changed contents, as it would in a forged report.
void fuzz_report(const std::string& text) {
  std::vector reports{read_json_file(as_file(text, "json"), [](Json json) {
    for (Json& result : json.at("results")) {
      if (!result.contains("detail")) continue;
      const Json detail = json.at("details").at(result["detail"].get<std::string>());
      result["detail"] = detail_key(read_detail(detail));
      json["details"][result["detail"].get<std::string>()] = detail;
    }
    return read_report(json);
  })};
  Budgets budgets;
  budgets.add_rule({{"match", "*"}, {"max_ulp", 0.1}, {"max_apart", 1}}, "");
  budgets.add_rule({{"match", "*"}, {"range", "1:1.3"}, {"rtol", 1e-9}, {"max_apart", 1}}, "");
  attempt([&] { render_text(reports[0], {}, View::full), render_text(reports[0], {}, View::table); });
  attempt([&] {
    render_summary(agreements(reports[0], {})), render(results_document(reports, {}), reports, budgets);
  });
  gate_and_diff(reports, budgets);
  attempt([&] { gate(reports, {std::nullopt, reports, 0, {}}); });
  attempt([&] { rules_to_accept(reports, budgets, "why"); });
  attempt([&] { merge_shards(reports); });
  for (const Evidence& result : results_of(reports[0])) {
    attempt([&] {
      for (const Replayable& one : result.measured() ? examples_of(result, {}) : std::vector<Replayable>())
        array_of(result, one.example);
    });
  }
  const std::string written = write_report(reports[0]);
  if (write_report(read_report(parse_json(written))) != written)
    throw std::logic_error("it does not survive a round trip");
}

void fuzz_budgets(const std::string& text) {
  static const std::vector reports{read_report_file("gated.json")};
  Budgets budgets;
  budgets.add_file(as_file(text, "json"));
  gate_and_diff(reports, budgets);
  const std::string widened = append_rules(text, rules_to_accept(reports, budgets, "why"));
  try {
    Budgets().add_file(as_file(widened, "json"));
  } catch (const Error& error) {
    throw std::logic_error(fmt::format("--accept spoils the file: {}", error.what()));
  }
}

void fuzz_suite(const std::string& text) {
  for (const Selection& selection : read_suite(as_file(text, "json"))) write_selection(selection);
}

void fuzz_graph(const std::string& text) {
  for (GraphFile& file : read_graphs(as_file(text, "json"))) {
    lower_by_policy(file, find_format("f16"));
    [[maybe_unused]] const Program program(Graph::parse(with_casts(file).text()));
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto target = std::map<std::string, void (*)(const std::string&)>{
      {"expression", fuzz_expression},
      {"values", fuzz_values},
      {"message", fuzz_message},
      {"report", fuzz_report},
      {"budgets", fuzz_budgets},
      {"suite", fuzz_suite},
      {"graph", fuzz_graph}}.at(std::getenv("LASTBIT_FUZZ"));
  attempt([&] { target({reinterpret_cast<const char*>(data), size}); });
  return 0;
}
