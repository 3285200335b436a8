#include "lab/lab_runner.hpp"

TEST_CASE("lab solve reports its best result after repeated stop signals") {
    const std::string signal = GENERATE("TERM", "HUP", "QUIT");
    INFO(signal);
    const temporary_file formula{"p cnf 2 2\n1 0\n-1 0\n"};
    // Signals the lab twice once it has a handler for SIGTERM, which is the bit 0x4000 of SigCgt,
    // and has then used 5 clock ticks of processor time.
    const temporary_file launcher{R"sh(
        get_ticks() { cut -d ' ' -f 14 /proc/$$/stat; }
        { until grep -q '^SigCgt:.*[4-7c-f]...$' /proc/$$/status; do kill -0 $$ || exit; done
          end_ticks=$(($(get_ticks) + 5))
          while [ "$(get_ticks)" -lt $end_ticks ]; do :; done
          kill -)sh" + signal + R"sh( $$ $$; } &
        exec "$@")sh"};
    const lab_output output =
        run_lab(fmt::format("solve '{}' --json --population 4 --seconds 600", formula.get_path()),
                fmt::format("env --default-signal sh '{}'", launcher.get_path()));
    INFO(output.err);
    REQUIRE(output.succeeded);
    const nlohmann::json result = nlohmann::json::parse(output.out);
    CHECK((result["reason"] == "request" && result["best"] == 1));
}
