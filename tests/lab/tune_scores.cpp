#include "lab/tune_runner.hpp"

TEST_CASE("lab tune reads the score from the last line or from the selected label") {
    const auto [output, flags, expected] = GENERATE(table<std::string, std::string, std::string>({
        {R"(loss: 9\nloss = +0.25\n\n)", "", "0.25"},
        {R"(seed: 1\nrate: 2\n0.25)", "", "0.25"},
        {R"(Epoch 1 loss: 9\rEpoch 2 loss: 0.25)", "", "0.25"},
        {R"(epoch: 1\n12:30:01 loss: 0.25)", "", "0.25"},
        {R"(loss: 9\nloss: 0.25\nelapsed: 0.01\ndone)", "--label loss", "0.25"},
        {R"(loss=0.25, val_loss=3, best loss=4)", "--label loss:", "0.25"},
        {R"([info] val loss: 0.25 time [s]: 3)", "--label 'val loss'", "0.25"},
        {R"({"loss": 0.25, "seconds": 3})", "--label loss", "0.25"},
        {R"(0.25\nelapsed: 3)", "--label ''", "0.25"},
    }));
    CHECK(get_script_score("printf '" + output + "'", flags) == expected);
}

TEST_CASE("lab tune rejects output without one definite score") {
    const auto [output, flags, expected] = GENERATE(table<std::string, std::string, std::string>({
        {R"(loss: 0.3\nelapsed: 0.01)", "", R"(labels "loss", "elapsed"; select one with --label)"},
        {R"(loss=0.3 elapsed=0.01)", "", "ambiguous"},
        {R"(0.3\nelapsed: 0.01)", "", "ambiguous"},
        {R"(loss: 0.3\nepoch: 9)", "", "ambiguous"},
        {R"(0.3\nfinished at 12:30)", "", "is not a score"},
        {R"(loss: 0.3\nloss: nan)", "--label loss", "not a finite number"},
        {R"(loss: 0.3\nloss: 0,5)", "--label loss", "not a finite number"},
        {R"(Loss: 0.3)", "--label loss", R"(no label "loss" (--label can select "Loss"))"},
    }));
    const std::string message = get_script_score("printf '" + output + "'", flags);
    INFO(message);
    CHECK(message.contains(expected));
}

TEST_CASE("lab tune rejects runs whose scores have different labels") {
    const lab_output output = tune_script(
        "n integer 1 2", "if [ $1 = 1 ]; then echo loss: 5; else echo error: 2; fi", "");
    CHECK_FALSE(output.succeeded);
    CHECK(output.err.contains("ambiguous"));
}

TEST_CASE("lab tune finds a label that precedes a long output") {
    const std::string script = "echo loss: 7; yes 'log line' | head -n 30000; echo elapsed: 1";
    CHECK(get_script_score(script, "--label loss") == "7");
    CHECK(get_script_score(script).contains("ambiguous"));
}

TEST_CASE("lab tune reads the output of filters and background processes to its end") {
    // The writer starts only after the program has exited.
    const std::string wait_for_exit =
        "while kill -0 $$ 2>/dev/null; do sleep 0.05; done; sleep 0.3";
    const std::string script = GENERATE_COPY(
        "exec > >(" + wait_for_exit + "; tee /dev/null); echo epoch: 1; echo loss: 50",
        "echo loss: 1; (" + wait_for_exit + "; echo loss: 50) &");
    CHECK(get_script_score(script, "--output-timeout 600") == "50");
}

TEST_CASE("lab tune waits past the output timeout only while there is no score") {
    CHECK(get_script_score("(sleep 0.3; echo 50) &", "--output-timeout 0.01") == "50");
    const lab_output output =
        tune_script("n real 0 1", "sleep 600 & echo 50", "--evaluations 1 --output-timeout 0.01");
    CHECK(output.succeeded);
    CHECK(output.err.contains("keeps its standard output open"));
}
