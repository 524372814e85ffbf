// What JSON and CBOR must keep to, from a file or from another process.
#pragma once

#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "oracles/support/error.h"

namespace lastbit {

// The library's message, without its code.
inline std::string_view explain(const nlohmann::json::exception& error) {
  const std::string_view message = error.what();
  return message.substr(message.find("] ") + 2);
}

// A first pass, since the library's own callback parser is quadratic in long arrays of objects.
template <class Json>
class JsonLimits final : public nlohmann::json_sax<Json> {
 public:
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(int64_t /*value*/) override { return true; }
  bool number_unsigned(uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(typename Json::binary_t& /*value*/) override { return true; }
  bool start_object(size_t /*size*/) override { return enter(); }
  bool start_array(size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(std::string& name) override {
    if (!keys_.back().insert(name).second) throw Error("the key \"{:.80}\" stands twice in one object", name);
    if (keys_.back().size() > most_keys) throw Error("an object has more than {} keys", most_keys);
    return true;
  }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    fault = explain(error);
    return false;
  }

  std::string fault;  // Of the syntax. Passing a limit throws.

 private:
  static constexpr size_t deepest_nesting = 64;
  // An ordered object finds a key by a linear search.
  static constexpr size_t most_keys = 20'000;

  bool enter() {
    if (keys_.size() == deepest_nesting) throw Error("it nests deeper than {} levels", deepest_nesting);
    keys_.emplace_back();
    return true;
  }
  bool leave() {
    keys_.pop_back();
    return true;
  }

  std::vector<std::set<std::string>> keys_;
};

}  // namespace lastbit
