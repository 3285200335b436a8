#include "formats/parameter_file.hpp"

#include "support/testing.hpp"

namespace {

/// Returns the formatted space, or the error message.
std::string parse_parameter_file(const std::string& content, const char* decimal_mark = "") {
    try {
        return lab::format_parameters(lab::read_parameters({"file", content}, decimal_mark));
    } catch (const lab::file_error& error) {
        return error.what();
    }
}

}  // namespace

TEST_CASE("a parameter file gives the same space in every layout") {
    const std::string expected =
        "rate log 0.1 1.5\nn integer 1 9\nkind choice \"a\" \"b c\" \"d\"\non boolean\n";
    const std::string content = GENERATE_COPY(
        as<std::string>{}, expected,
        "# name type bounds\nrate  log  0.1  1.5\nn integer 1 9 #5\" layers\nkind choice a \"b c\" "
        "d # note\non boolean",
        "name type bounds or options\nrate log 0.1, 1.5\nn,int,1 9\nkind choice a, \"b c\", d\non "
        "bool",
        "\xEF\xBB\xBFMy real "
        "model\r\nName;Type;Low;High\r\n;;;\r\nrate;LOG;0,1;1,5\r\nn;Int;1;9\r\nkind;choice;a;\"b "
        "c\";d\r\nName;Type;Low;High\r\non;bool;;\r\n",
        "\"# a, b\",,\n\nrate,log,1e-1,1.5\nn,integer,1,9\nkind,choice,a,b c,d\non,boolean,,",
        "rate\tlog\t0,1\t1,5\nn\t\tinteger\t1 9\nkind\tchoice\ta, b c, d\non\tboolean\t\t",
        "\"rate\",\"log\",\"0,1\",\"1,5\"\n\"n\",\"int\",\"1\",\"9\"\n\"kind\",\"choice\",\"a\","
        "\"b c\",\"d\"\n\"on\",\"bool\",\"\",\"\"",
        "setting,type,a,b\nrate,log,0.1,1.5\nn,int,1,9\nkind,choice,a,b c,d\non,bool",
        "name,type,low,high,options\nrate,log,0.1,1.5,\nn,int,1,9,\nkind,choice,,,\"a, b c, "
        "d\"\non,bool,,,",
        "note,max,type,options,name,min\n\"see "
        "#2,\nbelow\",1.5,log,,rate,0.1\n,9,int,,n,1\nx,,choice,a|b c|d,kind,\n,,bool,,on,\n",
        "name;type;lower bound;upper "
        "bound;;comment\nrate;log;0,1;1,5;;step\nn;int;1;9\nkind;choice;a;b "
        "c;d;solver\non;bool;;;;flag",
        "type name high low\nlog rate 1.5 0.1\nint n 9 1 # layers\nchoice kind \"b c\" a d\nbool "
        "on",
        "name|type|low|high\nrate|log|0.1|1.5\nn|int|1|9\nkind|choice|a|b c|d\non|bool");
    INFO(content);
    CHECK(parse_parameter_file(content) == expected);
}

TEST_CASE("a parameter file keeps quoted options and unambiguous numbers") {
    const auto [content, expected] = GENERATE(table<std::string, std::string>({
        {"color choice red \"#ff0000\" c#", R"(color choice "red" "#ff0000" "c#")"},
        {R"(size choice "64,64" "a;b" "")", R"(size choice "64,64" "a;b" "")"},
        {"name,type,options\nk,choice,a|b c", R"(k choice "a" "b c")"},
        {"size choice 16,32", R"(size choice "16" "32")"},
        {"rate;choice;0,1;0,5", R"(rate choice "0,1" "0,5")"},
        {"solver\tchoice\tcg lbfgs", R"(solver choice "cg" "lbfgs")"},
        {"type choice name type", R"(type choice "name" "type")"},
        {"x real 1.000 2.500", "x real 1 2.5"},
        {"x;real;1,125;2,375", "x real 1.125 2.375"},
        {"x\tlog\t1,000\t1,000,000", "x log 1000 1000000"},
        {"x\tlog\t1,000E-03\t0,5", "x log 0.001 0.5"},
    }));
    CHECK(parse_parameter_file(content) == expected + "\n");
}

TEST_CASE("an ambiguous parameter row is rejected") {
    const std::string content = GENERATE(
        as<std::string>{}, "color choice red #ff0000 blue", "color,choice,red,#ff0000",
        "steps\tlog\t1,000\t100,000", "steps;integer;1.000;100.000", "steps;log;1,000;100,000",
        R"(steps,log,"1,024","65,536")", "solver\tchoice\tcg,\tlbfgs", "solver,choice,trust region",
        R"(solver,choice,"cg, lbfgs")", "size\tchoice\t16,32",
        R"(solver choice cg, lbfgs "trust region")", "solver choice cg lbfgs\t\"trust region\"");
    const std::string message = parse_parameter_file(content);
    INFO(message);
    CHECK(message.contains("is ambiguous"));
}

TEST_CASE("the decimal mark resolves ambiguous bounds") {
    CHECK(parse_parameter_file("x\tlog\t1,000\t100,000", ".") == "x log 1000 100000\n");
    CHECK(parse_parameter_file("x\tlog\t1,000\t100,000", ",") == "x log 1 100\n");
}

TEST_CASE("an error in a parameter file names the line and the cause") {
    const auto [content, expected] = GENERATE(table<std::string, std::string>({
        {"a real 0 1\n\nb reel 0 1", R"(3: the type of "b" is "reel")"},
        {"a real 0,5 1", R"(1: "a" has 3 bounds)"},
        {"a log 1,000 100,000", R"(1: "a" has 4 bounds)"},
        {"a\treal\t0,5", R"(1: "a" has 1 bounds)"},
        {"a int 0 1.5", R"(1: a bound of "a" is 1.5, but must be an integer)"},
        {"a real 0 1\nb log 0 1", "2: the bounds of b are [0, 1]"},
        {"a boolean\na boolean", "2: there are two parameters named a"},
        {"a choice \"b c", "1: a quotation mark is not closed"},
        {"a,real,0,1\nname,type,low,high\nb,real,0,1", R"(2: the type of "name" is "type")"},
        {"name,type,low,min,high\n", "1: the header has two columns"},
        {"title\ntype,name,low,high\n\nreal,a,0,x", R"(4: the upper bound of "a" is "x")"},
        {"name,type,low,high,note\na,real,0,5,1,x", "2: the row has 6 cells"},
        {"step size,real,0,1", R"(1: the parameter name is "step size")"},
        {"name,type,low,high\n,real,0,1", "2: the parameter name is missing"},
        {"# nothing", "1: the file has no parameter"},
    }));
    const std::string prefix = "file: line " + expected;
    CHECK(parse_parameter_file(content).substr(0, prefix.size()) == prefix);
}
