#include "formats/earlier_results.hpp"
#include "formats/parameter_file.hpp"
#include "lab/tune_project.hpp"
#include "lab/tune_runner.hpp"

namespace {

std::string format_space_or_error(const std::string& content) {
    try {
        return lab::format_parameters(lab::read_parameters({"file", content}));
    } catch (const lab::file_error& error) {
        return error.what();
    }
}

/// Returns a line for each row that is used, and the summary, or the error message.
std::string format_earlier_results(const std::string& content) {
    const ga::parameters space =
        lab::read_parameters({"space", "kind choice a -b\nx real 0 2 step 0.5 if kind=a"});
    try {
        const lab::earlier_results results = lab::read_earlier_results(
            {"file", content}, space, std::vector{lab::objective_term{"loss", ga::goal::minimize}},
            std::vector{lab::constraint_term{"mass", true, 10}});
        std::string text;
        for (const auto& [values, scores] : results.rows) {
            text += fmt::format("{}: {} {}\n", values, scores.objectives[0], scores.excesses[0]);
        }
        return text + results.summary;
    } catch (const lab::file_error& error) {
        return error.what();
    }
}

}  // namespace

TEST_CASE("a parameter file has steps, conditions and log-scale integers in every layout") {
    const std::string expected =
        "kind choice \"if\" \"b c\" \"d\"\non boolean if kind=\"if\"|\"b c\"\n"
        "step real 0 1.5 step 0.25 if kind=\"if\"|\"b c\" and on=\"true\"\nn log_integer 1 64\n";
    const std::string content =
        GENERATE_COPY(as<std::string>{}, expected,
                      "kind choice if \"b c\" d\non bool if kind != d # note\nstep real 0 1.5 if "
                      "on step=0.25\nn log_int 1 64",
                      "kind;choice;if;b c;d\non;bool;if kind=if|b "
                      "c;;\nstep;real;0;1,5;step;0,25;if;on=TRUE\nn;log_integer;1;64",
                      "kind,choice,if,b c,d\non,bool,\"if kind=if, b c\"\nstep,real,0,1.5,step "
                      "0.25,if on\nn,log_integer,1,64",
                      "Name,Type,Min,Max,Options,Step,Condition\nkind,choice,,,if|b "
                      "c|d,,\non,bool,,,,,kind=if|b c\n"
                      "step,real,0,1.5,,0.25,if on\nn,log integer,1,64,,,");
    CHECK(format_space_or_error(content) == expected);
}

TEST_CASE("an invalid step or condition is reported with its line") {
    const auto [row, expected] = GENERATE(table<std::string, std::string>({
        {"x real 0 1 if later=a", "declared before it"},
        {"x real 0 1 if kind=c", "kind has only: a, b"},
        {"x real 0 1 if kind", "has the option true"},
        {"x real 0 1 if kind>3", "must be like"},
        {"x real 0 1 if kind=a and kind=b", "can never be active"},
        {"x log 1 9 step 2", "on a linear scale"},
        {"x real 0 1 step big", "the step of \"x\" is \"big\""},
    }));
    const std::string message = format_space_or_error("kind choice a b\n" + row);
    INFO(message);
    CHECK((message.contains("line 2") && message.contains(expected)));
}

TEST_CASE("earlier results are read from a log, an Optuna table or a spreadsheet") {
    const std::string content = GENERATE(
        as<std::string>{},
        "trial,status,kind,x,loss,mass<=8\n1,ok,a,1.5,3,4\n2,ok,'-b,,4,-1\n3,ok,a,2.5,1,0\n4,"
        "failed,a,1,,",
        "number,value,params_x,params_kind,mass,state\n0,3,1.5,a,12,COMPLETE\n1,4,9,-b,7,COMPLETE\n"
        "2,1,2.5,a,8,COMPLETE\n3,0,1,a,1,PRUNED",
        "Last week\r\nLoss;Mass;Kind;X\r\n3;12;A;1,5\r\n4;7;-b;\r\n1;8;a;2,5\r\nnan;8;a;1");
    const std::string text = format_earlier_results(content);
    INFO(text);
    CHECK(text.starts_with(
        "kind = a, x = 1.5: 3 2\nkind = -b: 4 -3\nfile: using 2 of 4 earlier results"));
    CHECK(text.contains("5\", which is outside the space"));
}

TEST_CASE("earlier results with a missing column or a bad number are rejected") {
    CHECK(format_earlier_results("kind,x,error,mass\na,1,2,3").contains("no column \"loss\""));
    CHECK(
        format_earlier_results("kind,x,loss,mass\na,one,2,3").contains("line 2: \"x\" is \"one\""));
}

TEST_CASE("lab tune uses the log of a search with other bounds, and writes a report") {
    const std::string script = "echo loss: $(( ($1 - 8) * ($1 - 8) )); echo mass: $1";
    const tune_project first{"n integer 1 6", script};
    const std::string flags =
        "--objective loss --constraint 'mass <= 7' --log '" + first.get_path("log.csv") + "'";
    CHECK(first.tune_as_json(flags)["best"] == 4);
    const tune_project second{"n integer 4 9", script};
    const lab_output output =
        second.run_tune(fmt::format("--json {} --results '{}' --report '{}'", flags,
                                    first.get_path("log.csv"), second.get_path("report")));
    INFO(output.err);
    const nlohmann::json result = nlohmann::json::parse(output.out);
    CHECK((result["best"] == 1 && result["feasible"] == true && second.get_call_count() == 3));
    CHECK(output.err.contains("using 3 of 6 earlier results"));
    CHECK(std::ranges::count(read_file(first.get_path("log.csv")), '\n') == 1 + 6 + 3);
    CHECK(read_file(second.get_path("report/report.html")).contains("Best loss: 1, at n = 7"));
}

TEST_CASE("lab tune finds the front of several labelled objectives") {
    const lab_output output =
        tune_script("n integer 1 6\nlarge boolean\nm integer 1 2 if large",
                    "echo \"cost: $(( $1 + 10 * $# )), gain: $(( $1 > 4 ? 4 : $1 ))\"",
                    "--objective cost --objective gain:max --constraint 'gain>=2' --jobs 2");
    INFO(output.err);
    const nlohmann::json result = nlohmann::json::parse(output.out);
    CHECK(result["evaluations"] == 18);
    REQUIRE(result["front"].size() == 3);
    CHECK(result["front"][0].dump() ==
          R"({"objectives":{"cost":22,"gain":2},"solution":{"large":false,"n":2}})");
}

TEST_CASE("with several jobs, lab tune does not wait for a slow run") {
    const temporary_directory directory;
    // The first run ends only after all the others have started.
    const lab_output output =
        tune_script("n real 0 1",
                    fmt::format("cd '{}'; echo >> calls; if mkdir first; then until [ $(wc -l < "
                                "calls) -ge 45 ]; do sleep 0.05; done; fi; echo $1",
                                directory.path.string()),
                    "--evaluations 45 --jobs 2 --timeout 30");
    CHECK(nlohmann::json::parse(output.out)["failed"] == 0);
}

TEST_CASE("lab tune names an invalid constraint or a missing label") {
    CHECK(get_script_score("echo 1", "--constraint 'mass<3'").contains("LABEL<=NUMBER"));
    CHECK(get_script_score("echo 1", "--constraint 'mass<=3'").contains("must name the score"));
    CHECK(get_script_score("echo loss: 1", "--label loss --constraint 'mass<=3'")
              .contains(R"(no label "mass", only "loss")"));
}
