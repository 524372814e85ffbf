// Changes one value of a JSON input, inside packed tables too. Changing bytes would mostly test the JSON
// library.
#include <cstring>

#include "oracles/support/mix.h"
#include "reports/report/json.h"
#include "reports/report/packing.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

namespace {

using namespace lastbit;

void collect(Json& json, std::vector<Json*>& values) {
  values.push_back(&json);
  if (!json.is_structured()) return;
  // A long list of figures would crowd out the rest.
  for (size_t count = 0; Json& part : json) {
    if (part.is_structured() || json.is_object() || ++count <= 4) collect(part, values);
  }
}

uint64_t odd_number(uint64_t old, Random& random) {
  const uint64_t power = uint64_t{1} << random.below(64);
  return std::array{uint64_t{0}, old + 1, old - 1, old ^ power, power, power - 1, 0 - power}[random.below(7)];
}

std::string changed_text(std::string text, Random& random) {
  if (text.starts_with("KLUv")) {  // zstd's magic number.
    std::vector<uint64_t> numbers = unpack_numbers(text);
    if (random.below(8) == 0) numbers.resize(random.below(2 * numbers.size() + 1));
    if (numbers.empty()) return pack_numbers(numbers);
    uint64_t& number = numbers[random.below(numbers.size())];
    number = odd_number(number, random);
    return pack_numbers(numbers);
  }
  const size_t size = text.size();
  text.resize(size + 16);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(text.data()), size, text.size()));
  return text;
}

void change(Json& root, Random& random) {
  std::vector<Json*> values;
  collect(root, values);
  Json& value = *values[random.below(values.size())];
  if (random.below(6) == 0) {
    value = Json(*values[random.below(values.size())]);
  } else if (value.is_string()) {
    value = changed_text(value, random);
  } else if (value.is_boolean()) {
    value = !value.get<bool>();
  } else if (value.is_number_unsigned()) {
    value = odd_number(value, random);
  } else if (value.is_primitive() || value.empty()) {
    value = std::array<Json, 6>{0, -1, 0.5, 1e300, 1e-320, nullptr}[random.below(6)];
  } else if (const auto part = std::next(value.begin(), static_cast<ptrdiff_t>(random.below(value.size())));
             value.is_array() && random.below(2) == 0) {
    value.push_back(Json(*part));
  } else {
    value.erase(part);
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  Random random(seed);
  if (size == 0 || data[0] != '{' || random.below(10) == 0) return LLVMFuzzerMutate(data, size, most);
  try {
    Json json = parse_json({reinterpret_cast<char*>(data), size});
    change(json, random);
    const std::string text = to_text(json).substr(0, most);
    std::ranges::copy(text, data);
    return text.size();
  } catch (const Error&) {
    return LLVMFuzzerMutate(data, size, most);
  }
}
