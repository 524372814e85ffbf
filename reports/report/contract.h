// What a kernel promises. Inputs and probes obey it.
#pragma once

#include <cstdint>
#include <string>

namespace lastbit {

struct Contract {
  std::string domain{};    // As ValueRange::parse_each reads it. Empty for everything, NaN included.
  uint32_t over_read = 0;  // The bytes that it may read past the end of an input.
  uint32_t alignment = 1;  // In bytes. Arrays are always aligned to their elements.
  uint32_t length_multiple = 1;
  bool in_place = false;  // Whether the output may be the first input.
  bool strided = false;

  bool operator==(const Contract&) const = default;
};

template <class Json>
void to_json(Json& json, const Contract& contract) {
  json = {{"domain", contract.domain},       {"over_read", contract.over_read},
          {"alignment", contract.alignment}, {"length_multiple", contract.length_multiple},
          {"in_place", contract.in_place},   {"strided", contract.strided}};
}

template <class Json>
void from_json(const Json& json, Contract& contract) {
  contract = {json.at("domain"),          json.at("over_read"), json.at("alignment"),
              json.at("length_multiple"), json.at("in_place"),  json.at("strided")};
}

}  // namespace lastbit
