// Plain values, and vectors and maps of them, as bytes. Only one version of lastbit writes and reads them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "oracles/support/error.h"

namespace lastbit {

struct Packer {
  std::vector<uint8_t>& bytes;

  void append(const void* data, size_t size) {
    bytes.insert(bytes.end(), static_cast<const uint8_t*>(data), static_cast<const uint8_t*>(data) + size);
  }
  template <class Plain>
  void operator()(const Plain& value) {
    static_assert(std::is_trivially_copyable_v<Plain>);
    append(&value, sizeof value);
  }
  template <class Plain>
  void operator()(const std::vector<Plain>& values) {
    (*this)(values.size());
    append(values.data(), values.size() * sizeof(Plain));
  }
  template <class Key, class Value>
  void operator()(const std::map<Key, Value>& map) {
    (*this)(map.size());
    for (const auto& [key, value] : map) (*this)(key), (*this)(value);
  }
};

struct Unpacker {
  std::span<const uint8_t>& bytes;

  const uint8_t* take(size_t count, size_t size) {
    if (count > bytes.size() / size) throw Error("a tally is damaged");
    return std::exchange(bytes, bytes.subspan(count * size)).data();
  }
  template <class Plain>
  Plain next() {
    Plain value;
    std::memcpy(&value, take(1, sizeof value), sizeof value);
    return value;
  }
  template <class Plain>
  void operator()(Plain& value) {
    value = next<Plain>();
  }
  template <class Plain>
  void operator()(std::vector<Plain>& values) {
    const auto count = next<size_t>();
    const uint8_t* data = take(count, sizeof(Plain));
    values.resize(count);
    std::copy_n(data, count * sizeof(Plain), reinterpret_cast<uint8_t*>(values.data()));
  }
  template <class Key, class Value>
  void operator()(std::map<Key, Value>& map) {
    for (auto count = next<size_t>(); count > 0; --count) {
      const auto key = next<Key>();
      map.emplace_hint(map.end(), key, next<Value>());
    }
  }
};

}  // namespace lastbit
