// Registers a function or a lambda in one line. It is C++17, and needs no library.
//
//   LASTBIT_KERNELS(registry) {
//     lastbit::add(registry, "mine", "log", [](float x) { return my_log(x); }).domain("0:inf");
//   }
#pragma once

#include <deque>
#include <lastbit/callable.hpp>

namespace lastbit {

// It registers the kernel at the end of its statement. kernel.h describes the contract's fields.
class Registration {
 public:
  Registration(lastbit_registry* registry, std::string name, std::string op, Callable function)
      : registry_(registry),
        name_(std::move(name)),
        op_(std::move(op)),
        format_(function.format),
        kernel_(lastbit_make_kernel("", "", "", run)) {
    static std::deque<Callable> kept;
    kernel_.arity = function.arity;
    kernel_.in_bytes = function.in_bytes;
    kernel_.out_bytes = function.out_bytes;
    kernel_.context = &kept.emplace_back(std::move(function));
  }
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;
  ~Registration() {
    kernel_.name = name_.c_str();
    kernel_.op = op_.c_str();
    kernel_.format = format_.c_str();
    kernel_.domain = domain_.c_str();
    kernel_.features = features_.c_str();
    kernel_.library = library_.c_str();
    registry_->add(registry_, &kernel_);
  }

  Registration& format(std::string name) { return set(format_, std::move(name)); }
  Registration& domain(std::string range) { return set(domain_, std::move(range)); }
  Registration& features(std::string names) { return set(features_, std::move(names)); }
  Registration& library(std::string version) { return set(library_, std::move(version)); }
  Registration& length_multiple(size_t length) { return set(kernel_.length_multiple, length); }
  Registration& over_read(size_t bytes) { return set(kernel_.over_read, bytes); }
  Registration& alignment(size_t bytes) { return set(kernel_.alignment, bytes); }
  Registration& in_place(bool allowed = true) { return set(kernel_.in_place, allowed ? 1 : 0); }
  Registration& saturates() { return set(kernel_.saturates, 1); }

 private:
  template <class T>
  Registration& set(T& field, T value) {
    field = std::move(value);
    return *this;
  }

  static void run(void* context, const lastbit_array* const* inputs, const lastbit_array* output) {
    const Callable& function = *static_cast<Callable*>(context);
    const void* arrays[4] = {};
    for (size_t i = 0; i < function.arity; ++i) arrays[i] = inputs[i]->data;
    function.call(arrays, output->data, output->shape[0]);
  }

  lastbit_registry* registry_;
  std::string name_, op_, format_, domain_, features_, library_;
  lastbit_kernel kernel_;
};

// The formats come from the function's types: see callable().
template <class Function>
Registration add(lastbit_registry* registry, std::string name, std::string op, Function function) {
  return {registry, std::move(name), std::move(op), callable(std::move(function))};
}

}  // namespace lastbit
