#include "harness/plan/pieces.h"

#include "harness/causes/trial.h"
#include "reports/render/words.h"
#include "reports/report/conclude.h"
#include "reports/report/evidence.h"
#include "reports/report/packing.h"
#include "reports/tally/archive.h"

namespace lastbit {
namespace {

std::string key_of(const Result& result) { return result.name + " " + result.target; }

std::string pack_piece(const PieceTally& piece) {
  std::vector<uint8_t> bytes;
  Packer packer{bytes};
  packer(std::array{piece.number, piece.count, piece.death ? 1U : 0U});
  if (const std::optional<FindingReport>& death = piece.death)
    packer(death->kind), packer(death->ranges), packer(death->example),
        packer(std::vector(death->reason.begin(), death->reason.end()));
  pack(piece.tally, bytes);
  packer(digest_of(bytes));
  return pack_bytes(bytes);
}

PieceTally unpack_piece(const std::string& text) {
  const std::vector<uint8_t> bytes = unpack_bytes(text);
  std::span<const uint8_t> rest =
      std::span(bytes).first(bytes.size() - std::min(bytes.size(), sizeof(Digest)));
  std::span<const uint8_t> seal = std::span(bytes).subspan(rest.size());
  if (Unpacker{seal}.next<Digest>() != digest_of(rest)) throw Error("a piece of a shard is damaged");
  Unpacker unpacker{rest};
  const auto [number, count, died] = unpacker.next<std::array<uint32_t, 3>>();
  PieceTally piece{number, count, {}, {}};
  if (died != 0) {
    FindingReport& death = piece.death.emplace(FindingReport{unpacker.next<Finding>(), 1});
    std::vector<char> reason;
    unpacker(death.ranges), unpacker(death.example), unpacker(reason);
    death.reason.assign(reason.begin(), reason.end());
  }
  piece.tally = unpack_tally(rest);
  return piece;
}

// With what it refers to.
void copy_result(Evidence result, Report& report) {
  report.results.push_back(*result.result);
  if (result.measured())
    report.details.try_emplace(result->detail, result.report->details.at(result->detail));
  if (const auto own = result.report->pieces.find(key_of(*result.result)); own != result.report->pieces.end())
    report.pieces.insert(*own);
}

void join_pieces(const std::vector<Evidence>& parts, Report& report) {
  std::vector<PieceTally> pieces;
  for (const Evidence& part : parts) {
    const auto own = part.report->pieces.find(key_of(*part.result));
    if (own == part.report->pieces.end())
      throw Error("{} has {} whole, and another shard has it too", part.report->path, part->name);
    std::ranges::transform(own->second, std::back_inserter(pieces), unpack_piece);
  }
  std::ranges::sort(pieces, {}, &PieceTally::number);
  if (std::ranges::adjacent_find(pieces, {}, &PieceTally::number) != pieces.end())
    throw Error("two shards have the same piece of {}", parts[0]->name);
  for (PieceTally& piece : pieces) piece.tally.focus = parts[0].detail()->focus;
  const Result& first = *parts[0].result;
  add_result({first.name, first.target, first.op, first.formats, first.status, "", first.mode, first.build,
              first.contract, first.input_set},
             pieces, *parts[0].inputs(), report);
}

void add_costs(const RunRecord& part, RunRecord& whole) {
  for (const Cost& cost : part.costs) {
    auto own = std::ranges::lower_bound(whole.costs, std::tie(cost.op, cost.format), {},
                                        [](const Cost& other) { return std::tie(other.op, other.format); });
    if (own == whole.costs.end() || own->op != cost.op || own->format != cost.format)
      own = whole.costs.insert(own, {cost.op, cost.format});
    own->cpu_seconds += cost.cpu_seconds;
    own->kernel_seconds += cost.kernel_seconds;
    own->mpfr_calls += cost.mpfr_calls;
  }
}

void check_same_run(const Report& first, const Report& other) {
  const auto require = [&](bool holds, const std::string& what) {
    if (!holds) throw Error("{} and {} are {}", first.path, other.path, what);
  };
  require(first.shards->cpu == other.shards->cpu,
          fmt::format("from different kinds of CPU: {}, and {}", describe(first.host),
                      first.host == other.host ? "another model of that name" : describe(other.host)));
  require(first.run.version == LASTBIT_VERSION && other.run.version == LASTBIT_VERSION,
          "not both from this version of lastbit, " LASTBIT_VERSION);
  require(first.shards->kernels == other.shards->kernels,
          "from different builds of the kernels, or of the libraries that they use");
  require(first.shards->count == other.shards->count,
          fmt::format("shards of {} and of {}", first.shards->count, other.shards->count));
  require(first.shards->plan == other.shards->plan &&
              first.run.request.launch.environment == other.run.request.launch.environment,
          "from runs with other cases, inputs, budgets or variables");
}

}  // namespace

void add_result(Result result, const std::vector<PieceTally>& pieces, const InputSet& inputs,
                Report& report) {
  Tally tally;
  tally.focus = pieces.at(0).tally.focus;
  for (const PieceTally& piece : pieces) {
    tally.merge(piece.tally);
    if (!piece.death) continue;
    result.findings.push_back(*piece.death);
    break;
  }
  const bool whole = pieces.size() == pieces[0].count;
  result.status = whole && result.findings.empty() ? Status::complete : Status::incomplete;
  if (!whole) tally.causes.clear();
  if (!tally.causes.empty()) Trial::conclude({find_op(result.op), result.formats, result.mode}, tally);
  conclude(tally, inputs, result, report);
  if (!whole) std::ranges::transform(pieces, std::back_inserter(report.pieces[key_of(result)]), pack_piece);
  report.results.push_back(std::move(result));
}

void add_unmeasured(Result result, Report& report) {
  result.status = Status::incomplete;
  result.input_set.digest = result.digest = result.digest_with_nan_bits = result.probe_digest =
      Digest().hex();
  static const std::string no_detail = detail_key({});
  result.detail = no_detail;
  if (!report.details.contains(no_detail)) report.details[no_detail] = write_detail({});
  report.results.push_back(std::move(result));
}

Report combine(std::vector<Report> reports) {
  Report whole{reports.at(0).host, reports[0].run};
  whole.run.costs.clear();
  std::map<std::string, std::vector<Evidence>> measured;
  for (const Report& report : reports) {
    whole.builds.insert(report.builds.begin(), report.builds.end());
    whole.input_lists.insert(report.input_lists.begin(), report.input_lists.end());
    add_costs(report.run, whole.run);
    for (const Evidence& result : results_of(report)) {
      if (result->input_set.size > 0) measured[key_of(*result.result)].push_back(result);
    }
  }
  for (const Evidence& result : results_of(reports[0])) {
    const std::vector<Evidence>& parts = measured[key_of(*result.result)];
    parts.size() > 1 ? join_pieces(parts, whole) : copy_result(parts.empty() ? result : parts[0], whole);
  }
  return whole;
}

Report merge_shards(std::vector<Report> reports) {
  std::map<uint64_t, std::string> holders;
  RunRecord run = reports.at(0).run;
  run.seconds = 0;
  for (const Report& report : reports) {
    if (!report.shards && reports.size() == 1) return report;
    if (!report.shards)
      throw Error("{} is a whole report, not a shard; diff, gate and show take several reports", report.path);
    check_same_run(reports[0], report);
    for (const uint64_t shard : report.shards->present) {
      if (shard - 1 >= report.shards->count)
        throw Error("{} has a shard {} of {}", report.path, shard, report.shards->count);
      if (!holders.emplace(shard, report.path).second)
        throw Error("{} and {} overlap: both have shard {}", holders[shard], report.path, shard);
    }
    run.started = std::min(run.started, report.run.started);
    run.seconds += report.run.seconds;
  }
  Shards shards = *reports[0].shards;
  for (const auto& [shard, path] : holders) shards.present.insert(shard);
  reports[0].run.started = run.started;
  reports[0].run.seconds = run.seconds;
  Report whole = combine(std::move(reports));
  if (shards.present.size() < shards.count) whole.shards = shards;
  return whole;
}

}  // namespace lastbit
