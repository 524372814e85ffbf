// The one JSON loader, for every kind of file.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "oracles/support/error.h"
#include "reports/report/files.h"
#include "reports/report/json_limits.h"

namespace lastbit {

// Keys keep their order, for people who read the files.
using Json = nlohmann::ordered_json;

// Refuses duplicate keys and deep nesting. Comments and a byte-order mark are fine.
Json parse_json(std::string_view text);

// On one line. Bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& json);

// Parses the file and passes it to `read`. Every error names the file.
template <class Reader>
auto read_json_file(const std::filesystem::path& path, Reader read) {
  const std::string text = read_file(path);
  try {
    return read(parse_json(text));
  } catch (const Json::exception& error) {
    throw Error("{}: {}", path.string(), explain(error));
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

// Throws unless it is an object with no other keys than these: a misspelt one must not be passed over.
void check_keys(const Json& object, std::string_view what, const std::vector<std::string>& known);

// One string or a list of them; none if the key is absent.
std::vector<std::string> read_words(const Json& object, const char* key);
bool read_flag(const Json& object, const char* key);

// A number from 0 up; nothing if the key is absent.
std::optional<double> read_size(const Json& object, const char* key);
int read_axis(const Json& object, const char* key);
// The library would turn -1 or 1.5 into some count.
uint64_t read_count(const Json& object, const char* key);

}  // namespace lastbit
