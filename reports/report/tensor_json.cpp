#include "reports/report/tensor_json.h"

#include <cmath>

#include "oracles/formats/rounding.h"
#include "oracles/formats/text.h"

namespace lastbit {
namespace {

// Each stands only if it is known.
template <class Value>
void put_known(Json& json, const char* key, const std::optional<Value>& value) {
  if (value) json[key] = *value;
}

template <class Value>
void get_known(const Json& json, const char* key, std::optional<Value>& value) {
  if (json.contains(key)) value = json[key].get<Value>();
}

constexpr std::array precisions{std::pair("accumulator", &Behaviour::accumulator),
                                std::pair("operands", &Behaviour::operands)};

}  // namespace

void write_tensor_fields(const Result& result, Json& json) {
  const TensorMode& mode = result.mode.tensor;
  Json& set = json["input_set"];
  if (mode.only_uniform) set["only_uniform"] = true;
  if (mode.multiple != 1) set["multiple"] = mode.multiple;
  const Format& element = *result.formats.in->element;
  if (mode.ranged)
    set["values"] = {to_hex(element, round_to(element, mode.low)),
                     to_hex(element, round_to(element, mode.high))};
  if (!result.tensor) return;

  const auto& [roundoffs, max_absolute, share, overflows, behaviour] = *result.tensor;
  json["max_roundoffs"] = roundoffs ? Json(roundoffs->error.value()) : Json();
  Json& own = json["tensor"] = {{"max_absolute", max_absolute}, {"overflows", overflows}};
  if (roundoffs) {
    own["worst"] = {{"input", {to_hex(index_format, roundoffs->input)}},
                    {"got", to_hex(*result.formats.out, roundoffs->got)},
                    {"want", to_hex(*result.formats.out, roundoffs->want)}};
    own["terms"] = roundoffs->terms;
    put_known(own, "textbook_bound", roundoffs->textbook_bound);
  }
  if (share) own["share"] = std::isinf(*share) ? Json("inf") : Json(*share);
  for (const auto& [key, member] : precisions) {
    if (const auto& precision = behaviour.*member)
      own[key] = {{"bits", precision->bits}, {"at_least", precision->at_least}};
  }
  put_known(own, "fused", behaviour.fused);
  put_known(own, "stops_at", behaviour.stops_at);
}

void read_tensor_fields(const Json& json, Result& result) {
  TensorMode& mode = result.mode.tensor;
  const Json& set = json.at("input_set");
  mode.seed = result.input_set.spec.seed;
  mode.only_uniform = read_flag(set, "only_uniform");
  mode.multiple = std::clamp<uint32_t>(set.value("multiple", 1U), 1, block_size);
  mode.ranged = set.contains("values");
  const Format& element = *result.formats.in->element;
  const auto bits = [](const Format& format, const Json& text) {
    return parse_value(format, text.get<std::string>());
  };
  if (mode.ranged)
    std::tie(mode.low, mode.high) = std::pair(element.to_double(bits(element, set["values"].at(0))),
                                              element.to_double(bits(element, set["values"].at(1))));
  if (result.status != Status::complete && !json.contains("tensor")) return;

  const Json& own = json.at("tensor");
  result.tensor = TensorFigures{};
  auto& [roundoffs, max_absolute, share, overflows, behaviour] = *result.tensor;
  if (const Json& figure = json.at("max_roundoffs"); !figure.is_null() || own.contains("worst")) {
    const Json& worst = own.at("worst");
    if (figure.get<double>() < 0) throw Error("an error in roundoffs is negative");
    roundoffs = {Ulps::nearest(figure),
                 bits(index_format, worst.at("input").at(0)),
                 bits(*result.formats.out, worst.at("got")),
                 bits(*result.formats.out, worst.at("want")),
                 read_count(own, "terms"),
                 {}};
    get_known(own, "textbook_bound", roundoffs->textbook_bound);
  }
  max_absolute = own.at("max_absolute");
  overflows = read_count(own, "overflows");
  if (own.contains("share")) share = own["share"] == "inf" ? HUGE_VAL : own["share"].get<double>();
  for (const auto& [key, member] : precisions) {
    if (own.contains(key)) behaviour.*member = {own[key].at("bits"), own[key].at("at_least")};
  }
  get_known(own, "fused", behaviour.fused);
  get_known(own, "stops_at", behaviour.stops_at);
}

}  // namespace lastbit
