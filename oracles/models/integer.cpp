#include "oracles/models/integer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracles/models/integer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void whole_numbers(Family family, Grid grid, uint32_t first, uint32_t count, Enclosures out) {
  const hn::ScalableTag<double> d;
  const auto half = hn::Set(d, std::copysign(0.5, grid.origin));
  for (uint32_t i = 0; i < count; i += static_cast<uint32_t>(hn::Lanes(d))) {
    const auto x = hn::MulAdd(hn::Iota(d, first + i), hn::Set(d, grid.step), hn::Set(d, grid.origin));
    auto whole = hn::Round(x);
    if (family == Family::floor) whole = hn::Floor(x);
    if (family == Family::ceil) whole = hn::Ceil(x);
    if (family == Family::trunc) whole = hn::Trunc(x);
    if (family == Family::round) whole = hn::Trunc(x + half);  // The sum is exact: x has at most 24 bits.
    hn::StoreU(hn::CopySign(whole, x), d, out.lead + i);
    hn::StoreU(hn::Zero(d), d, out.low + i);
    hn::StoreU(hn::Zero(d), d, out.high + i);
  }
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lastbit {
namespace {

HWY_EXPORT(whole_numbers);

class IntegerModel final : public Model {
 public:
  IntegerModel(Family family, const Grid& grid) : family_(family), grid_(grid) {}

  void enclose(uint32_t first, uint32_t count, Enclosures out) override {
    HWY_DYNAMIC_DISPATCH(whole_numbers)(family_, grid_, first, count, out);
  }

 private:
  Family family_;
  Grid grid_;
};

}  // namespace

std::unique_ptr<Model> make_integer_model(Family family, const Grid& grid) {
  return std::make_unique<IntegerModel>(family, grid);
}

}  // namespace lastbit
#endif
