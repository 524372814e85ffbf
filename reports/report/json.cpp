#include "reports/report/json.h"

#include <algorithm>
#include <cmath>

namespace lastbit {
Json parse_json(std::string_view text) {
  JsonLimits<Json> limits;
  if (!Json::sax_parse(text, &limits, Json::input_format_t::json, true, true)) {
    const std::string& fault = limits.fault;
    const bool cut_short = fault.contains("end of input") || fault.contains("missing closing quote");
    throw Error("{} ({})", cut_short ? "it is empty, cut short or not JSON" : "it is not JSON",
                fault.substr(0, fault.find("; last read")));
  }
  return Json::parse(text, nullptr, true, true);
}

std::string to_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

void check_keys(const Json& object, std::string_view what, const std::vector<std::string>& known) {
  if (!object.is_object()) throw Error("{} must be an object in braces", what);
  for (const auto& item : object.items()) {
    if (!std::ranges::contains(known, item.key())) throw unknown_name("key", item.key(), known);
  }
}

std::vector<std::string> read_words(const Json& object, const char* key) {
  if (!object.contains(key)) return {};
  const Json list = object[key].is_array() ? object[key] : Json::array({object[key]});
  if (list.empty() || !std::ranges::all_of(list, [](const Json& word) { return word.is_string(); })) {
    throw Error("'{}' must be a string, or a list of one or more", key);
  }
  auto words = list.get<std::vector<std::string>>();
  for (const std::string& word : words) {
    // It would match nothing, and a stricter rule would be lost with only a note.
    if (word.empty() || word.starts_with(' ') || word.ends_with(' '))
      throw Error("'{}' has {}, which is empty or has a stray space", key, to_text(word));
  }
  return words;
}

bool read_flag(const Json& object, const char* key) {
  if (object.contains(key) && !object[key].is_boolean())
    throw Error("'{}' must be true or false, without quotes", key);
  return object.value(key, false);
}

std::optional<double> read_size(const Json& object, const char* key) {
  if (!object.contains(key)) return std::nullopt;
  if (!object[key].is_number() || object[key].get<double>() < 0)
    throw Error("'{}' must be a number from 0 up, without quotes", key);
  return object[key].get<double>();
}

int read_axis(const Json& object, const char* key) {
  if (!object.at(key).is_number_integer() || std::abs(object[key].get<double>()) > 100)
    throw Error("'{}' must be a small whole number, without quotes", key);
  return object[key];
}

uint64_t read_count(const Json& object, const char* key) {
  const Json& value = object.at(key);
  // 2.2e6 is a fine way to write a count.
  if (value.is_number_float() && value >= 0 && value < 0x1p63 && value == std::floor(value.get<double>()))
    return value.get<uint64_t>();
  if (!value.is_number_unsigned()) throw Error("'{}' must be a whole number from 0 up", key);
  return value.get<uint64_t>();
}

}  // namespace lastbit
