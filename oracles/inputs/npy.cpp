#include "oracles/inputs/npy.h"

#include <charconv>

#include "oracles/support/error.h"

namespace lastbit {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

bool is_numpys_own(const Format& format) { return format.is_integer() || format.name[0] == 'f'; }

std::string type_code(const Format& format) {
  return fmt::format("{}{}", is_numpys_own(format) ? format.name[0] : 'u', format.bytes());
}

// In a Python dictionary: what follows the key.
std::string_view entry_of(std::string_view dictionary, std::string_view key) {
  const size_t colon = dictionary.find(':', dictionary.find(key));
  const size_t start = colon == std::string_view::npos ? colon : dictionary.find_first_not_of(' ', colon + 1);
  if (start == std::string_view::npos) throw Error("its header has no {}", key);
  return dictionary.substr(start);
}

}  // namespace

NpyHeader read_npy_header(std::istream& file, const Format& format) {
  std::string start(8, '\0');
  file.read(start.data(), 8);
  if (!start.starts_with(npy_magic)) throw Error("it is not a .npy file");
  uint32_t size = 0;
  file.read(reinterpret_cast<char*>(&size), start[6] == 1 ? 2 : 4);
  std::string dictionary(std::min(size, 1U << 16), '\0');
  if (!file.read(dictionary.data(), std::ssize(dictionary)) || size > dictionary.size())
    throw Error("its header is cut short or too long");

  const std::string_view described = entry_of(dictionary, "descr").substr(1);
  const std::string_view type = described.substr(0, described.find_first_of("'\""));
  const std::string_view code = type.substr(std::min<size_t>(type.size(), 1));
  const bool as_bytes = !is_numpys_own(format) && (code == fmt::format("V{}", format.bytes()) ||
                                                   (code == "f1" && format.name == "e5m2"));
  if (code != type_code(format) && !as_bytes) {
    const auto other = std::ranges::find(all_formats(), code, [](const Format& known) {
      return is_numpys_own(known) ? type_code(known) : "?";
    });
    throw Error("it holds {:.20}, not {}; lastbit converts nothing",
                other != all_formats().end() ? other->dtype() : type, format.dtype());
  }

  NpyHeader header{{}, type.starts_with('>')};
  const std::string_view shape = entry_of(dictionary, "shape");
  for (const std::string_view word : split(shape.substr(0, shape.find(')')), "(, L")) {
    const auto [end, failure] =
        std::from_chars(word.data(), word.data() + word.size(), header.shape.emplace_back());
    if (failure != std::errc() || end != word.data() + word.size()) throw Error("its shape is damaged");
  }
  if (entry_of(dictionary, "fortran_order").starts_with("True") &&
      std::ranges::count_if(header.shape, [](uint64_t side) { return side > 1; }) > 1)
    throw Error("it is in Fortran's order; save numpy.ascontiguousarray() of it");
  return header;
}

std::string npy_header(const Format& format, uint64_t rows, size_t columns) {
  const std::string dictionary =
      fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({},{}), }}", type_code(format), rows,
                  columns > 1 ? fmt::format(" {}", columns) : "");
  // Version 1, with the data at byte 128.
  return fmt::format("{}{:c}{:c}{:c}{:c}{:117}\n", npy_magic, 1, 0, 118, 0, dictionary);
}

}  // namespace lastbit
