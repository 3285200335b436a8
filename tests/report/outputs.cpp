#include "support/experiments.hpp"
#include "support/scratch.hpp"

namespace {

const std::string special_text = "=1+1 <script>|\\_$&\"";

ga::experiment_results make_special_text_results() {
    ga::problem_results problem{{special_text}, special_text};
    for (const char* const x : {"-1", "2"}) {
        for (const std::string& y : {special_text, std::string{"plain"}}) {
            problem.cells.push_back(make_cell("", {1e-9, 2, infinity}));
            problem.cells.back().configuration =
                ga::configuration_label{}.with({special_text, y}).with({"x", x});
        }
    }
    return {{problem}, {}};
}

}  // namespace

TEST_CASE("a report is self-contained, and escapes the user's text in every format") {
    const temporary_directory directory;
    const std::string page =
        read_file(write_report(make_special_text_results(), directory.path, special_text));
    for (const char* const forbidden : {"<script", "src=", "href=", "url(", "nan"}) {
        CHECK_FALSE(page.contains(forbidden));
    }
    for (const char* const plot : {"convergence", "boxes", "heat-map-1-2"}) {
        const std::string svg = read_file(directory / fmt::format("plots/problem-1-{}.svg", plot));
        CHECK(svg.contains("=1+1 &lt;script&gt;"));
        CHECK(page.contains(svg));
    }
    CHECK(read_file(directory / "tables.md").contains(R"(&lt;script&gt;\|\\\_\$&amp;)"));
    CHECK(read_file(directory / "tables.tex").contains(R"(\textbar{}\textbackslash{}\_\$\&)"));
    const std::string csv = read_file(directory / "runs.csv");
    CHECK(std::ranges::count(csv, '\n') == 13);
    for (const char* const formula : {",=", ",\"=", "\n=", "\n\"="}) {
        CHECK_FALSE(csv.contains(formula));
    }
    CHECK(csv.contains(",plain,-1,"));
    const auto rows = nlohmann::json::parse(read_file(directory / "runs.json"));
    CHECK(rows[0]["problem"] == special_text);
    CHECK(rows[0]["settings"]["x"] == -1);
    CHECK(rows[2]["best"].is_null());
}

TEST_CASE("a table marks its winner in each form") {
    ga::report::table rows{{"name", "n"}};
    rows.add({{"é", true}, "10"});
    CHECK(rows.text() == "name   n \né*    10 \n");
    CHECK(rows.markdown() == "| name | n |\n| --- | ---: |\n| **é** | 10 |\n");
    CHECK(ga::report::for_xml("caf\xe9 é") == "caf\\xe9 é");
    CHECK(rows.latex().contains("\\textbf{é} & 10 \\\\"));
}

TEST_CASE("an axis is logarithmic where values span orders of magnitude, and always has ticks") {
    CHECK(ga::report::scale{std::vector{0.0, 1e-6, 1.0}}.logarithmic());
    CHECK_FALSE(ga::report::scale{std::vector{-1e-6, 1.0}}.logarithmic());
    ga::rng random{5};
    for (int trial = 0; trial < 500; ++trial) {
        const double low = random.normal() * std::pow(10.0, 30 * random.normal());
        const double high = low + std::abs(low) * std::pow(10.0, 6 * random.normal());
        const ga::report::scale axis{std::vector{low, high}};
        INFO(low << " to " << high);
        REQUIRE(axis(low) <= axis(high));
        const std::size_t ticks = axis.ticks().size();
        REQUIRE((ticks >= 2 && ticks <= 12));
    }
}
