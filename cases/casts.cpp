// Casts as the compiler makes them, and as the hardware's instructions do.
#include <algorithm>
#include <array>
#include <cstdint>

#ifdef __x86_64__
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

#include "elementwise.h"

namespace {

#ifdef __aarch64__
using Half = __fp16;  // GCC 12 has no _Float16 in C++ there.
#elif defined(__FLT16_MAX__)
using Half = _Float16;
#endif

template <class In, class Out>
void add_compiler_cast(lastbit_registry* registry, const char* format) {
  cases::Registrar{registry, "compiler"}.add_scalar<In, Out>("cast", format,
                                                             [](In x) { return static_cast<Out>(x); });
}

// Every element goes through the instruction; the last few by way of a padded copy.
template <class In, class Out, size_t lanes, void (*convert)(const In*, Out*)>
void add_instruction(lastbit_registry* registry, const char* format, const char* features = "") {
  cases::Registrar{registry, "hardware", "", features}.add(
      "cast", format, lastbit::of_arrays<In, Out>([](Out* out, size_t count, const In* in) {
        const size_t body = count - count % lanes;
        for (size_t i = 0; i < body; i += lanes) convert(in + i, out + i);
        if (body == count) return;
        std::array<In, lanes> last_in{};
        std::array<Out, lanes> last_out{};
        std::copy(in + body, in + count, last_in.begin());
        convert(last_in.data(), last_out.data());
        std::copy_n(last_out.begin(), count - body, out + body);
      }));
}

template <class Vector, class T>
Vector load(const T* values) {
  Vector vector;
  memcpy(&vector, values, sizeof vector);
  return vector;
}

#define STORE(out, vector)      \
  const auto stored = (vector); \
  memcpy(out, &stored, sizeof stored)

#if defined(__AVX512F__)
constexpr size_t doubles = 8;
constexpr size_t floats = 16;
void f64_to_f32(const double* in, float* out) { STORE(out, _mm512_cvtpd_ps(load<__m512d>(in))); }
void f32_to_f64(const float* in, double* out) { STORE(out, _mm512_cvtps_pd(load<__m256>(in))); }
void f32_to_f16(const float* in, uint16_t* out) {
  STORE(out, _mm512_cvtps_ph(load<__m512>(in), _MM_FROUND_CUR_DIRECTION));
}
void f16_to_f32(const uint16_t* in, float* out) { STORE(out, _mm512_cvtph_ps(load<__m256i>(in))); }
__attribute__((target("avx512bf16"))) void f32_to_bf16(const float* in, uint16_t* out) {
  STORE(out, _mm512_cvtneps_pbh(load<__m512>(in)));
}
#elif defined(__F16C__)
constexpr size_t doubles = 4;
constexpr size_t floats = 8;
void f64_to_f32(const double* in, float* out) { STORE(out, _mm256_cvtpd_ps(load<__m256d>(in))); }
void f32_to_f64(const float* in, double* out) { STORE(out, _mm256_cvtps_pd(load<__m128>(in))); }
void f32_to_f16(const float* in, uint16_t* out) {
  STORE(out, _mm256_cvtps_ph(load<__m256>(in), _MM_FROUND_CUR_DIRECTION));
}
void f16_to_f32(const uint16_t* in, float* out) { STORE(out, _mm256_cvtph_ps(load<__m128i>(in))); }
#elif defined(__x86_64__)
constexpr size_t doubles = 2;
void f64_to_f32(const double* in, float* out) {
  STORE(out, _mm_cvtsd_f64(_mm_castps_pd(_mm_cvtpd_ps(load<__m128d>(in)))));
}
void f32_to_f64(const float* in, double* out) { STORE(out, _mm_cvtps_pd(_mm_setr_ps(in[0], in[1], 0, 0))); }
#else
constexpr size_t doubles = 2;
constexpr size_t floats = 4;
void f64_to_f32(const double* in, float* out) { STORE(out, vcvt_f32_f64(load<float64x2_t>(in))); }
void f32_to_f64(const float* in, double* out) { STORE(out, vcvt_f64_f32(load<float32x2_t>(in))); }
void f32_to_f16(const float* in, uint16_t* out) { STORE(out, vcvt_f16_f32(load<float32x4_t>(in))); }
void f16_to_f32(const uint16_t* in, float* out) { STORE(out, vcvt_f32_f16(load<float16x4_t>(in))); }
#endif

}  // namespace

LASTBIT_KERNELS(registry) {
  add_compiler_cast<double, float>(registry, "f64:f32");
  add_compiler_cast<float, double>(registry, "f32:f64");
  // Out of range, C leaves these undefined; what the instructions then give is diffed, not judged.
  add_compiler_cast<float, int32_t>(registry, "f32:i32");
  add_compiler_cast<float, uint32_t>(registry, "f32:u32");
  add_compiler_cast<double, int64_t>(registry, "f64:i64");
  add_compiler_cast<int32_t, float>(registry, "i32:f32");
  add_compiler_cast<int64_t, float>(registry, "i64:f32");
  add_compiler_cast<uint64_t, double>(registry, "u64:f64");
#ifdef __FLT16_MAX__
  add_compiler_cast<float, Half>(registry, "f32:f16");
  add_compiler_cast<double, Half>(registry, "f64:f16");
  add_compiler_cast<Half, float>(registry, "f16:f32");
  add_compiler_cast<Half, double>(registry, "f16:f64");
#endif
#ifdef __BFLT16_MAX__
  add_compiler_cast<float, __bf16>(registry, "f32:bf16");
  add_compiler_cast<double, __bf16>(registry, "f64:bf16");
  add_compiler_cast<__bf16, float>(registry, "bf16:f32");
#endif

  add_instruction<double, float, doubles, f64_to_f32>(registry, "f64:f32");
  add_instruction<float, double, doubles, f32_to_f64>(registry, "f32:f64");
#if defined(__F16C__) || !defined(__x86_64__)
  add_instruction<float, uint16_t, floats, f32_to_f16>(registry, "f32:f16");
  add_instruction<uint16_t, float, floats, f16_to_f32>(registry, "f16:f32");
#endif
#ifdef __AVX512F__
  add_instruction<float, uint16_t, floats, f32_to_bf16>(registry, "f32:bf16", "avx512bf16");
#endif
}
