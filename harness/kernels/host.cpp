#include "harness/kernels/host.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <thread>

#ifdef __x86_64__
#include <cpuid.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#include <sys/sysctl.h>
#elif defined(__linux__)
#include <sched.h>
#include <sys/auxv.h>
#endif

namespace lastbit {
namespace {

using Features = std::map<std::string, bool>;

#ifdef __APPLE__
template <class T>
T system_value(const char* name) {
  T value{};
  size_t size = sizeof value;
  sysctlbyname(name, &value, &size, nullptr, 0);
  return value;
}
#endif

#ifdef __x86_64__
constexpr const char* architecture = "x86_64";

struct Registers {
  unsigned a, b, c, d;
};

Registers cpuid(unsigned leaf, unsigned subleaf = 0) {
  Registers registers{};
  __cpuid_count(leaf, subleaf, registers.a, registers.b, registers.c, registers.d);
  return registers;
}

std::string cpu_name() {
  const std::array<Registers, 4> brand{cpuid(0x80000002), cpuid(0x80000003), cpuid(0x80000004), {}};
  const std::string name = reinterpret_cast<const char*>(brand.data());
  const size_t first = name.find_first_not_of(' ');
  return first == std::string::npos ? "unknown" : name.substr(first, name.find_last_not_of(' ') + 1 - first);
}

bool under_qemu() {
  const Registers hypervisor = cpuid(0x40000000);
  return std::string_view(reinterpret_cast<const char*>(&hypervisor.b), 12) == "TCGTCGTCGTCG" ||
         cpu_name().starts_with("QEMU TCG");
}

// The compiler's test also asks whether the system saves the registers. Not every compiler knows the other
// names.
Features detect_features() {
#define LASTBIT_FEATURE(name) {name, __builtin_cpu_supports(name) != 0}
  Features features{LASTBIT_FEATURE("sse2"),      LASTBIT_FEATURE("ssse3"),    LASTBIT_FEATURE("sse4.1"),
                    LASTBIT_FEATURE("sse4.2"),    LASTBIT_FEATURE("avx"),      LASTBIT_FEATURE("avx2"),
                    LASTBIT_FEATURE("fma"),       LASTBIT_FEATURE("fma4"),     LASTBIT_FEATURE("avx512f"),
                    LASTBIT_FEATURE("avx512dq"),  LASTBIT_FEATURE("avx512bw"), LASTBIT_FEATURE("avx512vl"),
                    LASTBIT_FEATURE("avx512bf16")};
#undef LASTBIT_FEATURE
  features["f16c"] = features["avx"] && (cpuid(1).c >> 29 & 1) != 0;
  features["avx512er"] = features["avx512f"] && (cpuid(7).b >> 27 & 1) != 0;
  features["avx512fp16"] = features["avx512f"] && (cpuid(7).d >> 23 & 1) != 0;
  return features;
}
#elif defined(__APPLE__)
constexpr const char* architecture = "arm64";

std::string cpu_name() { return system_value<std::array<char, 128> >("machdep.cpu.brand_string").data(); }

Features detect_features() {
  return {{"neon", true},
          {"fp16", system_value<int>("hw.optional.arm.FEAT_FP16") != 0},
          {"bf16", system_value<int>("hw.optional.arm.FEAT_BF16") != 0},
          {"sve", false}};
}
#else
constexpr const char* architecture = "arm64";

uint64_t main_id_register() {
  uint64_t id = 0;
  asm volatile("mrs %0, midr_el1" : "=r"(id));  // Linux answers it for user code.
  return id;
}

// Implementer 0 is reserved for software.
bool under_qemu() { return (main_id_register() >> 24 & 0xff) == 0; }

std::string cpu_name() {
  if (under_qemu()) return "QEMU";
  return fmt::format("Arm implementer {:#04x} part {:#05x}", main_id_register() >> 24 & 0xff,
                     main_id_register() >> 4 & 0xfff);
}

Features detect_features() {
  return {{"neon", true},
          {"fp16", (getauxval(AT_HWCAP) & HWCAP_ASIMDHP) != 0},
          {"bf16", (getauxval(AT_HWCAP2) & HWCAP2_BF16) != 0},
          {"sve", (getauxval(AT_HWCAP) & HWCAP_SVE) != 0}};
}
#endif

}  // namespace

const Host& this_host() {
#ifdef __APPLE__
  static const Host host{architecture, cpu_name(), "macos", system_value<int>("sysctl.proc_translated") != 0};
#elif defined(_WIN32)
  // Wine names itself among the variables that it sets.
  static const Host host{architecture, cpu_name(), "windows",
                         under_qemu() || std::getenv("WINEDATADIR") != nullptr};
#else
  static const Host host{architecture, cpu_name(), "linux", under_qemu()};
#endif
  return host;
}

std::map<std::string, bool> cpu_features() { return detect_features(); }

std::string cpu_model() {
#ifdef __x86_64__
  // Without the stepping.
  return fmt::format("{:#x}", cpuid(1).a >> 4);
#else
  return "";
#endif
}

std::filesystem::path program_path() {
#ifdef __APPLE__
  std::array<char, 4096> path{};
  auto size = static_cast<uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data());
#else
  return std::filesystem::canonical("/proc/self/exe");
#endif
}

unsigned usable_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<unsigned>(CPU_COUNT(&allowed));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace lastbit
