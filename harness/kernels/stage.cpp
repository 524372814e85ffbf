#include "harness/kernels/stage.h"

#include <cfenv>
#include <cstring>

#include "harness/kernels/registers.h"

namespace lastbit {
namespace {

// Inputs are padded this far with all ones, which is NaN in most formats, and the output with a pattern that
// shows a write. Guards catch the rest.
constexpr size_t margin = 64;
constexpr auto padding = [] {
  std::array<std::byte, margin> bytes{};
  bytes.fill(std::byte{0xa5});
  return bytes;
}();

Faults raised_flags() {
  constexpr std::array exceptions{FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW, FE_INEXACT};
  const int raised = std::fetestexcept(FE_ALL_EXCEPT);
  Faults flags = 0;
  for (size_t i = 0; i < exceptions.size(); ++i) flags |= (raised & exceptions[i]) != 0 ? 1 << i : 0;
  return flags;
}

// An array in its buffer.
struct Placed {
  std::byte* start;
  std::span<std::byte> before;
  std::span<std::byte> after;

  Placed(const GuardedBuffer& buffer, const Layout& layout, size_t element, size_t bytes, size_t spare,
         size_t alignment) {
    start =
        layout.placement == Placement::after_guard ? buffer.begin() : buffer.data() + layout.offset * element;
    if (layout.placement == Placement::before_guard) {
      const size_t unit = std::max(alignment, element);
      start = buffer.end() - (bytes + spare + unit - 1) / unit * unit;
    }
    before = {std::max(start - margin, buffer.begin()), start};
    after = {start + bytes, std::min(start + bytes + margin, buffer.end())};
  }

  void pad(std::byte with) const {
    std::ranges::fill(before, with);
    std::ranges::fill(after, with);
  }
  [[nodiscard]] bool padded() const {
    return std::memcmp(before.data(), padding.data(), before.size()) == 0 &&
           std::memcmp(after.data(), padding.data(), after.size()) == 0;
  }
};

template <class In, class Out>
class Performance {
 public:
  Performance(const KernelCall& call, const Contract& contract, const Batch& batch,
              std::span<GuardedBuffer> buffers, Out filler)
      : call_(call),
        batch_(batch),
        filler_(filler),
        arrays_{{},
                nullptr,
                batch.layout.length,
                batch.layout.placement == Placement::strided ? probe_stride : 1},
        extent_((arrays_.length - 1) * static_cast<size_t>(arrays_.stride) + 1),
        in_place_(batch.layout.placement == Placement::in_place),
        output_(buffers.back(), batch.layout, sizeof(Out), extent_ * sizeof(Out), 0, contract.alignment) {
    for (size_t i = 0; i < most_arguments; ++i) {
      const Placed input(buffers[i < batch.arity ? i : 0], batch.layout, sizeof(In), extent_ * sizeof(In),
                         contract.over_read, contract.alignment);
      input.pad(std::byte{0xff});
      std::fill_n(input.start, extent_ * sizeof(In), std::byte{0xff});
      arrays_.in[i] = in_place_ && (i == 0 || i >= batch.arity) ? output_.start : input.start;
    }
    arrays_.out = output_.start;
    output_.pad(padding[0]);
    if (batch.layout.placement == Placement::before_guard || batch.layout.placement == Placement::after_guard)
      watch_.emplace(buffers);
  }

  bool run(const In* inputs, Out* outputs, Faults* faults) {
    const auto all_ones = static_cast<Out>(~Out{0});
    const bool other_fill = batch_.layout.placement == Placement::other_fill;
    const Out fill = other_fill ? all_ones : filler_;
    const Out second_fill = other_fill ? filler_ : all_ones;
    Faults any = 0;
    std::fill_n(faults, batch_.elements(), 0);
    for (size_t start = 0; start < batch_.elements(); start += arrays_.length) {
      any |= faults[start] = call_once(inputs + start, fill);
      bool filled = false;
      for (size_t i = 0; i < arrays_.length; ++i) filled |= (outputs[start + i] = result(i)) == fill;
      if (!filled || in_place_) continue;
      // The fill may be a true result, but not both fills.
      call_once(inputs + start, second_fill);
      for (size_t i = 0; i < arrays_.length; ++i) {
        if (outputs[start + i] == fill && result(i) == second_fill)
          any |= faults[start + i] |= fault::unwritten;
      }
    }
    return any != 0 || batch_.mode.flags;
  }

 private:
  [[nodiscard]] Out result(size_t i) const {
    return static_cast<Out*>(arrays_.out)[i * static_cast<size_t>(arrays_.stride)];
  }

  Faults call_once(const In* inputs, Out fill) {
    const auto stride = static_cast<size_t>(arrays_.stride);
    auto* out = static_cast<Out*>(arrays_.out);
    for (size_t i = 0; i < extent_; ++i) out[i] = fill;
    for (size_t argument = 0; argument < batch_.arity; ++argument) {
      for (size_t i = 0; i < arrays_.length; ++i)
        static_cast<In*>(arrays_.in[argument])[i * stride] = inputs[argument * batch_.elements() + i];
    }
    Faults faults = 0;
    const bool changed = changes_fp_state(control_, [&] {
      if (batch_.mode.flags) std::feclearexcept(FE_ALL_EXCEPT);
      call_(arrays_);
      if (batch_.mode.flags) faults = raised_flags();
    });
    const GuardWatch::Touch touch = watch_ ? watch_->take() : GuardWatch::Touch::none;
    bool written = touch == GuardWatch::Touch::written || !output_.padded();
    for (size_t i = 0; stride > 1 && i < extent_; ++i) written |= i % stride != 0 && out[i] != fill;
    if (written) output_.pad(padding[0]);
    return faults | (changed ? fault::fp_state : 0) | (written ? fault::bounds_write : 0) |
           (touch == GuardWatch::Touch::read ? fault::bounds_read : 0);
  }

  const KernelCall& call_;
  const Batch& batch_;
  Out filler_;
  FpControl control_ = FpControl::of(batch_.mode);
  Arrays arrays_;
  size_t extent_;
  bool in_place_;
  Placed output_;
  std::optional<GuardWatch> watch_;
};

}  // namespace

Kernel Stage::present(const KernelInfo& info, KernelCall call) {
  const Signature formats = Signature::parse(info.format);
  return {info, [this, formats, contract = info.contract, call = std::move(call)](
                    const Batch& batch, std::byte* in, std::byte* out, Faults* faults) {
            if (batch.layout == Layout() && batch.calls == 1 && !batch.mode.flags) {
              Arrays arrays{{in, in, in, in}, out, block_size};
              for (size_t i = 1; i < batch.arity; ++i)
                arrays.in[i] = in + i * block_size * formats.in->bytes();
              if (!changes_fp_state(FpControl::of(batch.mode), [&] { call(arrays); })) return false;
              std::fill_n(faults, block_size, 0);
              faults[0] = fault::fp_state;
              return true;
            }
            return with_elements(in, *formats.in, [&]<class In>(In* inputs) {
              return with_elements(out, *formats.out, [&]<class Out>(Out* outputs) {
                return Performance<In, Out>(call, contract, batch, buffers_,
                                            static_cast<Out>(filler(*formats.out)))
                    .run(inputs, outputs, faults);
              });
            });
          }};
}

}  // namespace lastbit
